#include "gl.hpp"

#include "context.hpp"
#include "driver.hpp"

#include <cstdio>
#include <cstring>

namespace capture {

Gl::Gl(bool egl) {
    const auto look_up = [loader = driver_loader(egl)](const std::string& name) {
        return loader(name.c_str());
    };
#define CAPTURE_LOAD(name) name = reinterpret_cast<decltype(name)>(look_up("gl" #name));
    CAPTURE_GL(CAPTURE_LOAD)
#undef CAPTURE_LOAD

    const auto* description = reinterpret_cast<const char*>(GetString(GL_VERSION));
    if (description == nullptr) return;
    int major = 0;
    int minor = 0;
    std::sscanf(description + std::strcspn(description, "0123456789"), "%d.%d", &major, &minor);
    version = 10 * major + minor;
    es = std::string_view(description).starts_with("OpenGL ES");
    if (version < 30) return;

    constexpr std::size_t prefix = std::string_view("GL_").size();
    for (int i = integer(GL_NUM_EXTENSIONS); i-- > 0;)
        extensions.emplace(reinterpret_cast<const char*>(GetStringi(GL_EXTENSIONS, i)) + prefix);

    if (es) {
        const std::string suffix = has_extension("OES_viewport_array") ? "OES" : "NV";
        GetFloati_v = reinterpret_cast<decltype(GetFloati_v)>(look_up("glGetFloati_v" + suffix));
        ViewportIndexedfv =
            reinterpret_cast<decltype(ViewportIndexedfv)>(look_up("glViewportIndexedfv" + suffix));
    } else if ((integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) == 0) {
        legacy = version >= 32 ? (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0
                               : version == 30 || has_extension("ARB_compatibility");
    }
}

bool Gl::has(const Feature& feature) const {
    if (version >= (es ? feature.es : feature.desktop)) return true;
    for (const std::string vendor : {"ARB_", "KHR_", "OES_", "NV_"}) {
        if (has_extension(vendor + feature.extension)) return true;
    }
    return false;
}

GLint Gl::integer(GLenum name, GLuint index) const {
    return ask(GetIntegeri_v, name, index);
}

Rect Gl::rect(GLenum name) const {
    const auto [x, y, width, height] = integers<4>(name);
    return {x, y, width, height};
}

GLenum Gl::take_error() const {
    const GLenum first = GetError();
    // A context that is lost may report so for ever.
    constexpr int kinds_of_error = 8;
    for (int i = 0; first != GL_NO_ERROR && i < kinds_of_error && GetError() != GL_NO_ERROR;) ++i;
    return first;
}

const Gl& gl() {
    Context& context = *current_context;
    if (!context.functions) context.functions = std::make_unique<Gl>(context.egl);
    return *context.functions;
}

}  // namespace capture
