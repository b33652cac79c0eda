#include "scene/load/uri.hpp"

#include "core/fail.hpp"

#include <charconv>

namespace mural::scene {

std::string unescape_uri(std::string_view uri) {
    std::string plain;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char code = 0;
        const bool escaped = uri[i] == '%' && i + 3 <= uri.size() &&
                             std::from_chars(&uri[i + 1], &uri[i + 1] + 2, code, 16).ptr == &uri[i + 1] + 2;
        plain += escaped ? static_cast<char>(code) : uri[i];
        i += escaped ? 2 : 0;
    }
    return plain;
}

std::optional<std::string> data_in_uri(std::string_view uri) {
    if (!uri.starts_with("data:")) return std::nullopt;
    static constexpr auto digits = [] {
        constexpr std::string_view alphabet =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<std::size_t, 256> table{};
        for (std::size_t c = 0; c < table.size(); ++c) table[c] = alphabet.find(static_cast<char>(c));
        return table;
    }();
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos || !uri.substr(0, comma).ends_with(";base64"))
        fail(ErrorCode::bad_model, "a data URI is not in base 64");

    std::string bytes;
    bytes.reserve(uri.size() / 4 * 3);
    unsigned bits = 0;
    unsigned held = 0;
    for (const unsigned char c : uri.substr(comma + 1)) {
        if (c == '=' || c <= ' ') continue;
        if (digits[c] >= 64) fail(ErrorCode::bad_model, "a data URI has a character that is not of base 64");
        bits = bits << 6U | digits[c];
        held += 6;
        if (held >= 8) bytes += static_cast<char>(bits >> (held -= 8));
    }
    return bytes;
}

}  // namespace mural::scene
