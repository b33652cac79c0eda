// Feeds libFuzzer's inputs to the model readers that mural has of its own.
// An input is the name of a file, a new line, and the file's bytes.

#include "support/files.hpp"
#include "support/zip.hpp"

#include <mural/scene.hpp>

#include <cstdint>

namespace {

namespace scene = mural::scene;

/// Mutations would never get past a ZIP file's checksums, so the input is only its model.
std::string as_3mf(std::string_view model) {
    return mural::test::zipped(
        {{"_rels/.rels",
          R"(<Relationships><Relationship Target="/a.model" )"
          R"(Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
         {"a.model", std::string(model)}});
}

std::filesystem::path write_model(const mural::test::TempFolder& folder, const std::string& name,
                                  std::string_view bytes) {
    if (name == "a.3mf") return folder.write(name, as_3mf(bytes));
    if (name != "a.mtl") return folder.write(name, bytes);
    folder.write(name, bytes);
    return folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    static const mural::test::TempFolder folder;
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    for (const std::string name : {"a.3mf", "a.glb", "a.gltf", "a.mtl", "a.obj", "a.off", "a.ply", "a.stl"}) {
        if (!input.starts_with(name + '\n')) continue;
        scene::Scene model = scene::load(write_model(folder, name, input.substr(name.size() + 1)));
        for (const scene::Animation& animation : model.animations) model.pose(animation, 0.5);
        static_cast<void>(scene::frame(model, {}, 1));
    }
    return 0;
} catch (const mural::Error&) {
    return 0;
}
