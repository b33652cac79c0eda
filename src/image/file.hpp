#pragma once

#include "image/bytes.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace mural {

/// An open file of the operating system. Failures throw `ErrorCode::io` and name the file's `label`.
class File {
public:
    /// Fails if `path` exists.
    static File create(const std::filesystem::path& path, std::string label);
    /// A file in `folder` that vanishes with the process unless `link` names it. Empty where the
    /// file system has no such thing.
    static std::optional<File> create_unnamed(const std::filesystem::path& folder, std::string label);
    /// A device or a pipe that exists.
    static File open_stream(const std::filesystem::path& path, std::string label);
    static File standard_output();

    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    void write(ByteSpan bytes);
    void write_at(std::uint64_t offset, ByteSpan bytes);
    /// Returns how many bytes there were.
    std::size_t read_at(std::uint64_t offset, std::span<std::uint8_t> bytes);
    void link(const std::filesystem::path& path);
    /// Some file systems report a full disk only now.
    void close();

private:
    File(int descriptor, std::string label);
    [[noreturn]] void fail_with_errno() const;

    int descriptor_;
    std::string label_;
};

}  // namespace mural
