#pragma once

#include <array>
#include <atomic>
#include <csignal>

namespace cli {

/// For a scope, Ctrl-C and its like only set a flag, so that half-written files can be cleared away.
/// At the end of the scope the signal takes its course.
class Interruption {
public:
    Interruption() {
        for (std::size_t i = 0; i < signals.size(); ++i) {
            before_[i] = std::signal(signals[i], [](int number) { caught = number; });
            if (before_[i] == SIG_IGN) std::signal(signals[i], SIG_IGN);  // As under nohup.
        }
    }
    ~Interruption() {
        for (std::size_t i = 0; i < signals.size(); ++i) std::signal(signals[i], before_[i]);
        if (happened()) std::raise(caught);
    }
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;

    static bool happened() { return caught != 0; }

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
    static inline std::atomic<int> caught;

    std::array<void (*)(int), signals.size()> before_{};
};

}  // namespace cli
