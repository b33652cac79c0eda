#pragma once

#include <stdexcept>
#include <string>

namespace mural {

/// Why a call failed, for programs. The message says it for people.
enum class ErrorCode {
    invalid_argument,   ///< An option or a call makes no sense as given.
    too_large,          ///< Past a limit of mural, of the file format or of the driver.
    unsupported,        ///< The file format, the driver or this build lacks the feature.
    io,                 ///< A file could not be read or written.
    bad_model,          ///< A model file is damaged or has nothing to draw.
    no_driver,          ///< No back end gave a context.
    no_device,          ///< No device matches the request.
    no_surface_format,  ///< No surface format meets the required one.
    wrong_thread,       ///< The context is current on another thread.
    wrong_context,      ///< No context that can see the object is current.
    stale_object,       ///< The object's context is gone.
    in_use,             ///< The object is locked, bound or full.
    incomplete_target,  ///< The driver cannot draw into this combination of attachments.
    out_of_memory,      ///< The host or the driver ran out of memory.
    gl_error,           ///< OpenGL reported an error.
    cancelled,          ///< The caller asked to stop.
};

/// The one exception type that mural throws.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

}  // namespace mural
