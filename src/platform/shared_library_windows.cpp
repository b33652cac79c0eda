#include "platform/shared_library.hpp"

#include "core/windows.hpp"

namespace mural {

// The search takes in the program's folder, where Mesa may be, and leaves out the working folder and PATH.
SharedLibrary::SharedLibrary(const char* name)
    : name_(name), handle_(LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
    if (handle_ == nullptr) fail(ErrorCode::no_driver, "{}: {}", name, win32::last_error());
}

bool SharedLibrary::is_loaded(const char* name) {
    return GetModuleHandleA(name) != nullptr;
}

void* SharedLibrary::address_of(const char* symbol) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

}  // namespace mural
