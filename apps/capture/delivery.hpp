#pragma once

#include "weave.hpp"

namespace capture {

/// Sends the command the window's twins as one picture, unless another process has taken the job.
/// `notes` are looked at once the twins have been read.
void deliver(const Attachment& window, const TwinReader& twins, const std::set<std::string>& notes);
/// Frees all other twins first. Throws if they did not fit.
void deliver(Twins& twins, const Image& window);

/// Tells the command why there is no shot.
void refuse(const char* reason) noexcept;

}  // namespace capture
