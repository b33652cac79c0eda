#pragma once

#include "scene/load/assets.hpp"

namespace mural::scene {

inline constexpr Point z_up{0, 0, 1};

// Each takes the whole file, and throws errors that do not name it.

Scene load_gltf(std::string_view bytes, Assets& assets);
Scene load_obj(std::string_view bytes, Assets& assets);
Scene load_stl(std::string_view bytes, Assets& assets);
Scene load_ply(std::string_view bytes, Assets& assets);
Scene load_off(std::string_view bytes, Assets& assets);
Scene load_3mf(std::string_view bytes, Assets& assets);
Scene load_with_assimp(std::string_view bytes, Assets& assets);

}  // namespace mural::scene
