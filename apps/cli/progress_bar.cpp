#include "progress_bar.hpp"

#include "messages.hpp"

#include <unistd.h>

#include <cmath>
#include <utility>

namespace cli {

ProgressBar::ProgressBar() : is_terminal_(isatty(STDERR_FILENO) == 1) {}

void ProgressBar::show(double fraction) {
    constexpr double interval = 0.1;
    constexpr int width = 40;
    if (!is_terminal_ || fraction <= 0 || seconds() < shown_at_ + interval) return;
    shown_at_ = seconds();
    is_shown_ = true;

    const long left = std::lround(std::ceil(shown_at_ * (1 - fraction) / fraction));
    const std::string filled(static_cast<std::size_t>(fraction * width), '#');
    std::fputs(fmt::format("\r[{:-<{}}] {:3.0f}%  {}:{:02} left\x1B[K", filled, width, 100 * fraction,
                           left / 60, left % 60)
                   .c_str(),
               stderr);
}

void ProgressBar::erase() {
    if (std::exchange(is_shown_, false)) std::fputs("\r\x1B[K", stderr);
}

void ProgressBar::conclude(const std::string& summary) {
    erase();
    if (is_terminal_) say(fmt::format("{} in {:.2f} s", summary, seconds()));
}

}  // namespace cli
