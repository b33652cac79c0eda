#pragma once

#include "take.hpp"

namespace capture {

/// One call of the program's that draws.
struct Draw {
    enum class Kind {
        arrays,
        /// A display list, which can change any state before it draws.
        list,
        /// Bitmaps and other pixels that go straight to the framebuffer.
        pixels,
    };
    static constexpr std::int64_t unknown = -1;
    static constexpr std::int64_t many = INT32_MAX;

    /// Draws once more, and leaves the state as it found it.
    std::function<void()> repeat;
    std::int64_t vertices = many;
    Kind kind = Kind::arrays;
    /// What of it has only the window's detail. `repeat` may add to it.
    const std::set<std::string>* notes = nullptr;
};

/// Repeats a draw into each twin of the framebuffer that is bound. The program's own draw comes afterwards.
void replay(Take& take, const Draw& draw);

/// Sets up fixed function for drawing twins, until `scope` ends. The result shifts it to a twin.
std::function<void(int twin)> prepare_fixed_function(Scope& scope, Take& take, Size target);

/// Records that a framebuffer is drawn into with no twins.
void leave_alone(Take& take, const Framebuffer& target);

}  // namespace capture
