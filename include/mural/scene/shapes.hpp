#pragma once

#include <mural/scene/graph.hpp>

namespace mural::scene {

/// Stands on the origin with +Y up and its spout toward +X. It is 1 high.
Mesh teapot();
/// Around the origin, with radius 1 and `segments` around its equator.
Mesh sphere(int segments = 64);
/// Around the origin, facing +Z, with texture coordinates.
Mesh rectangle(float width = 1, float height = 1);

/// The teapot on a tray of ever smaller beads, with its picture on a rectangle and on a billboard.
Scene built_in_scene();

}  // namespace mural::scene
