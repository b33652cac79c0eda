#include "platform/wgl_driver.hpp"

#include <array>

namespace mural::wgl {
namespace {

/// Gives `device` any format that reaches the installed driver.
HDC with_plain_format(HDC device) {
    // GDI hands these calls to whichever opengl32.dll is loaded, so mural's choice must be there first.
    api();
    PIXELFORMATDESCRIPTOR wanted{};
    wanted.nSize = sizeof wanted;
    wanted.nVersion = 1;
    wanted.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    wanted.iPixelType = PFD_TYPE_RGBA;
    wanted.cColorBits = 24;
    const int number = ChoosePixelFormat(device, &wanted);
    if (number == 0) fail(ErrorCode::no_driver, "this session has no pixel format for OpenGL");
    set_pixel_format(device, number);
    return device;
}

void refuse_old_driver() {
    const auto string = [](GLenum name) {
        return or_empty(reinterpret_cast<const char*>(api().find<PFNGLGETSTRINGPROC>("glGetString")(name)));
    };
    const std::string version = string(GL_VERSION);
    if (!version.starts_with("1.")) return;
    fail(ErrorCode::no_driver,
         "this session has only OpenGL {} ({}), as is usual over Remote Desktop and with no graphics driver. "
         "Install the GPU's driver, or put Mesa's opengl32.dll beside the program",
         version.substr(0, 3), string(GL_RENDERER));
}

}  // namespace

const Functions& api() {
    static const Functions functions;
    return functions;
}

Binding Binding::current() {
    Binding now{api().wglGetCurrentContext(), api().wglGetCurrentDC(), api().wglGetCurrentDC()};
    if (now.context == nullptr) return now;
    if (const auto read_device = api().find<PFNWGLGETCURRENTREADDCARBPROC>("wglGetCurrentReadDCARB")) {
        now.read = read_device();
        now.make_current_apart = api().find<PFNWGLMAKECONTEXTCURRENTARBPROC>("wglMakeContextCurrentARB");
    }
    return now;
}

bool Binding::make_current() const {
    const bool apart = make_current_apart != nullptr && read != nullptr && read != draw;
    return (apart ? make_current_apart(draw, read, context) : api().wglMakeCurrent(draw, context)) != 0;
}

ScratchContext::ScratchContext(HDC device) : context_(api().wglCreateContext(device)) {
    if (context_ && Binding{context_.get(), device}.make_current()) return;
    const std::string reason = win32::last_error();
    static_cast<void>(previous_.make_current());
    fail(ErrorCode::no_driver, "its driver gave no context: {}", reason);
}

ScratchContext::~ScratchContext() {
    static_cast<void>(previous_.make_current());
}

void set_pixel_format(HDC device, int number) {
    PIXELFORMATDESCRIPTOR description{};
    DescribePixelFormat(device, number, sizeof description, &description);
    if (GetPixelFormat(device) != number && !SetPixelFormat(device, number, &description)) {
        fail(ErrorCode::no_surface_format, "the window refused pixel format {}: {}", number,
             win32::last_error());
    }
}

Bootstrap::Bootstrap() : context_(with_plain_format(window_.device())) {
    refuse_old_driver();
    if (const auto list = api().find<PFNWGLGETEXTENSIONSSTRINGARBPROC>("wglGetExtensionsStringARB")) {
        extensions_ = or_empty(list(device()));
    }
    require("WGL_ARB_pixel_format");
    get_attributes_ = api().find<PFNWGLGETPIXELFORMATATTRIBIVARBPROC>("wglGetPixelFormatAttribivARB");
}

void Bootstrap::require(std::string_view extension) const {
    if (!has(extension)) fail(ErrorCode::no_driver, "its driver lacks {}", extension);
}

int Bootstrap::attribute(int number, int name) const {
    int value = 0;
    return get_attributes_(device(), number, 0, 1, &name, &value) ? value : 0;
}

std::vector<int> Bootstrap::formats_with(int ability) const {
    std::vector<int> numbers;
    for (int number = 1, last = attribute(1, WGL_NUMBER_PIXEL_FORMATS_ARB); number <= last; ++number) {
        const auto get = [&](int name) { return attribute(number, name); };
        // A format without acceleration leads to Windows' own OpenGL 1.1.
        if (get(ability) != 0 && get(WGL_SUPPORT_OPENGL_ARB) != 0 &&
            get(WGL_PIXEL_TYPE_ARB) == WGL_TYPE_RGBA_ARB &&
            get(WGL_ACCELERATION_ARB) != WGL_NO_ACCELERATION_ARB) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

NumberedFormat Bootstrap::choose_format(std::span<const int> numbers, const SurfaceRequest& request) const {
    std::vector<SurfaceFormat> formats;
    for (const int number : numbers) {
        const auto get = [&](int name) { return attribute(number, name); };
        formats.push_back({std::min({get(WGL_RED_BITS_ARB), get(WGL_GREEN_BITS_ARB), get(WGL_BLUE_BITS_ARB)}),
                           get(WGL_ALPHA_BITS_ARB), get(WGL_DEPTH_BITS_ARB), get(WGL_STENCIL_BITS_ARB),
                           get(WGL_SAMPLES_ARB), get(WGL_DOUBLE_BUFFER_ARB) != 0});
    }
    const std::size_t best = require_surface_format(formats, request);
    return {numbers[best], formats[best]};
}

OwnedContext Bootstrap::create_context(HDC device, const NativeRequest& request, HGLRC share) const {
    OwnedContext context;
    if (request.api == Api::compatibility && request.version <= 21) {
        context.reset(api().wglCreateContext(device));
        if (context && share != nullptr && !api().wglShareLists(share, context.get())) context.reset();
    } else if (has(request.api == Api::es ? "WGL_EXT_create_context_es2_profile"
                                          : "WGL_ARB_create_context_profile")) {
        const int profile = request.api == Api::es     ? WGL_CONTEXT_ES2_PROFILE_BIT_EXT
                            : request.api == Api::core ? WGL_CONTEXT_CORE_PROFILE_BIT_ARB
                                                       : WGL_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB;
        const std::array<int, 7> attributes{WGL_CONTEXT_MAJOR_VERSION_ARB,
                                            request.version / 10,
                                            WGL_CONTEXT_MINOR_VERSION_ARB,
                                            request.version % 10,
                                            WGL_CONTEXT_PROFILE_MASK_ARB,
                                            profile,
                                            0};
        context.reset(api().find<PFNWGLCREATECONTEXTATTRIBSARBPROC>("wglCreateContextAttribsARB")(
            device, share, attributes.data()));
    }
    if (!context) {
        fail(ErrorCode::no_driver, "its driver has no {} {}.{}{}", name_of(request.api), request.version / 10,
             request.version % 10,
             share != nullptr ? ", or cannot share with a context that is in use on another thread" : "");
    }
    return context;
}

}  // namespace mural::wgl
