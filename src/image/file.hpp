#pragma once

#include "image/bytes.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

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
    /// Whether `path` names a device or a pipe.
    static bool is_device(const std::filesystem::path& path);
    /// The absolute form of `path`, which need not exist. Symbolic links are followed, except on Windows.
    static std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error);

    File(File&& other) noexcept
        : descriptor_(std::exchange(other.descriptor_, none)), label_(std::move(other.label_)) {}
    File& operator=(File&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        std::swap(label_, other.label_);
        return *this;
    }
    ~File();

    void write(ByteSpan bytes);
    void write_at(std::uint64_t offset, ByteSpan bytes);
    /// Returns how many bytes there were.
    std::size_t read_at(std::uint64_t offset, std::span<std::uint8_t> bytes);
    void link(const std::filesystem::path& path);
    /// Some file systems report a full disk only now.
    void close();

private:
#ifdef _WIN32
    using Descriptor = std::intptr_t;  // A HANDLE.
#else
    using Descriptor = int;
#endif
    static constexpr Descriptor none = -1;

    File(Descriptor descriptor, std::string label) : descriptor_(descriptor), label_(std::move(label)) {
        if (descriptor == none) fail_with_last_error();
    }
    [[noreturn]] void fail_with_last_error() const;

    Descriptor descriptor_;
    std::string label_;
};

}  // namespace mural
