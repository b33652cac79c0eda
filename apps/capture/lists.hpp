#pragma once

#include "take.hpp"

/// Display lists, and immediate mode, which is repeated as a display list.
namespace capture {

inline constexpr const char* bitmap_note = "text and pictures from glBitmap, glDrawPixels or glCopyPixels";

/// `call` runs display lists. They may change any state, which is put back after each twin.
void replay_lists(Take& take, const std::function<void()>& call, bool has_bitmaps);

/// The mode in which the list must really be compiled.
GLenum begin_list(GLuint list, GLenum mode);
/// Follows `glEndList`.
void end_list();

/// For a `glBegin` that is captured, which `begin` makes. False if `begin` was not called.
bool begin_immediate(const std::function<void()>& begin);
/// Follows `glEnd`.
void end_immediate();

}  // namespace capture
