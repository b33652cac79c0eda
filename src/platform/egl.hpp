#pragma once

#include "platform/native_context.hpp"

namespace mural::egl {

/// Empty if EGL is missing.
std::vector<Device> devices();

std::unique_ptr<NativeContext> open_device(int index, const NativeRequest& request);
std::unique_ptr<NativeContext> open_surfaceless(const NativeRequest& request);
std::unique_ptr<NativeContext> open_default_display(const NativeRequest& request);

std::unique_ptr<NativeContext> current();

}  // namespace mural::egl
