#pragma once

#include "platform/native_context.hpp"

namespace mural::glx {

/// On a connection of its own to the X server that `DISPLAY` names.
std::unique_ptr<NativeContext> open(const NativeRequest& request);

std::unique_ptr<NativeContext> current();

}  // namespace mural::glx
