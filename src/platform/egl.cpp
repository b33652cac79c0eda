#include "platform/egl.hpp"

#include "platform/devices.hpp"
#include "platform/shared_library.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <cstdlib>

namespace mural::egl {
namespace {

constexpr const char* library_name = "libEGL.so.1";

struct Functions {
    SharedLibrary library{library_name};
    MURAL_IMPORT(library, eglBindAPI);
    MURAL_IMPORT(library, eglBindTexImage);
    MURAL_IMPORT(library, eglChooseConfig);
    MURAL_IMPORT(library, eglCreateContext);
    MURAL_IMPORT(library, eglCreatePbufferSurface);
    MURAL_IMPORT(library, eglDestroyContext);
    MURAL_IMPORT(library, eglDestroySurface);
    MURAL_IMPORT(library, eglGetConfigAttrib);
    MURAL_IMPORT(library, eglGetCurrentContext);
    MURAL_IMPORT(library, eglGetCurrentDisplay);
    MURAL_IMPORT(library, eglGetCurrentSurface);
    MURAL_IMPORT(library, eglGetDisplay);
    MURAL_IMPORT(library, eglGetError);
    MURAL_IMPORT(library, eglGetProcAddress);
    MURAL_IMPORT(library, eglInitialize);
    MURAL_IMPORT(library, eglMakeCurrent);
    MURAL_IMPORT(library, eglQueryAPI);
    MURAL_IMPORT(library, eglQueryString);
    MURAL_IMPORT(library, eglQuerySurface);
    MURAL_IMPORT(library, eglReleaseTexImage);

    [[nodiscard]] bool has(std::string_view client_extension) const {
        return has_word(or_empty(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS)), client_extension);
    }
    template <typename Function>
    Function extension(const char* name) const {
        return reinterpret_cast<Function>(eglGetProcAddress(name));
    }
};

const Functions& api() {
    static const Functions functions;
    return functions;
}

std::string last_error() {
    switch (const EGLint code = api().eglGetError()) {
        case EGL_NOT_INITIALIZED: return "EGL_NOT_INITIALIZED";
        case EGL_BAD_ACCESS: return "EGL_BAD_ACCESS";
        case EGL_BAD_ALLOC: return "EGL_BAD_ALLOC";
        case EGL_BAD_ATTRIBUTE: return "EGL_BAD_ATTRIBUTE";
        case EGL_BAD_CONFIG: return "EGL_BAD_CONFIG";
        case EGL_BAD_MATCH: return "EGL_BAD_MATCH";
        case EGL_BAD_PARAMETER: return "EGL_BAD_PARAMETER";
        default: return fmt::format("EGL error {:#x}", code);
    }
}

/// What is or can be made current.
struct Binding {
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLContext context = EGL_NO_CONTEXT;
    EGLSurface draw = EGL_NO_SURFACE;
    EGLSurface read = EGL_NO_SURFACE;
};

class EglContext final : public NativeContext {
public:
    EglContext(Binding binding, bool owned) : binding_(binding), owned_(owned) {}

    /// The display is never terminated: other code in the process gets the same one for the same device.
    ~EglContext() override {
        if (!owned_) return;
        release();
        if (binding_.draw != EGL_NO_SURFACE) api().eglDestroySurface(binding_.display, binding_.draw);
        if (binding_.context != EGL_NO_CONTEXT) api().eglDestroyContext(binding_.display, binding_.context);
    }

    static std::unique_ptr<NativeContext> create(EGLDisplay display, const NativeRequest& request,
                                                 EGLContext share = EGL_NO_CONTEXT) {
        if (display == EGL_NO_DISPLAY || api().eglInitialize(display, nullptr, nullptr) == EGL_FALSE) {
            fail(ErrorCode::no_driver, "no driver opened its display ({})", last_error());
        }
        auto context = std::make_unique<EglContext>(Binding{display}, true);
        context->choose_config(request);
        context->create_context(request, share);
        context->create_surface(request);
        return context;
    }

    [[nodiscard]] Backend backend() const override { return Backend::egl; }
    [[nodiscard]] SurfaceFormat format() const override {
        return owned_ ? format_of(config_) : SurfaceFormat{};
    }
    [[nodiscard]] Size current_surface_size() const override {
        Size size;
        EGLSurface surface = api().eglGetCurrentSurface(EGL_DRAW);
        api().eglQuerySurface(binding_.display, surface, EGL_WIDTH, &size.width);
        api().eglQuerySurface(binding_.display, surface, EGL_HEIGHT, &size.height);
        return size;
    }
    [[nodiscard]] void* proc_address(const char* name) const override { return api().extension<void*>(name); }

    [[nodiscard]] bool is_current() const override {
        return binding_.context != EGL_NO_CONTEXT && api().eglGetCurrentContext() == binding_.context;
    }
    bool make_current() override {
        return api().eglMakeCurrent(binding_.display, binding_.draw, binding_.read, binding_.context) ==
               EGL_TRUE;
    }
    void release() override {
        if (is_current())
            api().eglMakeCurrent(binding_.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }

    [[nodiscard]] std::unique_ptr<NativeContext> create_shared(const NativeRequest& request) const override {
        return create(binding_.display, request, binding_.context);
    }

    bool bind_surface_as_texture() override {
        return bindable_ &&
               api().eglBindTexImage(binding_.display, binding_.draw, EGL_BACK_BUFFER) == EGL_TRUE;
    }
    void release_surface_from_texture() override {
        api().eglReleaseTexImage(binding_.display, binding_.draw, EGL_BACK_BUFFER);
    }

private:
    [[nodiscard]] int attribute(EGLConfig config, EGLint name) const {
        EGLint value = 0;
        api().eglGetConfigAttrib(binding_.display, config, name, &value);
        return value;
    }

    [[nodiscard]] SurfaceFormat format_of(EGLConfig config) const {
        const auto get = [&](EGLint name) { return attribute(config, name); };
        return {std::min({get(EGL_RED_SIZE), get(EGL_GREEN_SIZE), get(EGL_BLUE_SIZE)}), get(EGL_ALPHA_SIZE),
                get(EGL_DEPTH_SIZE), get(EGL_STENCIL_SIZE), get(EGL_SAMPLES)};
    }

    void choose_config(const NativeRequest& request) {
        const EGLint renderable = request.api == Api::es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT;
        const std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, renderable,
                                           EGL_NONE};
        EGLint count = 0;
        api().eglChooseConfig(binding_.display, wanted.data(), nullptr, 0, &count);
        std::vector<EGLConfig> configs(count);
        api().eglChooseConfig(binding_.display, wanted.data(), configs.data(), count, &count);
        if (configs.empty()) fail(ErrorCode::no_driver, "it has no pbuffers for {}", name_of(request.api));

        std::vector<SurfaceFormat> formats(configs.size());
        std::ranges::transform(configs, formats.begin(), [&](EGLConfig c) { return format_of(c); });
        config_ = configs[require_surface_format(formats, request.format)];
    }

    void create_context(const NativeRequest& request, EGLContext share) {
        std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION, request.version / 10,
                                       EGL_CONTEXT_MINOR_VERSION, request.version % 10};
        if (request.api != Api::es && request.version >= 32) {
            attributes.push_back(EGL_CONTEXT_OPENGL_PROFILE_MASK);
            attributes.push_back(request.api == Api::core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                          : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
        }
        attributes.push_back(EGL_NONE);

        const EGLenum hosts_api = api().eglQueryAPI();
        api().eglBindAPI(request.api == Api::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
        binding_.context = api().eglCreateContext(binding_.display, config_, share, attributes.data());
        const std::string error = last_error();
        if (hosts_api != EGL_NONE) api().eglBindAPI(hosts_api);
        if (binding_.context == EGL_NO_CONTEXT) {
            fail(ErrorCode::no_driver, "its driver has no {} {}.{} ({})", name_of(request.api),
                 request.version / 10, request.version % 10, error);
        }
    }

    void create_surface(const NativeRequest& request) {
        const Size largest{attribute(config_, EGL_MAX_PBUFFER_WIDTH),
                           attribute(config_, EGL_MAX_PBUFFER_HEIGHT)};
        if (!largest.empty() && !Rect::of(largest).contains(Rect::of(request.surface))) {
            fail(ErrorCode::too_large, "a pbuffer of {} is past the driver's limit of {}", request.surface,
                 largest);
        }
        bindable_ = request.bindable && attribute(config_, EGL_BIND_TO_TEXTURE_RGBA) == EGL_TRUE;
        std::vector<EGLint> attributes{EGL_WIDTH, request.surface.width, EGL_HEIGHT, request.surface.height};
        if (bindable_) {
            attributes.insert(attributes.end(),
                              {EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGBA, EGL_TEXTURE_TARGET, EGL_TEXTURE_2D});
        }
        attributes.push_back(EGL_NONE);
        binding_.draw = binding_.read =
            api().eglCreatePbufferSurface(binding_.display, config_, attributes.data());
        if (binding_.draw == EGL_NO_SURFACE) {
            fail(ErrorCode::no_driver, "its driver gave no pbuffer of {} ({})", request.surface,
                 last_error());
        }
    }

    Binding binding_;
    bool owned_;
    EGLConfig config_ = nullptr;
    bool bindable_ = false;
};

std::vector<EGLDeviceEXT> device_handles() {
    if (!api().has("EGL_EXT_device_enumeration") && !api().has("EGL_EXT_device_base")) return {};
    const auto query = api().extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    EGLint count = 0;
    query(0, nullptr, &count);
    std::vector<EGLDeviceEXT> handles(count);
    if (count > 0) query(count, handles.data(), &count);
    handles.resize(count);
    return handles;
}

Device describe(EGLDeviceEXT handle, int index) {
    const auto query = api().extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    const std::string extensions = or_empty(query(handle, EGL_EXTENSIONS));
    const auto text_if = [&](std::string_view extension, EGLint name) {
        return has_word(extensions, extension) ? or_empty(query(handle, name)) : "";
    };
    Device device{.index = index,
                  .name = text_if("EGL_EXT_device_query_name", EGL_RENDERER_EXT),
                  .drm_node = text_if("EGL_EXT_device_drm", EGL_DRM_DEVICE_FILE_EXT),
                  .render_node = text_if("EGL_EXT_device_drm_render_node", EGL_DRM_RENDER_NODE_FILE_EXT),
                  .hardware = !has_word(extensions, "EGL_MESA_device_software")};

    if (has_word(extensions, "EGL_EXT_device_persistent_id")) {
        const auto binary = api().extension<PFNEGLQUERYDEVICEBINARYEXTPROC>("eglQueryDeviceBinaryEXT");
        Uuid uuid{};
        EGLint size = 0;
        if (binary(handle, EGL_DEVICE_UUID_EXT, uuid.size(), uuid.data(), &size) == EGL_TRUE) {
            device.uuid = uuid_text(uuid);
        }
    }
    if (has_word(extensions, "EGL_NV_device_cuda")) {
        // The driver asks CUDA, so the ordinal counts only the GPUs that CUDA_VISIBLE_DEVICES shows.
        const auto attribute = api().extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
        EGLAttrib ordinal = -1;
        if (attribute(handle, EGL_CUDA_DEVICE_NV, &ordinal) == EGL_TRUE && ordinal >= 0) {
            device.cuda_ordinal = static_cast<int>(ordinal);
        }
        device.hidden = !device.cuda_ordinal && std::getenv("CUDA_VISIBLE_DEVICES") != nullptr;
    }
    return device;
}

EGLDisplay platform_display(std::string_view extension, EGLenum platform, void* native) {
    if (!api().has(extension)) fail(ErrorCode::no_driver, "no installed EGL driver has {}", extension);
    return api().extension<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(platform, native,
                                                                                        nullptr);
}

}  // namespace

std::vector<Device> devices() {
    std::vector<Device> found;
    try {
        for (EGLDeviceEXT handle : device_handles())
            found.push_back(describe(handle, static_cast<int>(found.size())));
    } catch (const Error&) {
        // The library is missing. Each attempt to open a context says so.
    }
    return found;
}

std::unique_ptr<NativeContext> open_device(int index, const NativeRequest& request) {
    return EglContext::create(
        platform_display("EGL_EXT_platform_device", EGL_PLATFORM_DEVICE_EXT, device_handles().at(index)),
        request);
}

std::unique_ptr<NativeContext> open_surfaceless(const NativeRequest& request) {
    return EglContext::create(
        platform_display("EGL_MESA_platform_surfaceless", EGL_PLATFORM_SURFACELESS_MESA, nullptr), request);
}

std::unique_ptr<NativeContext> open_default_display(const NativeRequest& request) {
    return EglContext::create(api().eglGetDisplay(EGL_DEFAULT_DISPLAY), request);
}

std::unique_ptr<NativeContext> current() {
    if (!SharedLibrary::is_loaded(library_name) || api().eglGetCurrentContext() == EGL_NO_CONTEXT)
        return nullptr;
    const Binding binding{api().eglGetCurrentDisplay(), api().eglGetCurrentContext(),
                          api().eglGetCurrentSurface(EGL_DRAW), api().eglGetCurrentSurface(EGL_READ)};
    return std::make_unique<EglContext>(binding, false);
}

}  // namespace mural::egl
