#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace mural {

/// ASCII letters only, so the host's locale changes nothing.
inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    });
    return lower;
}

/// Whether a list of names that spaces separate, such as a driver's extensions, holds `word`.
inline bool has_word(std::string_view list, std::string_view word) {
    for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
    }
    return false;
}

/// For the C interfaces that answer "nothing" with a null pointer.
inline std::string or_empty(const char* text) {
    return text != nullptr ? text : "";
}

}  // namespace mural
