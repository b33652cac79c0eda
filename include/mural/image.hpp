#pragma once

// All of mural::image: planning, assembling and writing large pictures, with no OpenGL.

#include <mural/assembler.hpp>
#include <mural/error.hpp>
#include <mural/geometry.hpp>
#include <mural/image_file.hpp>
#include <mural/pixels.hpp>
#include <mural/progress.hpp>
#include <mural/sink.hpp>
#include <mural/sizing.hpp>
#include <mural/tile.hpp>
#include <mural/tile_plan.hpp>
