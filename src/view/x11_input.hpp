#pragma once

#include <mural/input.hpp>

#include <X11/Xlib.h>

#include <optional>

namespace mural::x11 {

/// Empty for an event that is no input, or none that a view reports.
std::optional<Input> input_of(XEvent& event);

}  // namespace mural::x11
