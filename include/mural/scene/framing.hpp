#pragma once

#include <mural/scene/graph.hpp>

namespace mural::scene {

/// What the user knows about the camera. The rest is chosen so that the scene fills the picture.
struct CameraRequest {
    /// Start from this one of `Scene::cameras`.
    std::optional<std::size_t> index{};
    std::optional<Point> position{};
    std::optional<Point> focal_point{};
    std::optional<Point> view_up{};
    std::optional<double> view_angle{};
    bool orthographic = false;
    /// Degrees to the right and up, around the focal point, from the given position or else from the
    /// scene's front. With no position and neither angle, the view is three-quarter.
    std::optional<double> azimuth{};
    std::optional<double> elevation{};
};

/// Finds one camera for a sequence of pictures.
class Framing {
public:
    /// `aspect` is the picture's width over its height. Throws `invalid_argument` for a camera that
    /// cannot be, and `bad_model` for a scene that cannot be drawn.
    Framing(const Scene& scene, const CameraRequest& request, double aspect);

    /// Also keeps the scene in view as it is posed now, for a camera that is turned by `turn_degrees`.
    void include(const Scene& scene, double turn_degrees = 0);

    /// The camera, turned about the upright line through the middle of the scene as a turntable would.
    [[nodiscard]] Camera camera(double turn_degrees = 0) const;

private:
    [[nodiscard]] Camera turned(const Camera& camera, double degrees) const;

    Camera aim_;
    bool is_placed_;
    bool is_centred_;
    Point pivot_;
    Point up_;
    double aspect_;
    /// How far the geometry pushes the view's right, left, top, bottom, near and far sides.
    std::array<double, 6> reach_{};
};

/// The camera for one picture. Throws as `Framing` does.
inline Camera frame(const Scene& scene, const CameraRequest& request, double aspect) {
    return Framing(scene, request, aspect).camera();
}

/// Degrees to the right about `up`, and upward, around the focal point.
Camera orbited(const Camera& camera, const Point& up, double azimuth, double elevation);
/// Moved to the right and up, in heights of what it shows at the focal point.
Camera panned(const Camera& camera, double right, double up);
/// Its distance from the focal point is divided by `factor`.
Camera zoomed(const Camera& camera, double factor);

}  // namespace mural::scene
