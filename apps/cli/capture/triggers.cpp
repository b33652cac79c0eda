#include "triggers.hpp"

#include "../messages.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <utility>

namespace cli {
namespace {

using capture::Channel;

/// A program that has not drawn for this long is taken to be waiting for something to happen.
constexpr Seconds idle_time{0.4};
/// After this long, any window will do.
constexpr Seconds time_for_chosen_window{5};

}  // namespace

Triggers::Triggers(const CaptureCommand& command, Desktop& desktop, Program& program, Shots& shots)
    : command_(command),
      desktop_(desktop),
      program_(program),
      channel_(program.channel()),
      shots_(shots),
      is_timer_due_(command.after.has_value()) {}

void Triggers::poll() {
    const Seconds step = Clock::now() - last_poll_;
    last_poll_ = Clock::now();
    for (const auto& window : channel_.windows) desktop_.watch(window);
    // A request that comes while a picture is on its way is for the next one.
    if (is_triggered() && channel_.shot != Channel::wanted && !stretched_at_) has_request_ = true;
    if (has_request_ && channel_.shot == Channel::idle) {
        channel_.wanted_window = desktop_.choose(key_window_);
        has_request_ = !channel_.ask();
    }

    // A program that has shown no frame yet may take its time to start.
    if (channel_.frames > 0) channel_.ask_if_due();
    const std::int64_t activity = channel_.work + channel_.frames;
    if (std::exchange(activity_, activity) != activity || is_busy()) last_activity_ = last_poll_;

    const pid_t shot = channel_.shot;
    if (shot == Channel::wanted || stretched_at_) return keep_waiting(step);
    wait_ = {};
    channel_.wanted_window = 0;
    cached_frames_ = channel_.cached_frames;
    if (shot != Channel::idle && !is_descendant(shot) && channel_.received == channel_.sent) {
        shots_.refuse("the program ended while its picture was being read");
        channel_.shot = Channel::idle;
    }

    watch_for_silence();
}

/// A program that does not draw reaches no frame, and may have no window for the key.
void Triggers::watch_for_silence() {
    if (is_timer_due_ || quiet() < Seconds(command_.timeout) || shots_.refused() > 0) return;
    if (command_.exit && channel_.trigger_frame != 0) {
        shots_.refuse(channel_.frames == 0 ? program_.why_no_frame()
                                           : fmt::format("the program stopped drawing after {} frames",
                                                         channel_.frames.load()));
    } else if (channel_.frames == 0 && !std::exchange(has_missed_frames_, true)) {
        say(program_.why_no_frame());
    }
}

void Triggers::close() {
    if (channel_.shot != Channel::idle || has_request_ || stretched_at_) {
        shots_.refuse(channel_.frames == 0 ? program_.why_no_frame()
                                           : "the program ended before it drew a new frame");
    } else if (channel_.trigger_frame != 0 || is_timer_due_) {
        shots_.refuse(channel_.frames == 0 ? program_.why_no_frame()
                                           : fmt::format("the program ended too soon, after {} frames",
                                                         channel_.frames.load()));
    } else if (channel_.frames == 0 && !has_missed_frames_ && shots_.refused() == 0) {
        say(program_.why_no_frame());
    }
}

/// Only an empty line is taken from the terminal, as the program may want the rest.
bool Triggers::enter_was_pressed() {
    termios mode{};
    int unread = 0;
    if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &mode) != 0 ||
        (mode.c_lflag & ICANON) == 0 || ioctl(STDIN_FILENO, FIONREAD, &unread) != 0)
        return false;
    const bool has_grown_by_one = unread == unread_input_ + 1;
    unread_input_ = unread;
    if (unread != 1) return has_grown_by_one;

    // Should the program read it first, this must not wait.
    const int terminal = open("/proc/self/fd/0", O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    char letter = 0;
    if (read(terminal, &letter, 1) == 1) unread_input_ = 0;
    ::close(terminal);
    return has_grown_by_one || letter == '\n';
}

bool Triggers::is_triggered() {
    const bool is_time = is_timer_due_ && last_poll_ - start_ >= Seconds(command_.after.value_or(0));
    if (is_time) is_timer_due_ = false;
    const std::uintptr_t window = desktop_.key_window();
    if (!enter_was_pressed() && window == 0 && !is_time) return false;
    key_window_ = window;
    return true;
}

void Triggers::keep_waiting(Seconds step) {
    wait_.whole += step;
    if (wait_.length > time_for_chosen_window) channel_.wanted_window = 0;
    // A large frame may take any time, but frames that came to nothing count in full.
    const std::int64_t cached_frames = channel_.cached_frames;
    if (std::exchange(cached_frames_, cached_frames) != cached_frames) {
        wait_.length = wait_.whole;
        wait_.has_met_cache = true;
    } else if (!is_busy()) {
        wait_.length += step;
    }

    if (stretched_at_) {
        // The frames at the wrong size must be over before the shot is wanted again.
        if (quiet() < (channel_.frames > *stretched_at_ ? idle_time : 4 * idle_time) &&
            wait_.length < Seconds(command_.timeout))
            return;
        stretched_at_.reset();
        channel_.ask();
        desktop_.relax();
        last_activity_ = last_poll_;
    } else if (wait_.length >= Seconds(command_.timeout)) {
        if (channel_.hand_over(Channel::wanted, Channel::idle)) shots_.refuse(why_no_shot());
    } else if (quiet() >= idle_time && channel_.frames > 0) {
        nudge();
    }
}

/// Most programs draw when their window is exposed. Toolkits answer that from a cache, but not a change of
/// size.
void Triggers::nudge() {
    desktop_.choose(key_window_);
    last_activity_ = last_poll_;
    if (wait_.nudges++ % 2 == 0 || (!wait_.has_met_cache && wait_.nudges < 8)) return desktop_.expose();
    if (!channel_.hand_over(Channel::wanted, Channel::idle)) return;
    stretched_at_ = channel_.frames;
    // Panels around the picture may take up a small change.
    desktop_.stretch(wait_.stretches++ == 0 ? 1 : 200);
}

std::string Triggers::why_no_shot() const {
    if (channel_.frames == 0) return program_.why_no_frame();
    if (wait_.has_met_cache) {
        return fmt::format(
            "for {} s, the program's frames were blank, or showed only pictures that cannot be drawn again",
            command_.timeout);
    }
    return fmt::format("the program drew no frame in {} s: move something in its window, or raise --timeout",
                       command_.timeout);
}

}  // namespace cli
