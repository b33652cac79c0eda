#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <system_error>

namespace mural::win32 {

/// Why this thread's last Win32 call failed.
inline std::string last_error() {
    return std::system_category().message(static_cast<int>(GetLastError()));
}

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Win32 passes handles and pointers around as integers.
template <typename Pointer, typename Integer>
Pointer as(Integer value) {
    return reinterpret_cast<Pointer>(value);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace mural::win32
