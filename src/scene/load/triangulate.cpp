#include "scene/load/triangulate.hpp"

#include "core/fail.hpp"

#include <algorithm>
#include <numeric>

namespace mural::scene {
namespace {

/// Tells on which side of a line a point lies, as seen along a polygon's normal.
class Plane {
public:
    explicit Plane(std::span<const glm::dvec3> corners) : corners_(corners) {
        for (std::size_t i = 2; i < corners.size(); ++i)
            normal_ += glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    }

    /// Positive for a left turn.
    [[nodiscard]] double turn(std::size_t a, std::size_t b, std::size_t c) const {
        return glm::dot(normal_, glm::cross(corners_[b] - corners_[a], corners_[c] - corners_[b]));
    }

    /// A polygon with a slit to a hole passes some places twice, and those do not count.
    [[nodiscard]] bool covers(std::size_t a, std::size_t b, std::size_t c, std::size_t point) const {
        const glm::dvec3& place = corners_[point];
        return turn(c, a, point) >= 0 && turn(a, b, point) >= 0 && turn(b, c, point) >= 0 &&
               place != corners_[a] && place != corners_[b] && place != corners_[c];
    }

private:
    std::span<const glm::dvec3> corners_;
    glm::dvec3 normal_{0};
};

}  // namespace

void triangulate(std::span<const glm::dvec3> corners, std::vector<std::array<std::size_t, 3>>& triangles) {
    const std::size_t count = corners.size();
    const Plane plane(corners);
    std::vector<std::size_t> dents;
    for (std::size_t i = 0; i < count; ++i) {
        if (plane.turn((i + count - 1) % count, i, (i + 1) % count) <= 0) dents.push_back(i);
    }
    triangles.clear();
    if (dents.empty()) {
        for (std::size_t i = 2; i < count; ++i) triangles.push_back({0, i - 1, i});
        return;
    }
    if (count > max_concave_corners) {
        fail(ErrorCode::too_large, "a concave polygon has {} corners, and the limit is {}", count,
             max_concave_corners);
    }

    // Clips one ear after another. A polygon that crosses itself may have none, and then becomes a fan.
    std::vector<std::size_t> next(count);
    std::iota(next.begin(), next.end() - 1, 1);
    std::size_t a = 0;
    for (std::size_t left = count, misses = 0; left >= 3;) {
        const std::size_t b = next[a];
        const std::size_t c = next[b];
        const bool hopeless = misses >= left;
        if (!hopeless && (plane.turn(a, b, c) <= 0 || std::ranges::any_of(dents, [&](std::size_t dent) {
                              return plane.covers(a, b, c, dent);
                          }))) {
            a = b;
            ++misses;
            continue;
        }
        triangles.push_back({a, b, c});
        std::erase(dents, b);
        next[a] = c;
        --left;
        if (hopeless) continue;
        a = c;
        misses = 0;
    }
}

}  // namespace mural::scene
