#pragma once

// All of mural::mural.

#include <mural/context.hpp>
#include <mural/device.hpp>
#include <mural/image.hpp>
#include <mural/readback.hpp>
#include <mural/render_image.hpp>
#include <mural/render_target.hpp>
#include <mural/surface_format.hpp>
#include <mural/texture.hpp>
#include <mural/view.hpp>
