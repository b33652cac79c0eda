#pragma once

#include "commands.hpp"

namespace cli {

/// A scene's frames: one for a still, or those of a turntable or an animation, all with one framing.
class Sequence {
public:
    /// Throws if `moving` and nothing moves, and for an animation that the scene lacks.
    Sequence(mural::scene::Scene scene, const RenderCommand& command, bool moving);

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Valid until the next call.
    const mural::scene::Scene& scene_at(std::size_t frame);
    [[nodiscard]] mural::scene::Camera camera_at(std::size_t frame) const {
        return framing_->camera(turn_at(frame));
    }

private:
    [[nodiscard]] double turn_at(std::size_t frame) const;

    mural::scene::Scene scene_;
    const RenderCommand& command_;
    std::vector<std::size_t> playing_;
    double duration_ = 0;
    std::size_t size_ = 1;
    std::optional<mural::scene::Framing> framing_;
};

}  // namespace cli
