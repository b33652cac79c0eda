#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace cli {

/// Fills in `{model}`, `{model.ext}`, `{frame}` and `{frame:DIGITS}`. What a model's name holds stays text.
std::filesystem::path expand(std::string_view pattern, const std::filesystem::path& model,
                             std::size_t frame = 0);

bool has_frame_number(std::string_view pattern);

/// Makes sure that no file of a run is written twice, or written and read.
class Claims {
public:
    void read(const std::filesystem::path& file);
    /// Throws `UsageError` for a file that is claimed already.
    void write(const std::filesystem::path& file);

private:
    std::set<std::filesystem::path> read_;
    std::set<std::filesystem::path> written_;
};

}  // namespace cli
