#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mural::test {

/// A new folder that is deleted, with all that it holds, at the end of the scope.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Writes a file, and the folders that lead to it, and returns its path.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;
    /// Every file and folder below it, hidden ones too, as sorted relative paths.
    [[nodiscard]] std::vector<std::string> list() const;

private:
    std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

}  // namespace mural::test
