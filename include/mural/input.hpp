#pragma once

#include <string>

namespace mural {

enum class Button { none, left, middle, right };

/// One thing that the user did in a view.
struct Input {
    enum class Kind { press, release, move, wheel, key_down, key_up };

    Kind kind = Kind::move;
    /// The pointer in design coordinates, from the top left.
    double x = 0;
    double y = 0;
    /// The one that was pressed or released, or that is held during a move.
    Button button = Button::none;
    /// In notches, to the right and away from the user.
    double wheel_x = 0;
    double wheel_y = 0;
    /// The character that the key types, in UTF-8, or one of the names that browsers use: "Escape", "Enter",
    /// "Tab", "Backspace", "Delete", "Insert", "Home", "End", "PageUp", "PageDown", "ArrowLeft",
    /// "ArrowRight", "ArrowUp", "ArrowDown", "Shift", "Control", "Alt", and "F1" to "F12". Other keys are not
    /// reported.
    std::string key{};
    bool shift = false;
    bool control = false;
    bool alt = false;
};

}  // namespace mural
