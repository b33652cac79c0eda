#pragma once

#include <mural/input.hpp>

#include "core/windows.hpp"

#include <optional>

namespace mural::win32 {

/// For the message that `window` is handling now. Empty if that is no input, or none that a view reports.
std::optional<Input> input_of(HWND window, UINT message, WPARAM wparam, LPARAM lparam);

}  // namespace mural::win32
