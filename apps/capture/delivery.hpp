#pragma once

#include "twins.hpp"

namespace capture {

/// Sends the command the window's twins as one picture, unless another process has taken the job.
/// All other twins are freed first. Throws if the twins did not fit.
void deliver(Twins& twins, const Image& window);

/// Tells the command why there is no shot.
void refuse(const char* reason) noexcept;

}  // namespace capture
