#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace cli {

/// A mistake on the command line, rather than in a file or on the machine.
struct UsageError : std::runtime_error {
    template <typename... Args>
    explicit UsageError(fmt::format_string<Args...> message, Args&&... args)
        : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// Prints to standard error. Names from files cannot send the terminal commands.
inline void say(std::string message) {
    std::ranges::replace_if(message, [](unsigned char c) { return c < ' ' && c != '\n'; }, '?');
    std::fputs(fmt::format("mural: {}\n", message).c_str(), stderr);
}

}  // namespace cli
