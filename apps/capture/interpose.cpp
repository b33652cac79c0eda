// Turns each row of hooks.def into functions that the program finds instead of the driver's.

#include "driver.hpp"
#include "handlers.hpp"

#define EGL_EGLEXT_PROTOTYPES
#define GLX_GLXEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <dlfcn.h>

#include <cstring>

namespace capture {
namespace {

/// Set while a hook runs, so that calls from the driver or from the next preloaded library pass through.
constinit thread_local bool is_in_hook = false;

struct InHook {
    InHook() { is_in_hook = true; }
    ~InHook() { is_in_hook = false; }
};

/// One name that is hooked. What comes next depends on how the program found it, as another preloaded
/// library may stand in for only some ways.
struct Hook {
    const char* name;
    std::atomic<void*> after_linking = nullptr;
    std::atomic<void*> after_lookup = nullptr;

    void* linked() {
        void* next = after_linking.load(std::memory_order_relaxed);
        if (next != nullptr) return next;
        next = next_function(name);
        return after_linking = next != nullptr ? next : after_lookup.load();
    }
};

template <typename Function, typename Handler, Hook& hook>
struct Entry;

template <typename Result, typename... Args, typename Handler, Hook& hook>
struct Entry<Result(Args...), Handler, hook> {
    static Result call(void* address, const void* caller, Args... args) {
        const auto next = reinterpret_cast<Result (*)(Args...)>(address);
        if (next == nullptr) return Result();
        if (is_in_hook || channel() == nullptr) return next(args...);
        const InHook in_hook;
        if (!handlers::goes_with_recording<Handler> && is_recording()) handlers::quietly(stop_recording);
        if constexpr (std::is_same_v<Handler, handlers::GetProcAddress>) {
            return Handler{}(caller, next, args...);
        } else {
            return Handler{}(next, args...);
        }
    }

    static Result looked_up(Args... args) {
        return call(hook.after_lookup.load(std::memory_order_relaxed), __builtin_return_address(0), args...);
    }
};

template <typename Function>
struct Signature;

template <typename Returned, typename... Args>
struct Signature<Returned(Args...)> {
    using Result = Returned;
    template <std::size_t index>
    using Parameter = std::tuple_element_t<index, std::tuple<Args...>>;
};

}  // namespace

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared.

#define UP_TO_0(M, F)
#define UP_TO_1(M, F) M(F, 0)
#define UP_TO_2(M, F) UP_TO_1(M, F), M(F, 1)
#define UP_TO_3(M, F) UP_TO_2(M, F), M(F, 2)
#define UP_TO_4(M, F) UP_TO_3(M, F), M(F, 3)
#define UP_TO_5(M, F) UP_TO_4(M, F), M(F, 4)
#define UP_TO_6(M, F) UP_TO_5(M, F), M(F, 5)
#define UP_TO_7(M, F) UP_TO_6(M, F), M(F, 6)
#define UP_TO_8(M, F) UP_TO_7(M, F), M(F, 7)
#define UP_TO_9(M, F) UP_TO_8(M, F), M(F, 8)
#define UP_TO_10(M, F) UP_TO_9(M, F), M(F, 9)
#define UP_TO_11(M, F) UP_TO_10(M, F), M(F, 10)
#define UP_TO_12(M, F) UP_TO_11(M, F), M(F, 11)
#define UP_TO_15(M, F) UP_TO_12(M, F), M(F, 12), M(F, 13), M(F, 14)
#define PARAMETER(function, index) Signature<decltype(::function)>::Parameter<index> argument_##index
#define ARGUMENT(function, index) argument_##index
#define AFTER_COMMA(...) __VA_OPT__(, __VA_ARGS__)

// Expands ROW for a function's own name, and then for its name with each suffix.
#define HOOK(name, count, handler, ...) \
    ROW(name, name, count, handler) __VA_OPT__(ALIASES_1(name, count, handler, __VA_ARGS__))
#define ALIASES_1(name, count, handler, suffix, ...) \
    ROW(name##suffix, name, count, handler) __VA_OPT__(ALIASES_2(name, count, handler, __VA_ARGS__))
#define ALIASES_2(name, count, handler, suffix, ...) \
    ROW(name##suffix, name, count, handler) __VA_OPT__(ALIASES_3(name, count, handler, __VA_ARGS__))
#define ALIASES_3(name, count, handler, suffix, ...) \
    ROW(name##suffix, name, count, handler) __VA_OPT__(ROW(name##__VA_ARGS__, name, count, handler))

// The assembler name keeps the definition apart from the headers' declaration.
#define ROW(name, like, count, handler) \
    static constinit Hook hook_##name{#name}; \
    using Entry_##name = Entry<decltype(::like), std::remove_cvref_t<decltype(handler)>, hook_##name>; \
    [[gnu::visibility("default")]] Signature<decltype(::like)>::Result \
        linked_##name(UP_TO_##count(PARAMETER, like)) asm(#name); \
    Signature<decltype(::like)>::Result linked_##name(UP_TO_##count(PARAMETER, like)) { \
        return Entry_##name::call(hook_##name.linked(), __builtin_return_address(0) \
                                  AFTER_COMMA(UP_TO_##count(ARGUMENT, like))); \
    }
using namespace handlers;
#include "hooks.def"
#undef ROW

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

namespace {

struct Row {
    Hook* hook;
    void* (*looked_up)();
};

#define ROW(name, ...) {&hook_##name, [] { return reinterpret_cast<void*>(Entry_##name::looked_up); }},
constexpr Row rows[] = {
#include "hooks.def"
};
#undef ROW

const Row* find_row(const char* name) {
    if (name == nullptr || (std::strncmp(name, "gl", 2) != 0 && std::strncmp(name, "egl", 3) != 0))
        return nullptr;
    const Row* row =
        std::ranges::find_if(rows, [&](const Row& each) { return std::strcmp(each.hook->name, name) == 0; });
    return row != std::end(rows) ? row : nullptr;
}

bool is_own(const void* address) {
    Dl_info theirs{};
    Dl_info ours{};
    return dladdr(address, &theirs) != 0 && dladdr(&rows, &ours) != 0 && theirs.dli_fbase == ours.dli_fbase;
}

[[gnu::noinline]] void* find_symbol(void* handle, const char* name, const void* caller) {
    void* address = next_dlsym()(handle, name);
    if (address != nullptr && is_own(address)) {
        // Programs ask this way to learn which window system is loaded. The second search fails, for
        // `dlerror`.
        return next_function(name) != nullptr ? address : next_dlsym()(RTLD_NEXT, name);
    }
    return stand_in_for(name, address, caller);
}

}  // namespace

void* stand_in_for(const char* name, void* address, const void* caller) {
    const Row* row = find_row(name);
    // Another preloaded library wants the driver's function, and would go round in a circle with a hook.
    if (row == nullptr || address == nullptr || is_preloaded(caller)) return address;
    // Some loaders answer with the first symbol of that name, which is the hook for linking.
    if (is_own(address)) return address;
    row->hook->after_lookup = address;
    return row->looked_up();
}

}  // namespace capture

/// `RTLD_NEXT` and `RTLD_DEFAULT` mean something else for each caller, which the C library knows by the
/// return address. So the call that is passed on must be a jump, and this file is always built with
/// optimisation.
extern "C" [[gnu::visibility("default")]] void* dlsym(void* __handle, const char* __name) noexcept {
    if (__handle != RTLD_NEXT && !capture::is_in_hook && capture::find_row(__name) != nullptr)
        return capture::find_symbol(__handle, __name, __builtin_return_address(0));
    return capture::next_dlsym()(__handle, __name);
}
