#include <mural/tile.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mural {
namespace {

constexpr MatrixD identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/// Takes one axis of the whole view's normalised device coordinates to the tile's.
struct AxisCrop {
    double scale = 1;
    double shift = 0;
};

std::array<AxisCrop, 2> crop_of(const Tile& tile, double margin = 0) {
    const Rect rect = tile.rect.flipped(tile.image_size.height);
    const auto axis = [margin](double first, double length, double image, double view_scale) {
        const double widened = length + 2 * margin;
        return AxisCrop{view_scale * image / widened, (image - 2 * first - length) / widened};
    };
    return {axis(rect.x, rect.width, tile.image_size.width, tile.view_scale[0]),
            axis(rect.y, rect.height, tile.image_size.height, tile.view_scale[1])};
}

MatrixD cropped(MatrixD matrix, const std::array<AxisCrop, 2>& crop) {
    for (int column = 0; column < 16; column += 4) {
        for (int row = 0; row < 2; ++row) {
            matrix[column + row] =
                crop[row].scale * matrix[column + row] + crop[row].shift * matrix[column + 3];
        }
    }
    return matrix;
}

template <typename To, typename From>
To converted(const From& from) {
    To to;
    std::transform(from.begin(), from.end(), to.begin(),
                   [](auto value) { return static_cast<typename To::value_type>(value); });
    return to;
}

}  // namespace

Frustum Frustum::perspective(double vertical_degrees, double aspect, double z_near, double z_far) {
    const double top = z_near * std::tan(vertical_degrees * std::numbers::pi / 360);
    return {-top * aspect, top * aspect, -top, top, z_near, z_far};
}

MatrixD Frustum::perspective_matrix() const {
    MatrixD matrix{};
    matrix[0] = 2 * z_near / (right - left);
    matrix[5] = 2 * z_near / (top - bottom);
    matrix[8] = (right + left) / (right - left);
    matrix[9] = (top + bottom) / (top - bottom);
    matrix[10] = (z_far + z_near) / (z_near - z_far);
    matrix[11] = -1;
    matrix[14] = 2 * z_far * z_near / (z_near - z_far);
    return matrix;
}

MatrixD Frustum::orthographic_matrix() const {
    MatrixD matrix = identity;
    matrix[0] = 2 / (right - left);
    matrix[5] = 2 / (top - bottom);
    matrix[10] = 2 / (z_near - z_far);
    matrix[12] = (right + left) / (left - right);
    matrix[13] = (top + bottom) / (bottom - top);
    matrix[14] = (z_far + z_near) / (z_near - z_far);
    return matrix;
}

bool FrustumPlanes::touches_sphere(const std::array<double, 3>& centre, double radius) const {
    return std::ranges::all_of(planes, [&](const std::array<double, 4>& plane) {
        return plane[0] * centre[0] + plane[1] * centre[1] + plane[2] * centre[2] + plane[3] >= -radius;
    });
}

bool FrustumPlanes::touches_box(const std::array<double, 3>& low, const std::array<double, 3>& high) const {
    return std::ranges::all_of(planes, [&](const std::array<double, 4>& plane) {
        double innermost = plane[3];
        for (int axis = 0; axis < 3; ++axis) innermost += plane[axis] * (plane[axis] > 0 ? high : low)[axis];
        return innermost >= 0;
    });
}

Matrix Tile::crop(const Matrix& projection) const {
    return converted<Matrix>(crop(converted<MatrixD>(projection)));
}

MatrixD Tile::crop(const MatrixD& projection) const {
    return cropped_by_viewport ? projection : cropped(projection, crop_of(*this));
}

Frustum Tile::crop(const Frustum& frustum) const {
    if (cropped_by_viewport) return frustum;
    const auto [across, up] = crop_of(*this);
    const auto edge = [](double low, double high, AxisCrop crop, double side) {
        return std::lerp(low, high, ((side - crop.shift) / crop.scale + 1) / 2);
    };
    return {edge(frustum.left, frustum.right, across, -1),
            edge(frustum.left, frustum.right, across, 1),
            edge(frustum.bottom, frustum.top, up, -1),
            edge(frustum.bottom, frustum.top, up, 1),
            frustum.z_near,
            frustum.z_far};
}

Matrix Tile::clip_matrix() const {
    return converted<Matrix>(clip_matrix_d());
}

MatrixD Tile::clip_matrix_d() const {
    return crop(identity);
}

std::array<float, 2> Tile::frag_coord_offset() const {
    const Rect from_bottom = rect.flipped(image_size.height);
    return {static_cast<float>(from_bottom.x), static_cast<float>(from_bottom.y)};
}

FrustumPlanes Tile::planes(const Matrix& view_projection, double margin) const {
    return planes(converted<MatrixD>(view_projection), margin);
}

FrustumPlanes Tile::planes(const MatrixD& view_projection, double margin) const {
    const MatrixD matrix = cropped(view_projection, crop_of(*this, margin));
    FrustumPlanes frustum;
    for (int i = 0; i < 6; ++i) {
        std::array<double, 4>& plane = frustum.planes[i];
        const double sign = i % 2 == 0 ? 1 : -1;
        for (int column = 0; column < 4; ++column) {
            plane[column] = matrix[4 * column + 3] + sign * matrix[4 * column + i / 2];
        }
        // An infinite far plane has no normal.
        if (const double length = std::hypot(plane[0], plane[1], plane[2]); length > 0) {
            for (double& value : plane) value /= length;
        }
    }
    return frustum;
}

std::optional<std::array<double, 3>> Tile::raster_position(const MatrixD& view_projection,
                                                           const std::array<double, 3>& point) const {
    const auto clip = [&](int row) {
        return view_projection[row] * point[0] + view_projection[4 + row] * point[1] +
               view_projection[8 + row] * point[2] + view_projection[12 + row];
    };
    const double w = clip(3);
    const std::array device{clip(0) / w * view_scale[0], clip(1) / w * view_scale[1], clip(2) / w};
    // An anchor on the image's very edge is common, and rounding must not lose it.
    const auto inside = [](double value) { return std::abs(value) <= 1 + 1e-9; };
    if (w <= 0 || !std::ranges::all_of(device, inside)) return std::nullopt;

    const Rect from_bottom = rect.flipped(image_size.height);
    return std::array{(device[0] + 1) / 2 * image_size.width - from_bottom.x,
                      (device[1] + 1) / 2 * image_size.height - from_bottom.y, (device[2] + 1) / 2};
}

}  // namespace mural
