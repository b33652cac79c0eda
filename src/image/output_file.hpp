#pragma once

#include "image/file.hpp"

namespace mural {

/// A name in `folder` that nothing else has.
std::filesystem::path temporary_name_in(const std::filesystem::path& folder);

/// Whether output to `path` goes to standard output, a pipe or a device, and so cannot seek.
bool is_stream(const std::filesystem::path& path);

/// Where writing to `path` would land, as `File::real_path` has it. Throws `io`.
std::filesystem::path resolve_output(const std::filesystem::path& path);

/// A file that is written beside its target and takes the target's place only in `publish()`.
/// Streams are written directly.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    File* operator->() { return &*file_; }
    File& operator*() { return *file_; }

    void publish();

private:
    std::string label_;
    std::filesystem::path target_;     ///< Empty for a stream.
    std::filesystem::path temporary_;  ///< Empty while the file has no name.
    std::optional<File> file_;
};

}  // namespace mural
