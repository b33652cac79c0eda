#pragma once

namespace capture {

using Dlsym = void* (*)(void* handle, const char* name) noexcept;
using Loader = void* (*)(const char* name);

/// The `dlsym` that the program would call without this library.
Dlsym next_dlsym();

/// The function that the program would reach by linking to `name`, or null: another preloaded library's
/// if it has one, or else the driver's.
void* next_function(const char* name);

/// `eglGetProcAddress` or `glXGetProcAddress`. Throws if the process has none.
Loader driver_loader(bool egl);

/// Whether this code belongs to a library in `LD_PRELOAD`.
bool is_preloaded(const void* code);

}  // namespace capture
