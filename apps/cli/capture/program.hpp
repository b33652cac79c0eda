#pragma once

#include "../../capture/channel.hpp"
#include "../commands.hpp"

#include <chrono>
#include <csignal>
#include <optional>
#include <string>

namespace cli {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Whether it is running and stems from this process. The number of one that has ended may be another's by
/// now.
bool is_descendant(pid_t process);

/// The user's program, with the library preloaded, and all that it starts. There can be one in a process.
class Program {
public:
    /// Throws if it cannot be started.
    explicit Program(const CaptureCommand& command);

    [[nodiscard]] capture::Channel& channel() const { return *channel_; }

    /// Passes on signals, and looks for processes that have ended. A launch script may leave its program
    /// running.
    bool is_running();
    /// Asks it to end, and insists after a few seconds.
    void end();

    /// As a shell would give it.
    [[nodiscard]] int status() const { return status_.value_or(0); }
    /// Why no frame has been seen.
    [[nodiscard]] std::string why_no_frame() const;

private:
    /// False if no child is left.
    bool reap();
    /// Whether a process that has shown a frame still runs.
    [[nodiscard]] bool has_painter() const;
    void send(int signal) const;

    std::string name_;
    capture::Channel* channel_ = nullptr;
    sigset_t passed_on_{};
    pid_t id_ = 0;
    std::optional<int> status_;
    Clock::time_point ended_;
    bool was_interrupted_ = false;
};

}  // namespace cli
