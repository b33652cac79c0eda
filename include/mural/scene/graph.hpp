#pragma once

#include <mural/scene/material.hpp>

#include <limits>
#include <span>
#include <string>

namespace mural::scene {

struct Camera {
    Point position{0, 0, 0};
    Point focal_point{0, 0, -1};
    Point view_up{0, 1, 0};
    /// From the bottom of the picture to its top, in degrees.
    double view_angle = 30;
    /// An orthographic camera shows what a perspective one would at the focal point.
    bool orthographic = false;
    /// Nothing nearer or further is drawn. Within these, the depth range is fitted to the scene.
    double z_near = 0;
    double z_far = std::numeric_limits<double>::infinity();
};

/// A light as in glTF. It sits at its node's origin and shines along -Z.
struct Light {
    enum class Kind { directional, point, spot };

    Kind kind = Kind::point;
    Vec3 color{1, 1, 1};
    /// Lux for a directional light, and candela for the others.
    float intensity = 1;
    float range = std::numeric_limits<float>::infinity();
    /// From a spot's axis, in degrees.
    float inner_angle = 0;
    float outer_angle = 45;
};

/// Scales, then rotates, then translates, then applies `matrix`.
struct Transform {
    Point translation{};
    std::array<double, 4> rotation{0, 0, 0, 1};  ///< A quaternion: x, y, z, w.
    Point scale{1, 1, 1};
    std::optional<MatrixD> matrix{};
};

/// A quaternion for `Transform::rotation`.
std::array<double, 4> rotation_about(const Point& axis, double degrees);

/// A mesh is uploaded once, so do not change it after it has been drawn. With no material, it gets a plain
/// one.
struct Part {
    std::shared_ptr<const Mesh> mesh{};
    std::shared_ptr<const Material> material{};
};

/// Makes a node draw its children into a texture rather than into the picture, once for each picture.
struct RenderToTexture {
    /// In the children's coordinates. If empty, they are framed.
    std::optional<Camera> camera{};
    /// In a draft, whose shorter side has `draft_side` pixels. It grows with the picture, up to
    /// `longest_side`.
    Size size{256, 256};
    int longest_side = 4096;
    /// sRGB. It may be `transparent`.
    Color background = transparent;
};

inline constexpr int draft_side = 1000;

struct Skin {
    std::vector<NodeId> joints{};
    /// One for each joint, or none.
    std::vector<MatrixD> inverse_bind_matrices{};
};

struct Node {
    std::string name{};
    Transform transform{};
    std::vector<Part> parts{};
    /// A node may have several parents, but cannot be its own ancestor.
    std::vector<NodeId> children{};

    std::optional<Camera> camera{};
    std::optional<Light> light{};
    std::optional<RenderToTexture> render_to_texture{};
    /// Turns the node so that +Z faces the camera and +Y is up in the picture.
    bool billboard = false;

    /// If there are any, the parts are drawn once for each, within the node's own transform.
    std::vector<MatrixD> instances{};
    std::shared_ptr<const Skin> skin{};
    std::vector<float> morph_weights{};
};

/// How one property of one node changes with time.
struct Track {
    enum class Property { translation, rotation, scale, morph_weights };
    enum class Interpolation { step, linear, cubic };

    NodeId node = 0;
    Property property = Property::translation;
    Interpolation interpolation = Interpolation::linear;
    /// In seconds, rising.
    std::vector<float> times{};
    /// The property's numbers for each time. A cubic track has a tangent before them and one after.
    std::vector<float> values{};
};

struct Animation {
    std::string name{};
    std::vector<Track> tracks{};

    /// The time of its last key, in seconds.
    [[nodiscard]] double duration() const;
};

/// What is drawn is the root and all below it. Copies share meshes, materials and images.
struct Scene {
    static constexpr NodeId root = 0;

    std::vector<Node> nodes{Node{}};
    /// The nodes that `CameraRequest::index` counts.
    std::vector<NodeId> cameras{};
    std::vector<Animation> animations{};
    Point up{0, 1, 0};

    /// Also lists the node in `cameras` if it has one. Throws `invalid_argument` if there is no such parent.
    NodeId add(Node node, NodeId parent = root);

    /// Sets the nodes as `animation` has them at that time. Throws `bad_model` for a track that does not fit.
    void pose(const Animation& animation, double seconds);
};

}  // namespace mural::scene
