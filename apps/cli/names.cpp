#include "names.hpp"

#include "messages.hpp"

#include <regex>

namespace cli {
namespace {

namespace fs = std::filesystem;

fs::path identity_of(const fs::path& file) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(file), error);
    return error ? file : resolved;
}

}  // namespace

fs::path expand(std::string_view pattern, const fs::path& model, std::size_t frame) {
    static const std::regex placeholder(R"(\{(?:(model)(\.ext)?|frame(?::(\d\d?))?)\})");
    std::string name;
    std::cmatch match;
    const char* at = pattern.begin();
    for (; std::regex_search(at, pattern.end(), match, placeholder); at = match[0].second) {
        name += match.prefix();
        // "...obj" has the stem "..", which would lead out of the folder.
        const bool whole = match[2].matched || model.stem() == ".." || model.stem() == ".";
        name += match[1].matched
                    ? (whole ? model.filename() : model.stem()).string()
                    : fmt::format("{:0{}}", frame, match[3].matched ? std::max(std::stoi(match[3]), 1) : 1);
    }
    return name.append(at, pattern.end());
}

bool has_frame_number(std::string_view pattern) {
    return expand(pattern, "", 0) != expand(pattern, "", 1);
}

void Claims::read(const fs::path& file) {
    read_.insert(identity_of(file));
}

void Claims::write(const fs::path& file) {
    const fs::path identity = identity_of(file);
    if (read_.contains(identity))
        throw UsageError("'{}' is an input of this run, and would be written over", file.string());
    if (written_.insert(identity).second) return;
    throw UsageError(
        "two pictures would both be written to '{}': tell them apart with {{model}} or {{model.ext}} in the "
        "name, "
        "or render models of the same name in separate runs",
        file.string());
}

}  // namespace cli
