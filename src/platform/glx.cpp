#include "platform/glx.hpp"

#include "platform/shared_library.hpp"
#include "platform/x11.hpp"

#include <GL/glx.h>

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
    MURAL_IMPORT(library, glXMakeContextCurrent);
    MURAL_IMPORT(library, glXQueryDrawable);
    MURAL_IMPORT(library, glXQueryExtensionsString);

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

class GlxContext final : public NativeContext {
public:
    GlxContext(Binding binding, bool owned) : binding_(std::move(binding)), owned_(owned) {}

    ~GlxContext() override {
        if (!owned_) return;
        release();
        const auto trap = trap_errors();
        if (binding_.draw != None) api().glXDestroyPbuffer(display(), binding_.draw);
        if (binding_.context != nullptr) api().glXDestroyContext(display(), binding_.context);
    }

    /// On the display of `neighbour`, sharing with its context if it has one.
    static std::unique_ptr<NativeContext> create(const Binding& neighbour, const NativeRequest& request) {
        auto context =
            std::make_unique<GlxContext>(Binding{neighbour.display, neighbour.hosts_display}, true);
        const auto trap = context->trap_errors();
        context->choose_config(request);
        context->create_context(request, neighbour.context);
        context->create_surface(request.surface);
        return context;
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

    void choose_config(const NativeRequest& request) {
        // With Mesa, a single-buffered pbuffer ends the process at the first glFinish.
        const std::array<int, 7> wanted{
            GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RENDER_TYPE, GLX_RGBA_BIT, GLX_DOUBLEBUFFER, True, None};
        int count = 0;
        GLXFBConfig* list =
            api().glXChooseFBConfig(display(), DefaultScreen(display()), wanted.data(), &count);
        if (list == nullptr) fail(ErrorCode::no_driver, "the X server or its driver has no GLX pbuffers");
        const std::vector<GLXFBConfig> configs(list, list + count);
        x11::free(list);

        std::vector<SurfaceFormat> formats(configs.size());
        std::transform(configs.begin(), configs.end(), formats.begin(),
                       [&](GLXFBConfig c) { return format_of(c); });
        config_ = configs[require_surface_format(formats, request.format)];
    }

    void create_context(const NativeRequest& request, GLXContext share) {
        const std::string extensions =
            or_empty(api().glXQueryExtensionsString(display(), DefaultScreen(display())));
        if (request.api == Api::compatibility && request.version <= 21) {
            binding_.context = api().glXCreateNewContext(display(), config_, GLX_RGBA_TYPE, share, True);
        } else if (has_word(extensions, "GLX_ARB_create_context_profile")) {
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
        binding_.draw = binding_.read = api().glXCreatePbuffer(display(), config_, attributes.data());
        if (binding_.draw == None) fail(ErrorCode::no_driver, "its driver gave no pbuffer of {}", size);
    }

    Binding binding_;
    bool owned_;
    GLXFBConfig config_ = nullptr;
};

}  // namespace

std::unique_ptr<NativeContext> open(const NativeRequest& request) {
    return GlxContext::create({x11::open_display()}, request);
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
