#include "core/fail.hpp"
#include "scene/math.hpp"

#include <algorithm>

namespace mural::scene {
namespace {

using Values = std::vector<double>;

Values slerp(const Values& from, const Values& to, double along) {
    const auto rotation = [](const Values& v) { return glm::normalize(glm::dquat(v[3], v[0], v[1], v[2])); };
    const glm::dquat between = glm::slerp(rotation(from), rotation(to), along);
    return {between.x, between.y, between.z, between.w};
}

/// The track's `width` numbers at a time. Before its first key and after its last, it holds still.
Values sample(const Track& track, std::size_t width, double seconds) {
    const bool cubic = track.interpolation == Track::Interpolation::cubic;
    // `slot` is -1 for the tangent before a cubic key, and 1 for the one after.
    const auto key = [&](std::size_t index, int slot = 0) {
        const float* first = &track.values[(cubic ? 3 * index + 1 + slot : index) * width];
        return Values(first, first + width);
    };
    const std::size_t next = std::ranges::upper_bound(track.times, seconds) - track.times.begin();
    if (next == 0) return key(0);
    Values values = key(next - 1);
    if (next == track.times.size() || track.interpolation == Track::Interpolation::step) return values;

    const Values target = key(next);
    const double span = track.times[next] - track.times[next - 1];
    const double t = (seconds - track.times[next - 1]) / span;
    if (!cubic && track.property == Track::Property::rotation) return slerp(values, target, t);

    for (std::size_t i = 0; i < width; ++i)
        values[i] = std::lerp(values[i], target[i], cubic ? t * t * (3 - 2 * t) : t);
    if (!cubic) return values;
    const Values leaving = key(next - 1, 1);
    const Values arriving = key(next, -1);
    for (std::size_t i = 0; i < width; ++i)
        values[i] += span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
    return values;
}

std::size_t width_of(const Track& track) {
    const std::size_t keys =
        track.times.size() * (track.interpolation == Track::Interpolation::cubic ? 3 : 1);
    std::size_t width = track.property == Track::Property::rotation ? 4 : 3;
    if (track.property == Track::Property::morph_weights && keys > 0) width = track.values.size() / keys;
    if (keys * width == 0 || keys * width != track.values.size()) {
        fail(ErrorCode::bad_model, "an animation has {} numbers for {} keys", track.values.size(),
             track.times.size());
    }
    return width;
}

}  // namespace

std::array<double, 4> rotation_about(const Point& axis, double degrees) {
    const glm::dquat turn = glm::angleAxis(glm::radians(degrees), direction_of(to_glm(axis)));
    return {turn.x, turn.y, turn.z, turn.w};
}

double Animation::duration() const {
    float last = 0;
    for (const Track& track : tracks) last = std::max(last, track.times.empty() ? 0 : track.times.back());
    return last;
}

NodeId Scene::add(Node node, NodeId parent) {
    if (parent >= nodes.size()) fail(ErrorCode::invalid_argument, "the scene has no node {}", parent);
    const NodeId id = nodes.size();
    if (node.camera) cameras.push_back(id);
    nodes.push_back(std::move(node));
    nodes[parent].children.push_back(id);
    return id;
}

void Scene::pose(const Animation& animation, double seconds) {
    for (const Track& track : animation.tracks) {
        if (track.node >= nodes.size())
            fail(ErrorCode::bad_model, "an animation moves node {}, which the scene lacks", track.node);
        Node& node = nodes[track.node];
        const Values v = sample(track, width_of(track), seconds);
        switch (track.property) {
            case Track::Property::translation: node.transform.translation = {v[0], v[1], v[2]}; break;
            case Track::Property::rotation: node.transform.rotation = {v[0], v[1], v[2], v[3]}; break;
            case Track::Property::scale: node.transform.scale = {v[0], v[1], v[2]}; break;
            case Track::Property::morph_weights: node.morph_weights.assign(v.begin(), v.end()); break;
        }
    }
}

}  // namespace mural::scene
