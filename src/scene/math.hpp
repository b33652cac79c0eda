#pragma once

#include <mural/scene/graph.hpp>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <algorithm>
#include <utility>

namespace mural::scene {

// Between the public headers' arrays and glm.

inline glm::vec2 to_glm(const Vec2& v) {
    return {v[0], v[1]};
}
inline glm::vec3 to_glm(const Vec3& v) {
    return {v[0], v[1], v[2]};
}
inline glm::dvec3 to_glm(const Point& v) {
    return {v[0], v[1], v[2]};
}
inline glm::dmat4 to_glm(const MatrixD& values) {
    glm::dmat4 matrix;
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = values[i];
    return matrix;
}

template <int Count, typename T>
std::array<T, Count> to_array(const glm::vec<Count, T>& vector) {
    std::array<T, Count> values;
    for (int i = 0; i < Count; ++i) values[i] = vector[i];
    return values;
}
template <int Side, typename T>
std::array<T, std::size_t{Side} * Side> to_array(const glm::mat<Side, Side, T>& matrix) {
    std::array<T, std::size_t{Side} * Side> values;
    for (int i = 0; i < Side * Side; ++i) values[i] = matrix[i / Side][i % Side];
    return values;
}

inline glm::dmat4 matrix_of(const Transform& transform) {
    const auto& [x, y, z, w] = transform.rotation;
    const glm::dmat4 moved = glm::translate(glm::dmat4(1), to_glm(transform.translation));
    const glm::dmat4 local =
        glm::scale(moved * glm::mat4_cast(glm::normalize(glm::dquat(w, x, y, z))), to_glm(transform.scale));
    return transform.matrix ? to_glm(*transform.matrix) * local : local;
}

/// The direction of `vector`, or `otherwise` if it has none.
template <typename T>
glm::vec<3, T> direction_of(const glm::vec<3, T>& vector,
                            const glm::vec<3, T>& otherwise = glm::vec<3, T>(0)) {
    const T length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? vector / length : otherwise;
}

/// Takes normals along with `matrix`, but for their length. Unlike an inverse, it exists for a flattened
/// shape.
template <typename T>
glm::mat<3, 3, T> normal_matrix(const glm::mat<3, 3, T>& matrix) {
    const glm::mat<3, 3, T> cofactors(glm::cross(matrix[1], matrix[2]), glm::cross(matrix[2], matrix[0]),
                                      glm::cross(matrix[0], matrix[1]));
    const T size = glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
    return cofactors *
           ((glm::determinant(matrix) < 0 ? -1 : 1) / std::max(size, std::numeric_limits<T>::min()));
}

template <typename T>
struct BasicBox {
    using Vector = glm::vec<3, T>;

    Vector low{std::numeric_limits<T>::infinity()};
    Vector high{-std::numeric_limits<T>::infinity()};

    void add(const Vector& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] Vector centre() const { return low / T{2} + high / T{2}; }
    /// `index` is 0 to 7.
    [[nodiscard]] Vector corner(int index) const {
        return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y,
                (index & 4) != 0 ? high.z : low.z};
    }
};

using Box = BasicBox<float>;
using BoxD = BasicBox<double>;

}  // namespace mural::scene
