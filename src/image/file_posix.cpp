#include "image/file.hpp"

#include "core/fail.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace mural {
namespace {

constexpr mode_t everyone_reads_and_writes = 0666;  // The umask narrows it.

/// Repeats a read or a write that was interrupted or only partly done. Negative on failure.
template <typename Transfer>
ssize_t transfer_all(std::size_t size, Transfer transfer) {
    std::size_t done = 0;
    while (done < size) {
        const ssize_t count = transfer(done);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return count;
        if (count > 0) done += count;
    }
    return static_cast<ssize_t>(done);
}

}  // namespace

File File::create(const std::filesystem::path& path, std::string label) {
    return {open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, everyone_reads_and_writes),
            std::move(label)};
}

std::optional<File> File::create_unnamed([[maybe_unused]] const std::filesystem::path& folder,
                                         [[maybe_unused]] std::string label) {
#ifdef O_TMPFILE
    if (access("/proc/self/fd", F_OK) == 0) {
        const int descriptor =
            open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, everyone_reads_and_writes);
        if (descriptor >= 0) return File(descriptor, std::move(label));
    }
#endif
    return std::nullopt;
}

File File::open_stream(const std::filesystem::path& path, std::string label) {
    return {open(path.c_str(), O_WRONLY | O_CLOEXEC), std::move(label)};
}

File File::standard_output() {
    return {fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "standard output"};
}

bool File::is_device(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_other(path, ignored);
}

std::filesystem::path File::real_path(const std::filesystem::path& path, std::error_code& error) {
    namespace fs = std::filesystem;
    constexpr int most_links = 40;
    fs::path target = fs::absolute(path, error);
    // weakly_canonical alone would stop at a link whose target does not exist yet.
    for (int links = 0; links < most_links && fs::is_symlink(target, error); ++links) {
        target = target.parent_path() / fs::read_symlink(target, error);
    }
    return fs::weakly_canonical(target, error);
}

File::~File() {
    if (descriptor_ != none) ::close(descriptor_);
}

void File::write(ByteSpan bytes) {
    const auto rest = [&](std::size_t done) {
        return ::write(descriptor_, &bytes[done], bytes.size() - done);
    };
    if (transfer_all(bytes.size(), rest) != std::ssize(bytes)) fail_with_last_error();
}

void File::write_at(std::uint64_t offset, ByteSpan bytes) {
    const auto rest = [&](std::size_t done) {
        return pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    };
    if (transfer_all(bytes.size(), rest) != std::ssize(bytes)) fail_with_last_error();
}

std::size_t File::read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) {
    const ssize_t count = transfer_all(bytes.size(), [&](std::size_t done) {
        return pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    });
    if (count < 0) fail_with_last_error();
    return count;
}

void File::link(const std::filesystem::path& path) {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0)
        fail_with_last_error();
}

void File::close() {
    if (::close(std::exchange(descriptor_, none)) != 0 && errno != EINTR) fail_with_last_error();
}

void File::fail_with_last_error() const {
    fail(ErrorCode::io, "cannot write {}: {}", label_, std::generic_category().message(errno));
}

}  // namespace mural
