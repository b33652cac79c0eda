#pragma once

#include <filesystem>

namespace cli {

/// Throws if the root mean square of the difference, from 0 to 1, is above `threshold`. It first writes a
/// picture of the differences beside `picture`, as NAME.diff.png.
void check_against_reference(const std::filesystem::path& picture, const std::filesystem::path& reference,
                             double threshold);

}  // namespace cli
