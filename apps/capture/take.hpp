#pragma once

#include "channel.hpp"
#include "programs.hpp"
#include "twins.hpp"

#include <chrono>

namespace capture {

/// All that is kept from the first drawing after a trigger until the shot is made or refused.
struct Take {
    explicit Take(const Channel::Settings& settings);

    /// Of those `buffers` in the framebuffer that is bound to `binding`.
    Framebuffer framebuffer(GLenum binding, GLbitfield buffers);

    Twins twins;
    Programs programs;
    /// By surface, as they were when their frames began.
    std::map<std::uintptr_t, Size> window_sizes;
    bool has_dispatched = false;
    /// A frame that is put together from finished pictures may be a splash screen. If nothing else comes,
    /// they are what there is to show.
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    bool takes_collages = false;
    /// Looking at every sprite of a frame would take too long, but backgrounds come first.
    int looks_at_sprites = 4;
};

/// The channel to the command, or null if this process has none.
Channel* channel();

/// Whether the shot may be of the current context's window. For work on a take.
bool is_window_wanted();

/// Whether a take is under way.
bool is_taking();

/// For a call that draws: whether twins must get it too. The first such call of a frame looks for a trigger.
bool is_captured();

/// Runs `work` if a take is under way, unseen by the program's errors, queries and transform feedback.
/// An exception from it refuses the shot.
void with_take(const std::function<void(Take&)>& work);

/// The current context is about to show its frame.
void end_frame();

void before_swap(std::uintptr_t surface);
/// Ends the frame of a context that draws straight to the screen.
void before_flush();
/// Whether a blit would show the back buffer, which toolkits do instead of a swap to update part of a window.
bool blit_shows_frame();

}  // namespace capture
