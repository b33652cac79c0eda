#pragma once

#include "desktop.hpp"
#include "program.hpp"
#include "shots.hpp"

namespace cli {

/// Asks for shots when the user does, gets an idle program to draw, and gives up on one that will not.
class Triggers {
public:
    Triggers(const CaptureCommand& command, Desktop& desktop, Program& program, Shots& shots);

    /// To be called many times a second.
    void poll();
    /// The program has ended: refuses the shot that is still to be made, if there is one.
    void close();

private:
    /// How far the wait for one shot has come.
    struct Wait {
        Seconds whole{};
        /// What counts towards the timeout.
        Seconds length{};
        int nudges = 0;
        int stretches = 0;
        bool has_met_cache = false;
    };

    [[nodiscard]] bool is_busy() const { return channel_.work % 2 == 1; }
    /// Since the program last drew, or was nudged.
    [[nodiscard]] Seconds quiet() const { return last_poll_ - last_activity_; }

    bool enter_was_pressed();
    bool is_triggered();
    void keep_waiting(Seconds step);
    void nudge();
    void watch_for_silence();
    [[nodiscard]] std::string why_no_shot() const;

    const CaptureCommand& command_;
    Desktop& desktop_;
    Program& program_;
    capture::Channel& channel_;
    Shots& shots_;

    Clock::time_point start_ = Clock::now();
    Clock::time_point last_poll_ = start_;
    Clock::time_point last_activity_ = start_;
    bool is_timer_due_;
    bool has_request_ = false;
    /// Where the key was pressed, if that was the latest trigger.
    std::uintptr_t key_window_ = 0;
    bool has_missed_frames_ = false;
    int unread_input_ = 0;
    std::int64_t activity_ = 0;
    std::int64_t cached_frames_ = 0;
    Wait wait_;
    /// The number of frames when the window was stretched.
    std::optional<std::int64_t> stretched_at_;
};

}  // namespace cli
