#include "gl/functions.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"

#include <optional>

namespace mural {
namespace {

template <typename Function>
void load(Function& function, const Gl::Loader& loader, const std::string& name) {
    function = reinterpret_cast<Function>(loader(name.c_str()));
    if (function == nullptr) fail(ErrorCode::no_driver, "the driver lacks {}", name);
}

std::string error_name(GLenum error) {
    switch (error) {
        case GL_INVALID_ENUM: return "GL_INVALID_ENUM";
        case GL_INVALID_VALUE: return "GL_INVALID_VALUE";
        case GL_INVALID_OPERATION: return "GL_INVALID_OPERATION";
        case GL_INVALID_FRAMEBUFFER_OPERATION: return "GL_INVALID_FRAMEBUFFER_OPERATION";
        case GL_CONTEXT_LOST: return "GL_CONTEXT_LOST";
        default: return fmt::format("the error {:#x}", error);
    }
}

}  // namespace

// Loads a group if `suffix`, an optional string, has a value.
#define MURAL_GL_LOAD(name) load(name, loader, "gl" #name + *suffix);
#define MURAL_GL_GROUP(group, source)                         \
    if (const std::optional<std::string> suffix = (source)) { \
        group(MURAL_GL_LOAD)                                  \
    }

// NOLINTNEXTLINE(readability-function-cognitive-complexity): a flat list, with one branch in each macro.
Gl::Gl(const Loader& loader, Features allowed) {
    const auto core_if = [](bool present) { return present ? std::optional<std::string>("") : std::nullopt; };
    read_version(loader);
    MURAL_GL_GROUP(MURAL_GL_COMMON, core_if(true))
    MURAL_GL_GROUP(MURAL_GL_3_0, core_if(version >= 30))
    if (version >= 30) {
        for (int i = 0, count = integer(GL_NUM_EXTENSIONS); i < count; ++i) {
            extensions += or_empty(reinterpret_cast<const char*>(GetStringi(GL_EXTENSIONS, i))) + ' ';
        }
    } else {
        extensions = string(GL_EXTENSIONS);
    }
    if (!is_es() && version >= 31) {
        const bool legacy = version == 31
                                ? has("GL_ARB_compatibility")
                                : (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0;
        api = legacy ? Api::compatibility : Api::core;
    }
    if (api == Api::compatibility) {
        load(PixelTransferf, loader, "glPixelTransferf");
        load(Rectf, loader, "glRectf");
    }
    if (!is_es() && version >= 30) load(ClampColor, loader, "glClampColor");
    if (!is_es() && (version >= 45 || has("GL_ARB_clip_control"))) load(ClipControl, loader, "glClipControl");

    // ARB_framebuffer_object has the core names.
    const auto framebuffers_or = [&](std::string_view extension) -> std::optional<std::string> {
        if (version >= 30 || has("GL_ARB_framebuffer_object")) return "";
        return has(extension) ? std::optional("EXT") : std::nullopt;
    };
    MURAL_GL_GROUP(MURAL_GL_FRAMEBUFFERS, framebuffers_or("GL_EXT_framebuffer_object"))
    MURAL_GL_GROUP(MURAL_GL_BLIT, framebuffers_or("GL_EXT_framebuffer_blit"))
    MURAL_GL_GROUP(MURAL_GL_MULTISAMPLING, framebuffers_or("GL_EXT_framebuffer_multisample"))
    MURAL_GL_GROUP(MURAL_GL_DESKTOP, core_if(!is_es()))
    MURAL_GL_GROUP(MURAL_GL_ES, core_if(is_es()))
    MURAL_GL_GROUP(MURAL_GL_LEVEL_QUERY, core_if(!is_es() || version >= 31))
    MURAL_GL_GROUP(MURAL_GL_3_3, core_if(is_modern()))
    MURAL_GL_GROUP(MURAL_GL_INDEXED_MASKS, core_if(version >= (is_es() ? 32 : 30)))
    if (is_es() && version < 32 && has("GL_OES_draw_buffers_indexed")) {
        load(ColorMaski, loader, "glColorMaskiOES");
        load(Disablei, loader, "glDisableiOES");
        load(Enablei, loader, "glEnableiOES");
        load(GetIntegeri_v, loader, "glGetIntegeri_v");
        load(IsEnabledi, loader, "glIsEnablediOES");
    }
    if (!is_es() && version < 30 && has("GL_EXT_draw_buffers2")) {
        load(ColorMaski, loader, "glColorMaskIndexedEXT");
        load(Disablei, loader, "glDisableIndexedEXT");
        load(Enablei, loader, "glEnableIndexedEXT");
        load(GetIntegeri_v, loader, "glGetIntegerIndexedvEXT");
        load(IsEnabledi, loader, "glIsEnabledIndexedEXT");
    }
    MURAL_GL_GROUP(MURAL_GL_VIEWPORT_ARRAY, core_if(!is_es() && version >= 41))
    MURAL_GL_GROUP(MURAL_GL_TEXTURE_VIEWS, core_if(!is_es() && version >= 43))
    MURAL_GL_GROUP(MURAL_GL_FENCES, core_if(is_es() || version >= 32 || has("GL_ARB_sync")))

    has_buffer_targets = version >= 21;
    has_srgb_switch = is_es()
                          ? has("GL_EXT_sRGB_write_control")
                          : version >= 30 || has("GL_ARB_framebuffer_sRGB") || has("GL_EXT_framebuffer_sRGB");
    has_pack_invert = has("GL_MESA_pack_invert");
    features.framebuffers = allowed.framebuffers && BindFramebuffer != nullptr;
    features.multisampling = allowed.multisampling && features.framebuffers && BlitFramebuffer != nullptr &&
                             RenderbufferStorageMultisample != nullptr && integer(GL_MAX_SAMPLES) > 1;
    features.pixel_buffers = allowed.pixel_buffers && (version >= 30 || has("GL_ARB_pixel_buffer_object"));
    features.fences = allowed.fences && FenceSync != nullptr;
}

void Gl::read_version(const Loader& loader) {
    load(GetString, loader, "glGetString");
    const std::string text = string(GL_VERSION);  // "4.5 (Core Profile) Mesa" or "OpenGL ES 3.2 Mesa"
    if (text.starts_with("OpenGL ES")) api = Api::es;
    const std::size_t major = text.find_first_of("123456789");
    if (major != std::string::npos && major + 2 < text.size()) {
        version = 10 * (text[major] - '0') + (text[major + 2] - '0');
    }
    if (version < (is_es() ? 30 : 20)) {
        fail(ErrorCode::no_driver, "mural needs OpenGL 2.1 or OpenGL ES 3.0, but {} has only '{}'",
             string(GL_RENDERER), text);
    }
}

bool Gl::has(std::string_view extension) const {
    return !extension.empty() && has_word(extensions, extension);
}

std::string Gl::string(GLenum name) const {
    return or_empty(reinterpret_cast<const char*>(GetString(name)));
}

int Gl::integer(GLenum name) const {
    GLint value = 0;
    GetIntegerv(name, &value);
    return value;
}

GLenum Gl::take_errors() const {
    constexpr int most_flags = 8;  // A lost context may report errors for ever.
    GLenum found = GL_NO_ERROR;
    for (int i = 0; i < most_flags; ++i) {
        const GLenum error = GetError();
        if (error == GL_NO_ERROR) break;
        if (found == GL_NO_ERROR || error == GL_OUT_OF_MEMORY) found = error;
    }
    return found;
}

void Gl::check(std::string_view doing) const {
    const GLenum error = take_errors();
    if (error == GL_OUT_OF_MEMORY) fail(ErrorCode::out_of_memory, "OpenGL ran out of memory while {}", doing);
    if (error != GL_NO_ERROR)
        fail(ErrorCode::gl_error, "OpenGL reported {} while {}", error_name(error), doing);
}

}  // namespace mural
