#pragma once

#include "core/fail.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <optional>

namespace mural::scene {

/// Reads a text format line by line and word by word, whatever its line ends and the host's locale.
class TextReader {
public:
    /// `#` starts a comment where a word would. Throws `bad_model` for UTF-16.
    explicit TextReader(std::string_view text);

    /// Goes to the next line that has a word, or at the start to the first. False at the end of the text.
    bool next_line();
    /// The bytes after this line's end.
    [[nodiscard]] std::string_view after_line() const;

    [[nodiscard]] bool line_has_more() {
        while (at_ != end_ && (*at_ == ' ' || *at_ == '\t' || (*at_ == '\\' && skip_continuation()))) ++at_;
        return at_ != end_ && *at_ != '#' && !is_space(*at_);
    }
    /// Empty at the end of the line.
    std::string_view word() {
        const bool found = line_has_more();
        const char* first = at_;
        while (found && !at_word_end()) ++at_;
        return {first, at_};
    }
    /// The rest of the line without the spaces around it, for names that may hold any character.
    std::string_view rest();

    /// A finite number. Throws `bad_model` for anything else.
    double number() {
        const double value = any_number();
        if (!std::isfinite(value)) reject("a number is not finite");
        return value;
    }
    /// The same, but it may be NaN or infinite.
    double any_number() {
        double value = 0;
        const char* first = start_number();
        const auto [next, error] = fast_float::from_chars(first, end_, value);
        at_ = next;
        if (error != std::errc() || !at_word_end()) reject_number(first);
        return value;
    }
    /// Takes the next word only if it is a number.
    std::optional<double> optional_number();

    /// A whole number, which `joiner` may follow instead of a space.
    std::int64_t integer(char joiner = ' ') {
        std::int64_t value = 0;
        const char* first = start_number();
        const auto [next, error] = std::from_chars(first, end_, value);
        at_ = next;
        if (error != std::errc() || !(at_word_end() || *at_ == joiner)) reject_number(first);
        return value;
    }
    /// Takes the very next character if it is `wanted`.
    bool take(char wanted) {
        const bool found = at_ != end_ && *at_ == wanted;
        at_ += found ? 1 : 0;
        return found;
    }
    [[nodiscard]] bool at_word_end() const { return at_ == end_ || is_space(*at_); }

    /// Throws `bad_model`, with the line's number.
    [[noreturn]] void reject(std::string_view problem) const;

private:
    /// DOS programs ended a text with Ctrl-Z, and some writers pad it with zeros.
    static bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

    const char* start_number() {
        if (!line_has_more()) reject(at_ == end_ ? "the file is cut off" : "a number is missing");
        take('+');
        return at_;
    }
    bool skip_continuation();
    [[noreturn]] void reject_number(const char* first);

    const char* begin_;
    const char* at_;
    const char* end_;
    bool started_ = false;
};

}  // namespace mural::scene
