#pragma once

#include <mural/error.hpp>
#include <mural/geometry.hpp>

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <utility>

template <>
struct fmt::formatter<mural::Size> : formatter<std::string> {
    auto format(mural::Size size, format_context& context) const {
        return fmt::format_to(context.out(), "{} x {}", size.width, size.height);
    }
};

template <>
struct fmt::formatter<mural::Rect> : formatter<std::string> {
    auto format(mural::Rect rect, format_context& context) const {
        return fmt::format_to(context.out(), "{} at ({}, {})", rect.size(), rect.x, rect.y);
    }
};

namespace mural {

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> message, Args&&... args) {
    throw Error(code, fmt::format(message, std::forward<Args>(args)...));
}

/// A path as UTF-8.
inline std::string text(const std::filesystem::path& path) {
    const std::u8string utf8 = path.u8string();
    return {utf8.begin(), utf8.end()};
}

}  // namespace mural
