#include "platform/glx.hpp"

#include "platform/shared_library.hpp"
#include "platform/x11.hpp"

#include <GL/glx.h>

#include <algorithm>
#include <optional>

namespace mural::glx {
namespace {

// A program that links GLVND's libGLX alone shares its state with this one.
constexpr const char* library_name = "libGL.so.1";

struct Functions {
    SharedLibrary library{library_name};
    MURAL_IMPORT(library, glXChooseFBConfig);
    MURAL_IMPORT(library, glXCreateNewContext);
    MURAL_IMPORT(library, glXCreatePbuffer);
    MURAL_IMPORT(library, glXDestroyContext);
    MURAL_IMPORT(library, glXDestroyPbuffer);
    MURAL_IMPORT(library, glXGetCurrentContext);
    MURAL_IMPORT(library, glXGetCurrentDisplay);
    MURAL_IMPORT(library, glXGetCurrentDrawable);
    MURAL_IMPORT(library, glXGetCurrentReadDrawable);
    MURAL_IMPORT(library, glXGetFBConfigAttrib);
    MURAL_IMPORT(library, glXGetProcAddressARB);
    MURAL_IMPORT(library, glXGetVisualFromFBConfig);
    MURAL_IMPORT(library, glXMakeContextCurrent);
    MURAL_IMPORT(library, glXQueryDrawable);
    MURAL_IMPORT(library, glXQueryExtensionsString);
    MURAL_IMPORT(library, glXSwapBuffers);

    template <typename Function>
    Function extension(const char* name) const {
        return reinterpret_cast<Function>(glXGetProcAddressARB(reinterpret_cast<const GLubyte*>(name)));
    }
};

const Functions& api() {
    static const Functions functions;
    return functions;
}

/// What is or can be made current.
struct Binding {
    std::shared_ptr<Display> display;
    bool hosts_display = false;
    GLXContext context = nullptr;
    GLXDrawable draw = None;
    GLXDrawable read = None;
};

class GlxContext final : public WindowContext {
public:
    GlxContext(Binding binding, bool owned) : binding_(std::move(binding)), owned_(owned) {}

    ~GlxContext() override {
        if (!owned_) return;
        release();
        const auto trap = trap_errors();
        if (pbuffer_ != None) api().glXDestroyPbuffer(display(), pbuffer_);
        if (binding_.context != nullptr) api().glXDestroyContext(display(), binding_.context);
    }

    /// On the display of `neighbour`, sharing with its context if it has one.
    static std::unique_ptr<NativeContext> create(const Binding& neighbour, const NativeRequest& request) {
        auto context =
            std::make_unique<GlxContext>(Binding{neighbour.display, neighbour.hosts_display}, true);
        const auto trap = context->trap_errors();
        context->choose_config(request, GLX_PBUFFER_BIT, [](GLXFBConfig) { return true; });
        context->create_context(request, neighbour.context);
        context->create_surface(request.surface);
        return context;
    }

    /// Contexts that share must be on one connection. The window may be on another.
    static std::unique_ptr<WindowContext> create_for_window(const NativeRequest& request,
                                                            const NativeContext* share, VisualID visual,
                                                            int depth) {
        const auto* neighbour = dynamic_cast<const GlxContext*>(share);
        if (share != nullptr && (neighbour == nullptr || neighbour->binding_.hosts_display)) {
            fail(ErrorCode::unsupported,
                 "a view can share only with another view, or with a headless context on GLX");
        }
        auto context = std::make_unique<GlxContext>(
            Binding{neighbour != nullptr ? neighbour->binding_.display : x11::open_display()}, true);
        x11::give_lost_windows_no_size(context->display());
        context->choose_config(request, GLX_WINDOW_BIT, [&](GLXFBConfig config) {
            const std::unique_ptr<XVisualInfo, void (*)(void*)> info(
                api().glXGetVisualFromFBConfig(context->display(), config), x11::free);
            return info && (visual != 0 ? info->visualid == visual : info->depth == depth);
        });
        context->create_context(request, neighbour != nullptr ? neighbour->binding_.context : nullptr);
        return context;
    }

    [[nodiscard]] VisualID visual() const override { return attribute(config_, GLX_VISUAL_ID); }
    void set_window(Window window) override { binding_.draw = binding_.read = window; }

    void set_vsync(bool on) override {
        if (binding_.draw == None) return;
        if (has("GLX_EXT_swap_control")) {
            api().extension<PFNGLXSWAPINTERVALEXTPROC>("glXSwapIntervalEXT")(display(), binding_.draw,
                                                                             on ? 1 : 0);
        } else if (has("GLX_MESA_swap_control")) {
            api().extension<PFNGLXSWAPINTERVALMESAPROC>("glXSwapIntervalMESA")(on ? 1 : 0);
        }
    }
    void swap_buffers() override {
        if (binding_.draw != None) api().glXSwapBuffers(display(), binding_.draw);
    }

    [[nodiscard]] Backend backend() const override { return Backend::glx; }
    [[nodiscard]] SurfaceFormat format() const override {
        return owned_ ? format_of(config_) : SurfaceFormat{};
    }
    [[nodiscard]] Size current_surface_size() const override {
        const auto side = [this](int name) {
            unsigned value = 0;
            api().glXQueryDrawable(display(), api().glXGetCurrentDrawable(), name, &value);
            return static_cast<int>(value);
        };
        if (api().glXGetCurrentDrawable() == None) return {};
        return {side(GLX_WIDTH), side(GLX_HEIGHT)};
    }
    [[nodiscard]] void* proc_address(const char* name) const override { return api().extension<void*>(name); }

    [[nodiscard]] bool is_current() const override {
        return binding_.context != nullptr && api().glXGetCurrentContext() == binding_.context;
    }
    bool make_current() override {
        const auto trap = trap_errors();
        return api().glXMakeContextCurrent(display(), binding_.draw, binding_.read, binding_.context) == True;
    }
    void release() override {
        if (is_current()) api().glXMakeContextCurrent(display(), None, None, nullptr);
    }

    [[nodiscard]] std::unique_ptr<NativeContext> create_shared(const NativeRequest& request) const override {
        return create(binding_, request);
    }

private:
    [[nodiscard]] Display* display() const { return binding_.display.get(); }

    /// Errors on mural's own connections are always dropped.
    [[nodiscard]] std::optional<x11::ErrorTrap> trap_errors() const {
        if (!binding_.hosts_display) return std::nullopt;
        return std::optional<x11::ErrorTrap>(std::in_place, display());
    }

    [[nodiscard]] int attribute(GLXFBConfig config, int name) const {
        int value = 0;
        api().glXGetFBConfigAttrib(display(), config, name, &value);
        return value;
    }

    [[nodiscard]] SurfaceFormat format_of(GLXFBConfig config) const {
        const auto get = [&](int name) { return attribute(config, name); };
        return {std::min({get(GLX_RED_SIZE), get(GLX_GREEN_SIZE), get(GLX_BLUE_SIZE)}),
                get(GLX_ALPHA_SIZE),
                get(GLX_DEPTH_SIZE),
                get(GLX_STENCIL_SIZE),
                get(GLX_SAMPLES),
                get(GLX_DOUBLEBUFFER) == True};
    }

    [[nodiscard]] bool has(std::string_view extension) const {
        return has_word(or_empty(api().glXQueryExtensionsString(display(), DefaultScreen(display()))),
                        extension);
    }

    void choose_config(const NativeRequest& request, int drawable,
                       const std::function<bool(GLXFBConfig)>& suits) {
        // With Mesa, a single-buffered pbuffer ends the process at the first glFinish.
        const std::array<int, 7> wanted{
            GLX_DRAWABLE_TYPE, drawable, GLX_RENDER_TYPE, GLX_RGBA_BIT, GLX_DOUBLEBUFFER, True, None};
        int count = 0;
        GLXFBConfig* list =
            api().glXChooseFBConfig(display(), DefaultScreen(display()), wanted.data(), &count);
        if (list == nullptr)
            fail(ErrorCode::no_driver, "the X server or its driver has no GLX {}",
                 drawable == GLX_PBUFFER_BIT ? "pbuffers" : "windows");
        std::vector<GLXFBConfig> configs;
        std::copy_if(list, list + count, std::back_inserter(configs), suits);
        x11::free(list);

        std::vector<SurfaceFormat> formats(configs.size());
        std::ranges::transform(configs, formats.begin(), [&](GLXFBConfig c) { return format_of(c); });
        config_ = configs[require_surface_format(formats, request.format)];
    }

    void create_context(const NativeRequest& request, GLXContext share) {
        if (request.api == Api::compatibility && request.version <= 21) {
            binding_.context = api().glXCreateNewContext(display(), config_, GLX_RGBA_TYPE, share, True);
        } else if (has("GLX_ARB_create_context_profile")) {
            const int profile = request.api == Api::es     ? GLX_CONTEXT_ES2_PROFILE_BIT_EXT
                                : request.api == Api::core ? GLX_CONTEXT_CORE_PROFILE_BIT_ARB
                                                           : GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB;
            const std::array<int, 7> attributes{GLX_CONTEXT_MAJOR_VERSION_ARB,
                                                request.version / 10,
                                                GLX_CONTEXT_MINOR_VERSION_ARB,
                                                request.version % 10,
                                                GLX_CONTEXT_PROFILE_MASK_ARB,
                                                profile,
                                                None};
            binding_.context = api().extension<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
                "glXCreateContextAttribsARB")(display(), config_, share, True, attributes.data());
        }
        if (binding_.context == nullptr) {
            fail(ErrorCode::no_driver, "its driver has no {} {}.{}", name_of(request.api),
                 request.version / 10, request.version % 10);
        }
    }

    void create_surface(Size size) {
        const Size largest{attribute(config_, GLX_MAX_PBUFFER_WIDTH),
                           attribute(config_, GLX_MAX_PBUFFER_HEIGHT)};
        if (!largest.empty() && !Rect::of(largest).contains(Rect::of(size))) {
            fail(ErrorCode::too_large, "a pbuffer of {} is past the driver's limit of {}", size, largest);
        }
        const std::array<int, 7> attributes{GLX_PBUFFER_WIDTH,
                                            size.width,
                                            GLX_PBUFFER_HEIGHT,
                                            size.height,
                                            GLX_PRESERVED_CONTENTS,
                                            True,
                                            None};
        binding_.draw = binding_.read = pbuffer_ =
            api().glXCreatePbuffer(display(), config_, attributes.data());
        if (binding_.draw == None) fail(ErrorCode::no_driver, "its driver gave no pbuffer of {}", size);
    }

    Binding binding_;
    bool owned_;
    GLXFBConfig config_ = nullptr;
    GLXPbuffer pbuffer_ = None;
};

}  // namespace

std::unique_ptr<NativeContext> open(const NativeRequest& request) {
    return GlxContext::create({x11::open_display()}, request);
}

std::unique_ptr<WindowContext> open_for_window(const NativeRequest& request, const NativeContext* share,
                                               VisualID visual, int depth) {
    return GlxContext::create_for_window(request, share, visual, depth);
}

std::unique_ptr<NativeContext> current() {
    if (!SharedLibrary::is_loaded(library_name) && !SharedLibrary::is_loaded("libGLX.so.0")) return nullptr;
    if (api().glXGetCurrentContext() == nullptr) return nullptr;
    const std::shared_ptr<Display> borrowed(api().glXGetCurrentDisplay(), [](Display*) {});
    return std::make_unique<GlxContext>(
        Binding{borrowed, true, api().glXGetCurrentContext(), api().glXGetCurrentDrawable(),
                api().glXGetCurrentReadDrawable()},
        false);
}

}  // namespace mural::glx
