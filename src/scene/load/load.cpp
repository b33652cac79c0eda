#include "core/fail.hpp"
#include "core/text.hpp"
#include "scene/load/formats.hpp"
#include "scene/stage.hpp"

namespace mural::scene {
namespace {

using Loader = Scene (*)(std::string_view, Assets&);

constexpr std::array<std::pair<std::string_view, Loader>, 9> loaders{{{".gltf", load_gltf},
                                                                      {".glb", load_gltf},
                                                                      {".obj", load_obj},
                                                                      {".stl", load_stl},
                                                                      {".ply", load_ply},
                                                                      {".off", load_off},
                                                                      {".3mf", load_3mf},
                                                                      {".fbx", load_with_assimp},
                                                                      {".dae", load_with_assimp}}};

Loader loader_for(const std::filesystem::path& path) {
    const std::string extension = lower_case(text(path.extension()));
    std::vector<std::string_view> known;
    for (const auto& [name, loader] : loaders) {
        if (name == extension) return loader;
        known.push_back(name);
    }
    if (std::filesystem::is_directory(path)) fail(ErrorCode::io, "it is a folder: name the models in it");
    fail(ErrorCode::unsupported, "the extension '{}' is not one of {}", extension, fmt::join(known, " "));
}

}  // namespace

Scene load(const std::filesystem::path& path, const LoadOptions& options) try {
    const Loader loader = loader_for(path);
    const std::string bytes = read_file(path);
    if (bytes.empty()) fail(ErrorCode::bad_model, "the file is empty");
    if (bytes.starts_with("version https://git-lfs"))
        fail(ErrorCode::bad_model, "it is only a Git LFS pointer: run `git lfs pull`");

    Assets assets(path, options);
    Scene scene = loader(bytes, assets);
    if (Stage(scene, Scene::root).items.empty()) fail(ErrorCode::bad_model, "it has nothing to draw");
    return scene;
} catch (const Error& error) {
    fail(error.code(), "cannot load '{}': {}", text(path), error.what());
} catch (const std::filesystem::filesystem_error& error) {
    fail(ErrorCode::io, "cannot load '{}': {}", text(path), error.code().message());
} catch (const std::bad_alloc&) {
    fail(ErrorCode::out_of_memory, "cannot load '{}': it does not fit in memory", text(path));
}

}  // namespace mural::scene
