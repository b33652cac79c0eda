#pragma once

#include "take.hpp"

/// A frame that is only a clear and display lists needs no twins. The driver can record it, with the state
/// changes in between, as one more list, which is then drawn anew for each twin and band: in flat memory, at
/// any scale. A call that could spoil the recording turns it into twins.
namespace capture {

inline bool is_recording() {
    return current_context != nullptr && current_context->recording != nullptr;
}

/// Precedes a `glClear` that is captured. It starts a recording only where twins would be large.
void consider_recording(GLbitfield cleared);
/// Precedes calls of display lists.
void note_lists(bool have_bitmaps);

/// Draws what has been recorded into twins, and lets the frame go on with those.
void stop_recording();
/// Makes the shot, if the frame has been recorded to its end.
void finish_recording();

}  // namespace capture
