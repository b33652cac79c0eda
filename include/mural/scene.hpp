#pragma once

// All of mural::scene: a scene graph, model files, and a renderer for both.

#include <mural/mural.hpp>
#include <mural/scene/framing.hpp>
#include <mural/scene/graph.hpp>
#include <mural/scene/load.hpp>
#include <mural/scene/renderer.hpp>
#include <mural/scene/shapes.hpp>
