#pragma once

#include <cstdint>

namespace capture {

/// The bytes of textures that the current context can get without crowding anything out.
std::int64_t free_texture_memory();

}  // namespace capture
