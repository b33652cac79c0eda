// An opengl32.dll that behaves as Windows' own does when there is no graphics driver.

#define EXPORT extern "C" __declspec(dllexport)

namespace {

void* current = nullptr;

}  // namespace

// clang-format off
EXPORT int wglChoosePixelFormat(void* /*device*/, const void* /*wanted*/) { return 1; }
EXPORT int wglDescribePixelFormat(void* /*device*/, int /*number*/, unsigned /*bytes*/, void* /*out*/) { return 1; }
EXPORT int wglGetPixelFormat(void* /*device*/) { return 1; }
EXPORT void* wglCreateContext(void* device) { return device; }
EXPORT int wglDeleteContext(void* /*context*/) { return 1; }
EXPORT int wglShareLists(void* /*first*/, void* /*second*/) { return 1; }
EXPORT void* wglGetCurrentContext() { return current; }
EXPORT void* wglGetCurrentDC() { return current; }
EXPORT void* wglGetProcAddress(const char* /*name*/) { return nullptr; }
// clang-format on

EXPORT int wglMakeCurrent(void* /*device*/, void* context) {
    current = context;
    return 1;
}

EXPORT const char* glGetString(unsigned name) {
    constexpr unsigned version = 0x1F02;
    return name == version ? "1.1.0" : "GDI Generic";
}
