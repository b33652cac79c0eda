#include "stage.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>

#include <vector>

namespace subject {
namespace {

Display* open_display() {
    Display* display = XOpenDisplay(nullptr);
    if (display == nullptr) throw Lacking("there is no X server");
    return display;
}

Window open_window(Display* display, VisualID visual, mural::Size size, const Options& options) {
    XVisualInfo wanted{};
    wanted.visualid = visual;
    int count = 0;
    const XVisualInfo* info = XGetVisualInfo(display, VisualIDMask, &wanted, &count);
    if (info == nullptr) throw Lacking("the X server has no visual for this driver");
    XSetWindowAttributes attributes{};
    attributes.colormap = XCreateColormap(display, DefaultRootWindow(display), info->visual, AllocNone);
    attributes.event_mask = ExposureMask;
    const Window window =
        XCreateWindow(display, DefaultRootWindow(display), 0, 0, size.width, size.height, 0, info->depth,
                      InputOutput, info->visual, CWColormap | CWEventMask | CWBorderPixel, &attributes);
    XStoreName(display, window, options.text("title", "subject").c_str());
    XMapWindow(display, window);
    XEvent event;
    XWindowEvent(display, window, ExposureMask, &event);
    return window;
}

class GlxSurface final : public Surface {
public:
    GlxSurface(const Options& options, mural::Size size) : is_double_(options.number("buffers", 2) == 2) {
        const std::array wanted{GLX_DOUBLEBUFFER,
                                is_double_ ? True : False,
                                GLX_RED_SIZE,
                                8,
                                GLX_DEPTH_SIZE,
                                24,
                                GLX_STENCIL_SIZE,
                                8,
                                GLX_SAMPLES,
                                options.number("samples"),
                                0};
        int count = 0;
        GLXFBConfig* configs = glXChooseFBConfig(display_, DefaultScreen(display_), wanted.data(), &count);
        if (count == 0) throw Lacking("GLX has no such pixel format");
        window_ =
            open_window(display_, glXGetVisualFromFBConfig(display_, configs[0])->visualid, size, options);
        glXMakeCurrent(display_, window_,
                       glXCreateNewContext(display_, configs[0], GLX_RGBA_TYPE, nullptr, True));
    }

    void show_frame() override { is_double_ ? glXSwapBuffers(display_, window_) : glFlush(); }
    void* look_up(const char* name) override {
        return reinterpret_cast<void*>(glXGetProcAddressARB(reinterpret_cast<const GLubyte*>(name)));
    }
    void wait_for_expose() override {
        XEvent event;
        XWindowEvent(display_, window_, ExposureMask, &event);
    }

private:
    bool is_double_;
    Display* display_ = open_display();
    Window window_ = 0;
};

class EglSurface final : public Surface {
public:
    EglSurface(const Options& options, mural::Size size, bool has_window) {
        Display* x_display = has_window ? open_display() : nullptr;
        for (EGLDisplay display : has_window ? std::vector{eglGetDisplay(x_display)} : devices()) {
            if (display_ == nullptr && eglInitialize(display, nullptr, nullptr) == EGL_TRUE)
                display_ = display;
        }
        const std::string profile = options.text("profile");
        const bool es = profile.starts_with("es");
        const std::array wanted{EGL_SURFACE_TYPE,
                                has_window ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
                                EGL_RENDERABLE_TYPE,
                                es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
                                EGL_RED_SIZE,
                                8,
                                EGL_DEPTH_SIZE,
                                24,
                                EGL_STENCIL_SIZE,
                                8,
                                EGL_SAMPLES,
                                options.number("samples"),
                                EGL_NONE};
        EGLConfig config = nullptr;
        EGLint count = 0;
        eglChooseConfig(display_, wanted.data(), &config, 1, &count);
        if (count == 0) throw Lacking("EGL has no such display or pixel format");

        if (has_window) {
            EGLint visual = 0;
            eglGetConfigAttrib(display_, config, EGL_NATIVE_VISUAL_ID, &visual);
            surface_ = eglCreateWindowSurface(display_, config, open_window(x_display, visual, size, options),
                                              nullptr);
        } else {
            surface_ = eglCreatePbufferSurface(
                display_, config,
                std::array{EGL_WIDTH, size.width, EGL_HEIGHT, size.height, EGL_NONE}.data());
        }
        const std::map<std::string, std::vector<EGLint>> profiles{
            {"", {EGL_NONE}},
            {"core", {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE}},
            {"es", {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE}}};
        eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
        EGLContext context = eglCreateContext(display_, config, nullptr, profiles.at(profile).data());
        if (context == nullptr || eglMakeCurrent(display_, surface_, surface_, context) == EGL_FALSE)
            throw Lacking("EGL has no such context");
    }

    void show_frame() override { eglSwapBuffers(display_, surface_); }
    void* look_up(const char* name) override { return reinterpret_cast<void*>(eglGetProcAddress(name)); }

private:
    /// GPUs come first.
    static std::vector<EGLDisplay> devices() {
        std::array<EGLDeviceEXT, 16> found{};
        EGLint count = 0;
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(
            found.size(), found.data(), &count);
        std::vector<EGLDisplay> displays(count);
        std::transform(found.begin(), found.begin() + count, displays.begin(), [](EGLDeviceEXT device) {
            return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        });
        return displays;
    }

    EGLDisplay display_ = nullptr;
    EGLSurface surface_ = nullptr;
};

}  // namespace

std::unique_ptr<Surface> open_surface(const Options& options, mural::Size size) {
    const std::string kind = options.text("surface", "pbuffer");
    if (kind == "glx") return std::make_unique<GlxSurface>(options, size);
    return std::make_unique<EglSurface>(options, size, kind == "egl");
}

}  // namespace subject
