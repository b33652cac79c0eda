#include "platform/shared_library.hpp"

#include <dlfcn.h>

namespace mural {

SharedLibrary::SharedLibrary(const char* name) : name_(name), handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) fail(ErrorCode::no_driver, "{}", or_empty(dlerror()));
}

bool SharedLibrary::is_loaded(const char* name) {
    void* handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle != nullptr) dlclose(handle);
    return handle != nullptr;
}

void* SharedLibrary::address_of(const char* symbol) const {
    return dlsym(handle_, symbol);
}

}  // namespace mural
