#pragma once

#include <mural/scene/graph.hpp>

#include <filesystem>
#include <functional>

namespace mural::scene {

struct LoadOptions {
    /// A model may name files under its own folder, in a `textures` folder beside that, and under this.
    std::filesystem::path asset_root{};
    /// Told of what is left out, such as a missing texture, on the thread that called `load`.
    std::function<void(const std::string&)> on_warning{};
    /// Without them, materials keep only their factors, and no image is read.
    bool textures = true;
};

/// Reads a glTF, GLB, OBJ, STL, PLY, OFF, 3MF, FBX or COLLADA file, by its extension. It needs no context,
/// and any thread may call it. Throws `io`, `unsupported`, `too_large` and `bad_model`, naming the file.
/// FBX and COLLADA go through Assimp, which a damaged file can crash: try one from a stranger in another
/// process.
Scene load(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a PNG, JPEG, BMP, TGA or GIF file as 8-bit RGBA, or a Radiance or OpenEXR file as linear floats.
/// Throws `io`, `unsupported`, and `too_large` past `max_texture_side`.
Image read_image(const std::filesystem::path& path);

inline constexpr int max_texture_side = 16384;

}  // namespace mural::scene
