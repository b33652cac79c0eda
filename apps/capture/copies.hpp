#pragma once

#include "take.hpp"

/// Calls that fill or move whole pixels. Each is repeated only where there are twins to keep in step.
namespace capture {

/// `repeat` clears those `buffers` of the framebuffer that is bound. With `draw_buffer`, only that one of its
/// colours.
void replay_clear(Take& take, GLbitfield buffers, const std::function<void()>& repeat,
                  std::optional<int> draw_buffer = {});

/// Two corners, as `glBlitFramebuffer` takes them.
using Corners = std::array<GLint, 4>;

/// Between the framebuffers that are bound.
void replay_blit(Take& take, Corners from, Corners to, GLbitfield buffers, GLenum filter);

/// From the framebuffer that is bound to the first level of a texture. It follows the program's own copy.
void replay_copy_to_texture(Take& take, GLuint texture, int x, int y, Rect from);

/// From the first level of an image to that of a texture. It follows the program's own copy.
void replay_copy_image(Take& take, const ImageId& source, Rect from, GLuint texture, int x, int y);

/// Compute shaders are about to run, once, at the window's resolution.
void before_dispatch(Take& take);

}  // namespace capture
