#include "glsl.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace capture::glsl {
namespace {

using Tokens = std::vector<std::string_view>;

bool is_word_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Words and single signs, as views into `source`. Comments and white space are left out.
Tokens tokenize(std::string_view source) {
    Tokens tokens;
    while (!source.empty()) {
        std::size_t length = 1;
        if (source.starts_with("//")) {
            length = source.find('\n');
        } else if (source.starts_with("/*")) {
            length = std::min(source.find("*/", 2), source.size()) + 2;
        } else if (static_cast<unsigned char>(source[0]) > ' ') {
            while (is_word_letter(source[0]) && length < source.size() && is_word_letter(source[length]))
                ++length;
            tokens.push_back(source.substr(0, length));
        }
        source.remove_prefix(std::min(length, source.size()));
    }
    return tokens;
}

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> words) {
    return std::ranges::contains(words, token);
}

/// A call that chooses its own level of detail.
bool is_lookup(const Tokens& tokens, std::size_t i) {
    return i + 2 < tokens.size() && tokens[i + 1] == "(" &&
           is_one_of(tokens[i], {"texture", "texture2D", "textureCube", "textureProj", "texture2DProj"});
}

bool is_read_only(const Tokens& tokens, std::size_t buffer) {
    for (std::size_t i = buffer; i-- > 0 && !is_one_of(tokens[i], {";", "}"});) {
        if (tokens[i] == "readonly") return true;
    }
    return false;
}

/// Declarations must follow every `#version` and `#extension`, and the conditions around those.
std::size_t start_of_declarations(std::string_view source, const Tokens& tokens) {
    std::size_t start = 0;
    int depth = 0;
    bool is_due = false;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (tokens[i - 1] != "#") continue;
        if (tokens[i].starts_with("if")) ++depth;
        if (tokens[i] == "endif") --depth;
        is_due = is_due || is_one_of(tokens[i], {"version", "extension"});
        if (!is_due || depth > 0) continue;
        start = std::min(source.find('\n', tokens[i].data() - source.data()), source.size());
        is_due = false;
    }
    return start;
}

std::size_t end_of_statement(const Tokens& tokens, std::size_t start) {
    int depth = 0;
    for (std::size_t i = start; i < tokens.size(); ++i) {
        if (is_one_of(tokens[i], {"(", "{"})) ++depth;
        if (is_one_of(tokens[i], {")", "}"})) --depth;
        if (depth == 0 && is_one_of(tokens[i], {";", "}"})) return i;
    }
    return tokens.size();
}

/// The bracket that ends the call whose name is at `name`, and the number of its arguments.
std::pair<std::size_t, int> end_of_call(const Tokens& tokens, std::size_t name) {
    int depth = 0;
    int arguments = 1;
    for (std::size_t i = name + 1; i < tokens.size(); ++i) {
        if (tokens[i] == "(") ++depth;
        if (tokens[i] == "," && depth == 1) ++arguments;
        if (tokens[i] == ")" && --depth == 0) return {i, arguments};
    }
    return {name, 0};
}

}  // namespace

void Traits::add(std::string_view source) {
    constexpr int lookups_of_a_filter = 5;
    const Tokens tokens = tokenize(source);
    std::map<std::string_view, int> lookups;
    std::size_t end_of_loops = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view token = tokens[i];
        if (token == "for") end_of_loops = std::max(end_of_loops, end_of_statement(tokens, i));
        if (is_lookup(tokens, i))
            filters = ++lookups[tokens[i + 2]] >= lookups_of_a_filter || i < end_of_loops || filters;
        reads_position = reads_position || token == "gl_FragCoord";
        counts_texels = counts_texels || token.starts_with("texelFetch") ||
                        token.starts_with("textureGather") ||
                        is_one_of(token, {"textureSize", "textureOffset", "textureLodOffset"});
        discards = discards || token == "discard";
        writes_buffers =
            writes_buffers || token == "atomic_uint" || (token == "buffer" && !is_read_only(tokens, i));
        has_subroutines = has_subroutines || token == "subroutine";
    }
    samples = samples || !lookups.empty();
}

std::string patch(std::string_view source, bool bias_textures) {
    const std::string twin = twin_uniform;
    const Tokens tokens = tokenize(source);
    std::multimap<std::size_t, std::string> insertions;
    const auto place_of = [&](std::size_t i) -> std::size_t { return tokens[i].data() - source.data(); };

    insertions.emplace(
        start_of_declarations(source, tokens),
        "\n#ifdef GL_ES\nuniform mediump vec4 " + twin + ";\n#else\nuniform vec4 " + twin + ";\n#endif\n");
    const bool counts_down = std::ranges::contains(tokens, "origin_upper_left");
    const std::string shift = " + vec4(" + twin + ".x, " + (counts_down ? "-" : "") + twin + ".y, 0.0, 0.0))";
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (tokens[i] == "gl_FragCoord" && !is_one_of(tokens[i - 1], {"vec4", "invariant"})) {
            insertions.emplace(place_of(i), "(");
            insertions.emplace(place_of(i) + tokens[i].size(), shift);
        } else if (bias_textures && is_lookup(tokens, i) && tokens[i - 1] != "define") {
            const auto [end, arguments] = end_of_call(tokens, i);
            if (arguments >= 2)
                insertions.emplace(place_of(end), (arguments == 2 ? ", " : " + ") + twin + ".w");
        }
    }

    std::string patched;
    std::size_t done = 0;
    for (const auto& [place, addition] : insertions) {
        patched.append(source.substr(done, place - done)).append(addition);
        done = place;
    }
    return patched.append(source.substr(done));
}

}  // namespace capture::glsl
