#include "scene/load/text_reader.hpp"

#include <algorithm>

namespace mural::scene {
namespace {

const char* line_end(const char* at, const char* end) {
    return std::find_if(at, end, [](char c) { return c == '\n' || c == '\r'; });
}

const char* past_line_end(const char* at, const char* end) {
    at = line_end(at, end);
    return at + (std::string_view(at, end).starts_with("\r\n") ? 2 : at == end ? 0 : 1);
}

}  // namespace

TextReader::TextReader(std::string_view text) : begin_(text.data()), at_(begin_), end_(begin_ + text.size()) {
    if (text.starts_with("\xEF\xBB\xBF")) at_ += 3;
    if (text.substr(0, 4).contains('\0')) {
        fail(ErrorCode::bad_model, "it is binary or UTF-16, where text is expected: save it as UTF-8");
    }
}

bool TextReader::next_line() {
    if (std::exchange(started_, true)) at_ = line_end(at_, end_);
    for (;;) {
        while (at_ != end_ && is_space(*at_)) ++at_;
        if (at_ == end_ || *at_ != '#') return at_ != end_;
        at_ = line_end(at_, end_);
    }
}

std::string_view TextReader::after_line() const {
    return {past_line_end(at_, end_), end_};
}

std::string_view TextReader::rest() {
    static_cast<void>(line_has_more());
    const char* first = at_;
    const char* last = at_ = line_end(at_, end_);
    while (last != first && is_space(last[-1])) --last;
    return {first, last};
}

std::optional<double> TextReader::optional_number() {
    TextReader ahead = *this;
    const std::string_view next = ahead.word();
    if (next.empty() || next.find_first_not_of("0123456789+-.,eE") != std::string_view::npos)
        return std::nullopt;
    return number();
}

/// A backslash at the end of a line joins the next one on. This stops on the last character to skip.
bool TextReader::skip_continuation() {
    if (line_end(at_, std::min(at_ + 2, end_)) != at_ + 1) return false;
    at_ = past_line_end(at_, end_) - 1;
    return true;
}

void TextReader::reject(std::string_view problem) const {
    std::size_t line = 1;
    for (const char* at = begin_; line_end(at, at_) != at_; at = past_line_end(at, at_)) ++line;
    fail(ErrorCode::bad_model, "line {}: {}", line, problem);
}

void TextReader::reject_number(const char* first) {
    at_ = first;
    std::string found(word().substr(0, 40));
    std::ranges::replace_if(found, [](char c) { return c < ' ' || c > '~'; }, '?');
    if (!found.contains(',')) reject(fmt::format("'{}' is not a number that can stand here", found));
    reject(fmt::format(
        "'{}' has a comma, but numbers take a decimal point and spaces between them: export the file "
        "again with an English number format",
        found));
}

}  // namespace mural::scene
