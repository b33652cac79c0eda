#pragma once

#include "platform/native_context.hpp"
#include "platform/shared_library.hpp"
#include "platform/win32.hpp"

#include <GL/glcorearb.h>
#include <GL/wglext.h>

namespace mural::wgl {

inline constexpr const char* library_name = "opengl32.dll";

struct Functions {
    SharedLibrary library{library_name};
    MURAL_IMPORT(library, wglCreateContext);
    MURAL_IMPORT(library, wglDeleteContext);
    MURAL_IMPORT(library, wglGetCurrentContext);
    MURAL_IMPORT(library, wglGetCurrentDC);
    MURAL_IMPORT(library, wglGetProcAddress);
    MURAL_IMPORT(library, wglMakeCurrent);
    MURAL_IMPORT(library, wglShareLists);

    /// Any GL or WGL function. Past OpenGL 1.1 it is null unless a context is current.
    template <typename Function>
    Function find(const char* name) const {
        // Some drivers answer "none" with 1, 2, 3 or -1.
        const auto address = reinterpret_cast<std::intptr_t>(wglGetProcAddress(name));
        return address >= -1 && address <= 3 ? reinterpret_cast<Function>(library.address_of(name))
                                             : win32::as<Function>(address);
    }
};

const Functions& api();

/// What is or can be made current.
struct Binding {
    HGLRC context = nullptr;
    HDC draw = nullptr;
    HDC read = nullptr;
    /// Needed only if `read` is not `draw`. It cannot be looked up while no context is current.
    PFNWGLMAKECONTEXTCURRENTARBPROC make_current_apart = nullptr;

    static Binding current();
    [[nodiscard]] bool make_current() const;
};

struct ContextDeleter {
    void operator()(HGLRC context) const { api().wglDeleteContext(context); }
};
using OwnedContext = std::unique_ptr<std::remove_pointer_t<HGLRC>, ContextDeleter>;

/// A new legacy context that is current on `device` for a scope. Throws `no_driver`.
class ScratchContext {
public:
    explicit ScratchContext(HDC device);
    ~ScratchContext();
    ScratchContext(const ScratchContext&) = delete;
    ScratchContext& operator=(const ScratchContext&) = delete;

private:
    Binding previous_ = Binding::current();
    OwnedContext context_;
};

/// A window takes a pixel format only once. Throws `no_surface_format`.
void set_pixel_format(HDC device, int number);

struct NumberedFormat {
    int number = 0;
    SurfaceFormat format{};
};

/// WGL's extensions can be had only from a context, and that only from a window. This has both for a scope.
class Bootstrap {
public:
    /// Throws `no_driver`, also if the driver is too old for mural.
    Bootstrap();

    [[nodiscard]] HDC device() const { return window_.device(); }
    [[nodiscard]] bool has(std::string_view extension) const { return has_word(extensions_, extension); }
    /// Throws `no_driver` if the driver lacks `extension`.
    void require(std::string_view extension) const;

    /// Of a pixel format. 0 if the driver does not know `name`.
    [[nodiscard]] int attribute(int number, int name) const;
    /// The pixel formats that OpenGL can draw colour to, and for which the attribute `ability` is true.
    [[nodiscard]] std::vector<int> formats_with(int ability) const;
    /// Throws `no_surface_format`.
    [[nodiscard]] NumberedFormat choose_format(std::span<const int> numbers,
                                               const SurfaceRequest& request) const;

    /// For surfaces with the pixel format of `device`. Throws `no_driver`.
    [[nodiscard]] OwnedContext create_context(HDC device, const NativeRequest& request, HGLRC share) const;

private:
    win32::HiddenWindow window_;
    ScratchContext context_;
    std::string extensions_;
    PFNWGLGETPIXELFORMATATTRIBIVARBPROC get_attributes_ = nullptr;
};

}  // namespace mural::wgl
