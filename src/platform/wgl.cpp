#include "platform/wgl.hpp"

#include "platform/wgl_driver.hpp"

#include <array>
#include <optional>

namespace mural::wgl {
namespace {

/// The size that the current context gives for `name`, which ends in a width and a height.
template <std::size_t count>
Size gl_size(GLenum name) {
    std::array<GLint, count> values{};
    api().find<PFNGLGETINTEGERVPROC>("glGetIntegerv")(name, values.data());
    return {values[count - 2], values[count - 1]};
}

class Pbuffer {
public:
    Pbuffer(const Bootstrap& driver, const NativeRequest& request) {
        driver.require("WGL_ARB_pbuffer");
        const NumberedFormat chosen = choose_format(driver, request);
        format_ = chosen.format;
        check_size(driver, chosen.number, request.surface);

        std::vector<int> attributes;
        if (request.bindable && is_bindable(driver, chosen.number)) {
            attributes = {WGL_TEXTURE_FORMAT_ARB, WGL_TEXTURE_RGBA_ARB, WGL_TEXTURE_TARGET_ARB,
                          WGL_TEXTURE_2D_ARB};
            if (request.mipmaps) attributes.insert(attributes.end(), {WGL_MIPMAP_TEXTURE_ARB, TRUE});
            bind_ = api().find<PFNWGLBINDTEXIMAGEARBPROC>("wglBindTexImageARB");
            unbind_ = api().find<PFNWGLRELEASETEXIMAGEARBPROC>("wglReleaseTexImageARB");
        }
        attributes.push_back(0);
        handle_ = api().find<PFNWGLCREATEPBUFFERARBPROC>("wglCreatePbufferARB")(
            driver.device(), chosen.number, request.surface.width, request.surface.height, attributes.data());
        if (handle_ == nullptr)
            fail(ErrorCode::no_driver, "its driver gave no pbuffer of {}", request.surface);
        device_ = api().find<PFNWGLGETPBUFFERDCARBPROC>("wglGetPbufferDCARB")(handle_);
    }
    ~Pbuffer() {
        release_from_texture();
        release_device_(handle_, device_);
        destroy_(handle_);
    }
    Pbuffer(const Pbuffer&) = delete;
    Pbuffer& operator=(const Pbuffer&) = delete;

    [[nodiscard]] HDC device() const { return device_; }
    [[nodiscard]] SurfaceFormat format() const { return format_; }

    bool bind_as_texture() {
        is_bound_ = bind_ != nullptr && bind_(handle_, drawn_buffer());
        return is_bound_;
    }
    void release_from_texture() {
        if (std::exchange(is_bound_, false)) unbind_(handle_, drawn_buffer());
    }

private:
    static bool is_bindable(const Bootstrap& driver, int number) {
        return driver.has("WGL_ARB_render_texture") &&
               driver.attribute(number, WGL_BIND_TO_TEXTURE_RGBA_ARB) != 0;
    }

    static NumberedFormat choose_format(const Bootstrap& driver, const NativeRequest& request) {
        std::vector<int> numbers = driver.formats_with(WGL_DRAW_TO_PBUFFER_ARB);
        const auto narrow_if_possible = [&](auto wanted) {
            if (std::any_of(numbers.begin(), numbers.end(), wanted))
                std::erase_if(numbers, std::not_fn(wanted));
        };
        // Under Wine, a single-buffered pbuffer ends the process as it does on Mesa's GLX.
        narrow_if_possible([&](int number) { return driver.attribute(number, WGL_DOUBLE_BUFFER_ARB) != 0; });
        if (request.bindable) narrow_if_possible([&](int number) { return is_bindable(driver, number); });
        return driver.choose_format(numbers, request.format);
    }

    static void check_size(const Bootstrap& driver, int number, Size size) {
        Size largest{driver.attribute(number, WGL_MAX_PBUFFER_WIDTH_ARB),
                     driver.attribute(number, WGL_MAX_PBUFFER_HEIGHT_ARB)};
        if (largest.empty()) largest = gl_size<2>(GL_MAX_VIEWPORT_DIMS);  // Wine states no limit.
        check_pbuffer_size(size, largest);
    }

    [[nodiscard]] int drawn_buffer() const {
        return format_.double_buffered ? WGL_BACK_LEFT_ARB : WGL_FRONT_LEFT_ARB;
    }

    // No context need be current when these are called, so they cannot be looked up then.
    PFNWGLRELEASEPBUFFERDCARBPROC release_device_ =
        api().find<PFNWGLRELEASEPBUFFERDCARBPROC>("wglReleasePbufferDCARB");
    PFNWGLDESTROYPBUFFERARBPROC destroy_ = api().find<PFNWGLDESTROYPBUFFERARBPROC>("wglDestroyPbufferARB");
    PFNWGLBINDTEXIMAGEARBPROC bind_ = nullptr;
    PFNWGLRELEASETEXIMAGEARBPROC unbind_ = nullptr;

    SurfaceFormat format_;
    HPBUFFERARB handle_ = nullptr;
    HDC device_ = nullptr;
    bool is_bound_ = false;
};

/// The host's context, or one of mural's with a pbuffer or a window.
class WglContext final : public WindowContext {
public:
    explicit WglContext(const Binding& hosts) : binding_(hosts) {}

    WglContext(const NativeRequest& request, HGLRC share) : pbuffer_size_(request.surface) {
        const Bootstrap driver;
        format_ = pbuffer_.emplace(driver, request).format();
        own_ = driver.create_context(pbuffer_->device(), request, share);
        binding_ = {own_.get(), pbuffer_->device()};
    }

    WglContext(HWND window, const NativeRequest& request, HGLRC share) {
        const Bootstrap driver;
        HDC device = GetDC(window);
        window_device_ = {device, [window](HDC held) { ReleaseDC(window, held); }};
        const int fixed = GetPixelFormat(device);
        const NumberedFormat chosen = driver.choose_format(
            fixed != 0 ? std::vector{fixed} : driver.formats_with(WGL_DRAW_TO_WINDOW_ARB), request.format);
        format_ = chosen.format;

        // The host's window gets its format last, since that cannot be undone.
        set_pixel_format(spare_.emplace().device(), chosen.number);
        anchor_ = driver.create_context(spare_->device(), request, share);
        own_ = driver.create_context(spare_->device(), request, anchor_.get());
        set_pixel_format(device, chosen.number);
        binding_ = {own_.get(), device};
    }

    ~WglContext() override {
        if (own_) release();
    }

    [[nodiscard]] Backend backend() const override { return Backend::wgl; }
    [[nodiscard]] SurfaceFormat format() const override { return format_; }
    [[nodiscard]] void* proc_address(const char* name) const override { return api().find<void*>(name); }

    [[nodiscard]] Size current_surface_size() const override {
        HDC device = api().wglGetCurrentDC();
        if (device == nullptr) return {};
        if (device == binding_.draw && !pbuffer_size_.empty()) return pbuffer_size_;
        if (HWND window = WindowFromDC(device)) return win32::client_size(window);
        if (spare_) return {};

        // Nothing leads from a device back to the host's pbuffer, but a new context's viewport fills it.
        const ScratchContext scratch(device);
        const Size size = gl_size<4>(GL_VIEWPORT);
        if (device == binding_.draw) pbuffer_size_ = size;
        return size;
    }

    [[nodiscard]] bool is_current() const override {
        return binding_.context != nullptr && api().wglGetCurrentContext() == binding_.context;
    }
    bool make_current() override {
        // The window may have gone since anyone looked.
        return binding_.make_current() ||
               (spare_ && Binding{binding_.context, spare_->device()}.make_current());
    }
    void release() override {
        if (is_current()) api().wglMakeCurrent(nullptr, nullptr);
    }

    [[nodiscard]] HGLRC context_to_share() const { return anchor_ ? anchor_.get() : binding_.context; }
    [[nodiscard]] std::unique_ptr<NativeContext> create_shared(const NativeRequest& request) const override {
        return std::make_unique<WglContext>(request, context_to_share());
    }

    bool bind_surface_as_texture() override { return pbuffer_ && pbuffer_->bind_as_texture(); }
    void release_surface_from_texture() override {
        if (pbuffer_) pbuffer_->release_from_texture();
    }

    void leave_window() override {
        if (!spare_ || binding_.draw == spare_->device()) return;
        binding_.draw = spare_->device();
        if (is_current()) static_cast<void>(binding_.make_current());
    }
    void set_vsync(bool on) override {
        if (const auto set_interval = api().find<PFNWGLSWAPINTERVALEXTPROC>("wglSwapIntervalEXT"))
            set_interval(on ? 1 : 0);
    }
    void swap_buffers() override { SwapBuffers(binding_.draw); }

private:
    Binding binding_;
    SurfaceFormat format_;
    mutable Size pbuffer_size_;
    std::optional<Pbuffer> pbuffer_;
    std::shared_ptr<void> window_device_;
    /// WGL has no context without a surface, so this takes the place of a window that is gone.
    std::optional<win32::HiddenWindow> spare_;
    /// Never current. Drivers may refuse to share with a context that a render thread is using.
    OwnedContext anchor_;
    OwnedContext own_;
};

}  // namespace

std::unique_ptr<NativeContext> open(const NativeRequest& request) {
    return std::make_unique<WglContext>(request, nullptr);
}

std::unique_ptr<WindowContext> open_for_window(HWND window, const NativeRequest& request,
                                               const NativeContext* share) {
    // Every context on this platform is one of these.
    return std::make_unique<WglContext>(
        window, request,
        share != nullptr ? static_cast<const WglContext*>(share)->context_to_share() : nullptr);
}

std::unique_ptr<NativeContext> current() {
    if (!SharedLibrary::is_loaded(library_name) || api().wglGetCurrentContext() == nullptr) return nullptr;
    return std::make_unique<WglContext>(Binding::current());
}

}  // namespace mural::wgl
