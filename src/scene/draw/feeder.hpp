#pragma once

#include "scene/draw/draw_list.hpp"

namespace mural::scene {

/// Hands the driver those runs of each draw that lie in a window of the picture.
class Feeder {
public:
    Feeder(const ContextState& context, const Window& window, Size picture);

    /// Changes the vertex array and face culling.
    void draw(const DrawList::Draw& draw);

private:
    void send(Primitive primitive, const Cluster& cluster);

    const Gl& gl_;
    Window window_;
    Size picture_;
    std::size_t primitives_sent_ = 0;
    std::size_t next_flush_;
};

}  // namespace mural::scene
