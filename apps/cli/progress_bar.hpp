#pragma once

#include <chrono>
#include <string>

namespace cli {

/// One line on standard error, if that is a terminal and the work takes long enough to watch.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar() { erase(); }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(double fraction);
    /// Makes room for a message.
    void erase();
    /// Replaces the bar with what was done and how long it took.
    void conclude(const std::string& summary);

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(Clock::now() - start_).count();
    }

    bool is_terminal_;
    bool is_shown_ = false;
    Clock::time_point start_ = Clock::now();
    double shown_at_ = 0;
};

}  // namespace cli
