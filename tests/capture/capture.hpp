#pragma once

#include "support/pictures.hpp"
#include "support/words.hpp"

namespace mural::test {

std::string capture_library();

inline constexpr Size window_size{161, 120};

/// Runs `mural capture` and its subjects in a folder of their own.
class Capture : public testing::Test {
protected:
    /// Words for `subject/main.cpp`, separated by spaces.
    static Words subject(const std::string& options, const std::string& program = "capture_subject");

    /// `words` may start with `NAME=VALUE`, for the environment. A run that hangs is ended.
    [[nodiscard]] Words in_folder(const Words& words) const;
    /// `flags` are separated by spaces. The shot is `shot.png` unless they say otherwise.
    static Words capturing(const std::string& flags, const Words& program);
    [[nodiscard]] Outcome capture(const std::string& flags, const Words& program) const {
        return run(in_folder(capturing(flags, program)));
    }

    /// Saves the last frame of a window `zoom` times as large as `real.png`. Skips the test, and gives false,
    /// if the machine cannot run that program.
    [[nodiscard]] bool draw_real(const Words& program, int zoom = 4) const;
    /// Checks that a shot is like `real.png`, and that `preview.png` enlarged would not be.
    void expect_full_detail(const std::string& shot = "shot.png") const;

    TempFolder folder;
};

}  // namespace mural::test
