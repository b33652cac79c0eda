#pragma once

#include "core/fail.hpp"
#include "core/text.hpp"

namespace mural {

/// A library that is opened at run time. It is never closed: drivers leave threads and exit handlers behind.
class SharedLibrary {
public:
    /// Throws `no_driver`.
    explicit SharedLibrary(const char* name);

    /// Whether the process has it already.
    static bool is_loaded(const char* name);

    /// Null if the library lacks it.
    [[nodiscard]] void* address_of(const char* symbol) const;

    /// Throws `no_driver`.
    template <typename Function>
    Function find(const char* symbol) const {
        void* address = address_of(symbol);
        if (address == nullptr) fail(ErrorCode::no_driver, "{} has no {}", name_, symbol);
        return reinterpret_cast<Function>(address);
    }

private:
    const char* name_;
    void* handle_;
};

}  // namespace mural

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
/// Declares a member that points to the function of that name in `library`.
#define MURAL_IMPORT(library, function) \
    decltype(&::function) function = (library).find<decltype(&::function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)
