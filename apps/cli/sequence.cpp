#include "sequence.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace cli {
namespace {

constexpr double most_frames = 1e6;
/// The framing looks at about this many frames, and its margin covers those between.
constexpr std::size_t framed_frames = 48;

std::vector<std::size_t> chosen_animations(std::vector<int> indices, std::size_t count) {
    if (count == 0)
        throw std::runtime_error("it has no animation to play; --turntable makes frames without one");
    std::vector<std::size_t> chosen(count);
    std::ranges::iota(chosen, 0);
    if (indices == std::vector{-1}) return chosen;
    if (indices.empty()) return {0};
    chosen.assign(indices.begin(), indices.end());
    for (const int index : indices) {
        if (static_cast<std::size_t>(index) >= count)
            throw std::runtime_error(
                fmt::format("there is no animation {}: it has {}, counted from 0", index, count));
    }
    return chosen;
}

}  // namespace

Sequence::Sequence(mural::scene::Scene scene, const RenderCommand& command, bool moving)
    : scene_(std::move(scene)), command_(command) {
    const Motion& motion = command.motion;
    scene_.up = command.up.value_or(scene_.up);
    const bool plays = moving && motion.turntable == 0;
    // In a batch, a time alone suits the models that have no animation too.
    if (plays || !motion.animations.empty() || (motion.time && !scene_.animations.empty()))
        playing_ = chosen_animations(motion.animations, scene_.animations.size());
    for (const std::size_t index : playing_)
        duration_ = std::max(duration_, scene_.animations[index].duration());

    // Key times are floats, so the last frame may fall a hair after the last key.
    const double frames =
        plays ? 1 + std::max(duration_ - motion.time.value_or(0), 0.0) * motion.frame_rate + 1e-3
              : std::max(motion.turntable, 1);
    if (!(frames < most_frames + 1))
        throw std::runtime_error(fmt::format("its animation has more than {} frames", most_frames));
    size_ = static_cast<std::size_t>(frames);

    framing_.emplace(scene_at(0), command.camera, command.picture.size.aspect());
    const std::size_t step = 1 + size_ / framed_frames;
    for (std::size_t frame = step; frame < size_; frame += step)
        framing_->include(scene_at(frame), turn_at(frame));
}

double Sequence::turn_at(std::size_t frame) const {
    return command_.motion.turntable == 0 ? 0
                                          : 360.0 * static_cast<double>(frame) / command_.motion.turntable;
}

const mural::scene::Scene& Sequence::scene_at(std::size_t frame) {
    const Motion& motion = command_.motion;
    double seconds = motion.time.value_or(0);
    // A turntable holds the pose, unless animations are named: then they loop.
    if (motion.turntable == 0 || !motion.animations.empty())
        seconds += static_cast<double>(frame) / motion.frame_rate;
    if (motion.turntable > 0 && seconds > duration_ && duration_ > 0 && !motion.animations.empty())
        seconds = std::fmod(seconds, duration_);
    for (const std::size_t index : playing_) scene_.pose(scene_.animations[index], seconds);
    // The file's own camera may be animated too.
    if (framing_ && command_.camera.index)
        framing_.emplace(scene_, command_.camera, command_.picture.size.aspect());
    return scene_;
}

}  // namespace cli
