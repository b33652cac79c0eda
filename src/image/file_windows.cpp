#include "image/file.hpp"

#include "core/fail.hpp"
#include "core/windows.hpp"
#include "image/output_file.hpp"

#include <algorithm>
#include <cstring>

namespace mural {
namespace {

HANDLE handle_of(std::intptr_t descriptor) {
    return win32::as<HANDLE>(descriptor);
}

std::intptr_t open_file(const std::filesystem::path& path, DWORD access, DWORD disposition) {
    constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return reinterpret_cast<std::intptr_t>(
        CreateFileW(path.c_str(), access, sharing, nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
}

bool set_deleted_on_close(HANDLE file, bool deleted) {
    FILE_DISPOSITION_INFO disposition{deleted};
    return SetFileInformationByHandle(file, FileDispositionInfo, &disposition, sizeof disposition) != 0;
}

/// One call takes a 32-bit length, and network drives refuse far less.
DWORD part_of(std::size_t bytes) {
    return static_cast<DWORD>(std::min(bytes, std::size_t{16} << 20));
}

/// Moves a file's position for a scope. A read or a write at an offset would move it for good.
class Detour {
public:
    Detour(HANDLE file, std::uint64_t offset) : file_(file) {
        LARGE_INTEGER there{};
        there.QuadPart = static_cast<LONGLONG>(offset);
        arrived_ = SetFilePointerEx(file, {}, &before_, FILE_CURRENT) &&
                   SetFilePointerEx(file, there, nullptr, FILE_BEGIN);
    }
    ~Detour() {
        if (arrived_) SetFilePointerEx(file_, before_, nullptr, FILE_BEGIN);
    }
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;

    [[nodiscard]] bool arrived() const { return arrived_; }

private:
    HANDLE file_;
    LARGE_INTEGER before_{};
    bool arrived_;
};

}  // namespace

File File::create(const std::filesystem::path& path, std::string label) {
    return {open_file(path, GENERIC_READ | GENERIC_WRITE | DELETE, CREATE_NEW), std::move(label)};
}

/// Every file here has a name, but one can be marked to go with its handle, and be reprieved.
std::optional<File> File::create_unnamed(const std::filesystem::path& folder, std::string label) {
    const std::filesystem::path name = temporary_name_in(folder);
    File file = create(name, std::move(label));
    if (set_deleted_on_close(handle_of(file.descriptor_), true)) return file;
    file.close();
    DeleteFileW(name.c_str());
    return std::nullopt;
}

File File::open_stream(const std::filesystem::path& path, std::string label) {
    return {open_file(path, GENERIC_WRITE, OPEN_EXISTING), std::move(label)};
}

/// The handle lies below the C runtime, whose text mode would change the bytes.
File File::standard_output() {
    HANDLE copy = nullptr;
    const bool copied = DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_OUTPUT_HANDLE),
                                        GetCurrentProcess(), &copy, 0, FALSE, DUPLICATE_SAME_ACCESS) != 0;
    return {copied ? reinterpret_cast<Descriptor>(copy) : none, "standard output"};
}

/// By name, since asking a pipe about itself would use up a connection. `NUL` has such a full name too.
bool File::is_device(const std::filesystem::path& path) {
    std::error_code ignored;
    return real_path(path, ignored).native().starts_with(LR"(\\.\)");
}

/// MinGW's `absolute` and `canonical` take the server's name in a network path for a folder's.
std::filesystem::path File::real_path(const std::filesystem::path& path, std::error_code& error) {
    constexpr DWORD longest_path = 32'768;
    std::wstring full(longest_path, L'\0');
    const DWORD length = GetFullPathNameW(path.c_str(), longest_path, full.data(), nullptr);
    error.clear();
    if (length == 0 || length >= longest_path) error = std::make_error_code(std::errc::invalid_argument);
    return full.substr(0, error ? 0 : length);
}

File::~File() {
    if (descriptor_ != none) CloseHandle(handle_of(descriptor_));
}

void File::write(ByteSpan bytes) {
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
        if (!WriteFile(handle_of(descriptor_), bytes.data(), part_of(bytes.size()), &count, nullptr))
            fail_with_last_error();
    }
}

void File::write_at(std::uint64_t offset, ByteSpan bytes) {
    const Detour detour(handle_of(descriptor_), offset);
    if (!detour.arrived()) fail_with_last_error();
    write(bytes);
}

std::size_t File::read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) {
    const Detour detour(handle_of(descriptor_), offset);
    if (!detour.arrived()) fail_with_last_error();
    std::size_t done = 0;
    for (DWORD count = 1; done < bytes.size() && count > 0; done += count) {
        if (!ReadFile(handle_of(descriptor_), &bytes[done], part_of(bytes.size() - done), &count, nullptr))
            fail_with_last_error();
    }
    return done;
}

void File::link(const std::filesystem::path& path) {
    const std::size_t name_bytes = path.native().size() * sizeof(wchar_t);
    Bytes request(sizeof(FILE_RENAME_INFO) + name_bytes, 0);
    reinterpret_cast<FILE_RENAME_INFO*>(request.data())->FileNameLength = static_cast<DWORD>(name_bytes);
    std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], path.c_str(), name_bytes);

    HANDLE file = handle_of(descriptor_);
    if (set_deleted_on_close(file, false) &&
        SetFileInformationByHandle(file, FileRenameInfo, request.data(), static_cast<DWORD>(request.size())))
        return;
    const DWORD error = GetLastError();
    set_deleted_on_close(file, true);
    SetLastError(error);
    fail_with_last_error();
}

void File::close() {
    if (!CloseHandle(handle_of(std::exchange(descriptor_, none)))) fail_with_last_error();
}

void File::fail_with_last_error() const {
    fail(ErrorCode::io, "cannot write {}: {}", label_, win32::last_error());
}

}  // namespace mural
