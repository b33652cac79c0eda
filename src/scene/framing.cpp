#include <mural/scene/framing.hpp>

#include "core/fail.hpp"
#include "scene/mesh_tools.hpp"
#include "scene/stage.hpp"
#include "scene/view.hpp"

#include <map>

namespace mural::scene {
namespace {

constexpr double three_quarter_azimuth = 32;
constexpr double three_quarter_elevation = 20;
/// The share of the picture's width or height that the geometry takes.
constexpr double filled = 0.9;
/// A scene that repeats its meshes into more vertices than this is framed by their boxes.
constexpr std::size_t most_vertices = 50'000'000;

/// Calls `meet` with each point that the stage draws, after `matrix`.
template <typename Meet>
void for_each_point(const Stage& stage, const glm::dmat4& matrix, Meet meet) {
    std::size_t vertices = 0;
    for (const Stage::Item& item : stage.items) vertices += item.mesh->positions.size();
    std::map<const Mesh*, Box> boxes;

    for (const Stage::Item& item : stage.items) {
        const glm::dmat4x3 whole(matrix * item.world);
        const auto pass = [&](const glm::vec3& point) { meet(whole * glm::dvec4(point, 1)); };
        if (vertices <= most_vertices) {
            for (const Vec3& position : item.mesh->positions) pass(to_glm(position));
            continue;
        }
        const auto [entry, is_new] = boxes.try_emplace(item.mesh.get());
        if (is_new) entry->second = bounds_of(*item.mesh);
        for (int corner = 0; corner < 8; ++corner) pass(entry->second.corner(corner));
    }
}

glm::dvec3 middle_of(const Stage& stage) {
    BoxD box;
    for_each_point(stage, glm::dmat4(1), [&](const glm::dvec3& point) { box.add(point); });
    if (box.empty()) fail(ErrorCode::bad_model, "the scene has nothing to draw");
    return box.centre();
}

Camera moved(Camera camera, const glm::dmat4& matrix) {
    const glm::dvec3 position(matrix * glm::dvec4(to_glm(camera.position), 1));
    const glm::dvec3 sight = to_glm(camera.focal_point) - to_glm(camera.position);
    // A scaled node does not zoom its camera.
    camera.focal_point = to_array(position + direction_of(glm::dmat3(matrix) * sight) * glm::length(sight));
    camera.position = to_array(position);
    camera.view_up = to_array(direction_of(glm::dmat3(matrix) * to_glm(camera.view_up)));
    return camera;
}

glm::dmat4 turn_about(const glm::dvec3& pivot, const glm::dvec3& axis, double degrees) {
    return glm::translate(glm::rotate(glm::translate(glm::dmat4(1), pivot), glm::radians(degrees), axis),
                          -pivot);
}

Camera listed_camera(const Scene& scene, const Stage& stage, std::size_t index, const glm::dvec3& middle) {
    const NodeId node = index < scene.cameras.size() ? scene.cameras[index] : scene.nodes.size();
    if (node >= scene.nodes.size() || !scene.nodes[node].camera) {
        fail(ErrorCode::invalid_argument, "there is no camera {}: the scene has {}, counted from 0", index,
             scene.cameras.size());
    }
    Camera camera =
        moved(*scene.nodes[node].camera, stage.worlds[node].value_or(matrix_of(scene.nodes[node].transform)));
    // A file gives only a direction. Turning is about the focal point, so that goes level with the scene.
    const glm::dvec3 ahead = -axes_of(camera)[2];
    const double distance = glm::dot(middle - to_glm(camera.position), ahead);
    if (!camera.orthographic && distance > 0)
        camera.focal_point = to_array(to_glm(camera.position) + ahead * distance);
    return camera;
}

}  // namespace

glm::dmat3 upright_axes(const Point& up) {
    const glm::dvec3 y = direction_of(to_glm(up));
    if (y == glm::dvec3(0)) fail(ErrorCode::invalid_argument, "the up direction has no length");
    const glm::dvec3 hint = std::abs(y.x) > 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0);
    const glm::dvec3 z = glm::normalize(glm::cross(hint, y));
    return {glm::cross(y, z), y, z};
}

glm::dmat3 axes_of(const Camera& camera) {
    const glm::dvec3 back = direction_of(to_glm(camera.position) - to_glm(camera.focal_point));
    if (back == glm::dvec3(0))
        fail(ErrorCode::invalid_argument, "the camera's position and focal point must be finite, and differ");
    if (!(camera.view_angle > 0 && camera.view_angle < 180)) {
        fail(ErrorCode::invalid_argument, "the view angle must be between 0 and 180 degrees, not {}",
             camera.view_angle);
    }
    const glm::dmat3 upright = upright_axes(camera.view_up);
    // Looking straight down, the scene's front is at the bottom of the picture.
    const glm::dvec3 across = glm::cross(upright[1], back);
    const glm::dvec3 right = glm::length(across) > 1e-9 ? glm::normalize(across) : upright[0];
    return {right, glm::cross(back, right), back};
}

glm::dmat4 view_matrix(const Camera& camera) {
    return glm::translate(glm::dmat4(glm::transpose(axes_of(camera))), -to_glm(camera.position));
}

Camera orbited(const Camera& camera, const Point& up, double azimuth, double elevation) {
    const glm::dvec3 focus = to_glm(camera.focal_point);
    const glm::dmat4 upward = turn_about(focus, axes_of(camera)[0], -elevation);
    if (azimuth == 0 && elevation == 0) return camera;
    Camera result = moved(camera, turn_about(focus, upright_axes(up)[1], azimuth) * upward);
    result.focal_point = camera.focal_point;
    return result;
}

Camera panned(const Camera& camera, double right, double up) {
    const double height =
        2 * slope_of(camera) * glm::distance(to_glm(camera.position), to_glm(camera.focal_point));
    return moved(camera, glm::translate(glm::dmat4(1), axes_of(camera) * glm::dvec3(right, up, 0) * height));
}

Camera zoomed(const Camera& camera, double factor) {
    const glm::dvec3 focus = to_glm(camera.focal_point);
    Camera result = camera;
    if (camera.orthographic) {
        // Coming closer would cut the scene open.
        result.view_angle = std::clamp(glm::degrees(2 * std::atan(slope_of(camera) / factor)), 1e-9, 179.0);
    } else if (const glm::dvec3 sight = (to_glm(camera.position) - focus) / factor;
               glm::length(sight) > 1e-9 * glm::length(focus)) {
        result.position = to_array(focus + sight);
    }
    return result;
}

Framing::Framing(const Scene& scene, const CameraRequest& request, double aspect)
    : is_placed_(request.position || request.index),
      is_centred_(request.focal_point),
      up_(scene.up),
      aspect_(aspect) {
    const Stage stage(scene, Scene::root);
    const glm::dvec3 middle = middle_of(stage);
    pivot_ = to_array(middle);
    if (request.index) {
        aim_ = listed_camera(scene, stage, *request.index, middle);
    } else {
        const glm::dvec3 focus = to_glm(request.focal_point.value_or(pivot_));
        // Any distance will do that rounding does not swallow.
        aim_ = {to_array(focus + upright_axes(up_)[2] * (1 + glm::length(focus))), to_array(focus), up_};
    }
    aim_.position = request.position.value_or(aim_.position);
    aim_.focal_point = request.focal_point.value_or(aim_.focal_point);
    aim_.view_up = request.view_up.value_or(aim_.view_up);
    aim_.view_angle = request.view_angle.value_or(aim_.view_angle);
    aim_.orthographic = aim_.orthographic || request.orthographic;

    const bool three_quarter = !is_placed_ && !request.azimuth && !request.elevation;
    const double azimuth = three_quarter ? three_quarter_azimuth : request.azimuth.value_or(0);
    const double elevation = three_quarter ? three_quarter_elevation : request.elevation.value_or(0);
    aim_ = orbited(aim_, aim_.view_up, azimuth, elevation);

    reach_.fill(-std::numeric_limits<double>::infinity());
    include(scene);
}

Camera Framing::turned(const Camera& camera, double degrees) const {
    // The model seems to turn anticlockwise from above.
    return degrees == 0 ? camera : moved(camera, turn_about(to_glm(pivot_), upright_axes(up_)[1], -degrees));
}

void Framing::include(const Scene& scene, double turn_degrees) {
    if (is_placed_) return;
    const Camera aim = turned(aim_, turn_degrees);
    const glm::dmat3 axes = axes_of(aim);
    const double slope = aim.orthographic ? 0 : filled * slope_of(aim);
    const glm::dmat4 from_focus = glm::translate(glm::dmat4(glm::transpose(axes)), -to_glm(aim.focal_point));
    std::array<double, 6> reach = reach_;
    for_each_point(
        Stage(scene, Scene::root, axes), from_focus, [&, across = slope * aspect_](const glm::dvec3& p) {
            const std::array<double, 6> pushes{
                across * p.z + p.x, across * p.z - p.x, slope * p.z + p.y, slope * p.z - p.y, p.z, -p.z};
            for (std::size_t side = 0; side < reach.size(); ++side)
                reach[side] = std::max(reach[side], pushes[side]);
        });
    reach_ = reach;
}

Camera Framing::camera(double turn_degrees) const {
    if (is_placed_) return turned(aim_, turn_degrees);

    // Each pair of the view's sides closes in until it touches the geometry.
    const auto [right, left, top, bottom, near, far] = reach_;
    const glm::dvec2 shift = is_centred_ ? glm::dvec2(0) : glm::dvec2(right - left, top - bottom) / 2.0;
    const double half_width = std::max(right - shift.x, left + shift.x);
    const double half_height = std::max({top - shift.y, bottom + shift.y, half_width / aspect_}) / filled;

    Camera camera = aim_;
    double distance = std::max(half_height / slope_of(aim_), near + 0.01 * (near + far));
    if (!(distance > 0)) distance = 1;  // The scene is one point.
    if (camera.orthographic && half_height > 0)
        camera.view_angle = glm::degrees(2 * std::atan(half_height / distance));
    const glm::dmat3 axes = axes_of(aim_);
    const glm::dvec3 focus = to_glm(aim_.focal_point) + axes * glm::dvec3(shift, 0);
    camera.focal_point = to_array(focus);
    camera.position = to_array(focus + axes[2] * distance);
    return turned(camera, turn_degrees);
}

Camera frame_children(const Scene& scene, NodeId node, double aspect) {
    Scene inside = scene;
    inside.nodes[Scene::root] = {.children = scene.nodes[node].children};
    return frame(inside, {}, aspect);
}

}  // namespace mural::scene
