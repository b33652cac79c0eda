#include "scene/mesh_tools.hpp"

#include "core/workers.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

namespace mural::scene {
namespace {

/// Comparing all faces of a fan takes quadratic time, so at a crease in a larger one each keeps its own
/// normal.
constexpr std::size_t most_compared = 256;

bool is_direction(const Vec3& normal) {
    const float square = glm::dot(to_glm(normal), to_glm(normal));
    return square > 0 && std::isfinite(square);
}

/// The corners that meet at each place, whichever vertices they use: a texture seam is no crease.
class Fans {
public:
    explicit Fans(const Mesh& mesh) : corners_(mesh.indices.size()) {
        const std::size_t vertices = mesh.positions.size();
        Indices place(vertices);
        const std::size_t places = meshopt_generateVertexRemap(place.data(), nullptr, vertices,
                                                               mesh.positions.data(), vertices, sizeof(Vec3));
        starts_.resize(places + 1);
        for (const std::uint32_t vertex : mesh.indices) ++starts_[place[vertex]];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::size_t corner = corners_.size(); corner-- > 0;)
            corners_[--starts_[place[mesh.indices[corner]]]] = corner;
    }

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    std::span<const std::uint32_t> operator[](std::size_t place) const {
        return std::span(corners_).subspan(starts_[place], starts_[place + 1] - starts_[place]);
    }

private:
    Indices starts_;
    Indices corners_;
};

/// Within a hundredth of a radian.
float angle_between(const glm::vec3& one, const glm::vec3& other) {
    const float cosine = glm::dot(one, other);
    const float acute = std::sqrt(std::max(1 - std::abs(cosine), 1e-12F)) *
                        (glm::half_pi<float>() - 0.17F * std::abs(cosine));
    return cosine < 0 ? glm::pi<float>() - acute : acute;
}

struct Face {
    glm::vec3 normal;
    /// Each corner's say. Area keeps a large flat face flat beside a small bevel, and the angle makes
    /// it the same however the face was cut into triangles.
    Vec3 weights;
};

std::vector<Face> faces_of(const Mesh& mesh) {
    const Box box = bounds_of(mesh);
    const glm::vec3 extent = box.high - box.low;
    const float scale = 1 / std::max({extent.x, extent.y, extent.z, std::numeric_limits<float>::min()});

    std::vector<Face> faces(mesh.indices.size() / 3);
    for_each_index(faces.size(), [&](std::size_t i) {
        const auto at = [&](int corner) { return to_glm(mesh.positions[mesh.indices[3 * i + corner]]); };
        std::array<glm::vec3, 3> sides{(at(1) - at(0)) * scale, (at(2) - at(1)) * scale,
                                       (at(0) - at(2)) * scale};
        const glm::vec3 across = glm::cross(sides[0], sides[1]);
        const float area = glm::length(across);
        faces[i].normal = direction_of(across);
        for (glm::vec3& side : sides) side = direction_of(side);
        for (int corner = 0; corner < 3; ++corner) {
            faces[i].weights[corner] = area * angle_between(sides[corner], -sides[(corner + 2) % 3]);
        }
    });
    return faces;
}

class Smoother {
public:
    Smoother(Mesh& mesh, float crease_degrees)
        : mesh_(mesh),
          faces_(faces_of(mesh)),
          least_cosine_(std::cos(glm::radians(crease_degrees)) - 1e-6F),
          least_half_cosine_(std::cos(glm::radians(crease_degrees / 2))),
          given_(mesh.positions.size()),
          next_copy_(mesh.positions.size()) {
        mesh.normals.resize(mesh.positions.size());
        for (std::size_t i = 0; i < given_.size(); ++i) given_[i] = is_direction(mesh.normals[i]);
    }

    /// Does nothing and returns false for a fan with a crease. Threads may call it for different fans.
    bool smooth(std::span<const std::uint32_t> fan) {
        const glm::vec3 mean = mean_normal(fan);
        for (const std::uint32_t corner : fan) {
            if (!(glm::dot(faces_[corner / 3].normal, mean) >= least_half_cosine_)) return false;
        }
        for (const std::uint32_t corner : fan) {
            if (!given_[mesh_.indices[corner]]) mesh_.normals[mesh_.indices[corner]] = to_array(mean);
        }
        return true;
    }

    void crease(std::span<const std::uint32_t> fan) {
        const glm::vec3 mean = mean_normal(fan);
        for (const std::uint32_t corner : fan)
            assign(corner, to_array(direction_of(sum_near(corner, fan), mean)));
    }

    /// Gives the split vertices the rest of their data.
    void finish() {
        for_each_vertex_list(
            [this](auto& list) {
                if (list.size() != given_.size()) return;
                list.reserve(list.size() + copied_from_.size());
                for (const std::uint32_t vertex : copied_from_) list.push_back(list[vertex]);
            },
            mesh_);
    }

private:
    [[nodiscard]] glm::vec3 weighted_normal(std::uint32_t corner) const {
        return faces_[corner / 3].normal * faces_[corner / 3].weights[corner % 3];
    }

    [[nodiscard]] glm::vec3 mean_normal(std::span<const std::uint32_t> fan) const {
        glm::vec3 sum(0);
        for (const std::uint32_t corner : fan) sum += weighted_normal(corner);
        return direction_of(sum, {0, 0, 1});
    }

    [[nodiscard]] glm::vec3 sum_near(std::uint32_t corner, std::span<const std::uint32_t> fan) const {
        const glm::vec3 own = faces_[corner / 3].normal;
        if (fan.size() > most_compared) return own;
        glm::vec3 sum(0);
        for (const std::uint32_t other : fan) {
            if (glm::dot(own, faces_[other / 3].normal) >= least_cosine_) sum += weighted_normal(other);
        }
        return sum;
    }

    /// Points the corner at a copy of its vertex that has this normal.
    void assign(std::uint32_t corner, const Vec3& normal) {
        const std::uint32_t original = mesh_.indices[corner];
        if (given_[original]) return;
        if (mesh_.normals[original] == normal || !is_direction(mesh_.normals[original])) {
            mesh_.normals[original] = normal;
            return;
        }
        std::uint32_t copy = next_copy_[original];
        for (std::size_t tries = 0; copy != 0 && mesh_.normals[copy] != normal; ++tries) {
            copy = tries < most_compared ? next_copy_[copy] : 0;
        }
        if (copy == 0) {
            copy = mesh_.normals.size();
            mesh_.normals.push_back(normal);
            copied_from_.push_back(original);
            next_copy_.push_back(std::exchange(next_copy_[original], copy));
        }
        mesh_.indices[corner] = copy;
    }

    Mesh& mesh_;
    std::vector<Face> faces_;
    float least_cosine_;
    float least_half_cosine_;
    std::vector<bool> given_;
    /// Links each vertex with its copies, and ends with 0.
    Indices next_copy_;
    Indices copied_from_;
};

}  // namespace

void add_normals(Mesh& mesh, float crease_degrees) {
    check(mesh);
    if (mesh.primitive != Primitive::triangles || mesh.indices.empty()) return;
    if (!mesh.normals.empty() && std::ranges::all_of(mesh.normals, is_direction)) return;

    const Fans fans(mesh);
    Smoother smoother(mesh, crease_degrees);
    std::vector<std::uint8_t> is_smooth(fans.size());
    for_each_index(fans.size(), [&](std::size_t place) { is_smooth[place] = smoother.smooth(fans[place]); });
    for (std::size_t place = 0; place < fans.size(); ++place) {
        if (is_smooth[place] == 0) smoother.crease(fans[place]);
    }
    smoother.finish();
}

}  // namespace mural::scene
