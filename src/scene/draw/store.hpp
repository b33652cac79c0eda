#pragma once

#include <mural/texture.hpp>

#include "gl/program.hpp"
#include "scene/draw/gpu_mesh.hpp"

#include <map>

namespace mural::scene {

/// Keeps something made from a shared object, for as long as that object lives.
template <typename Source, typename Variant, typename Made>
class WhileAlive {
public:
    template <typename Make>
    const Made& get(const std::shared_ptr<const Source>& source, const Variant& variant, Make make) {
        std::map<Variant, Made>& variants = made_[source].try_emplace(source.get()).first->second;
        const auto found = variants.find(variant);
        return found != variants.end() ? found->second : variants.emplace(variant, make()).first->second;
    }

    void drop_orphans() {
        std::erase_if(made_, [](const auto& entry) { return entry.first.expired(); });
    }

private:
    /// By owner and then by address, as one owner may hold several sources.
    std::map<std::weak_ptr<const Source>, std::map<const Source*, std::map<Variant, Made>>, std::owner_less<>>
        made_;
};

/// What a renderer keeps in the driver between pictures.
class Store {
public:
    explicit Store(const Context& context) : context_(context.alias()) {}

    [[nodiscard]] const Context& context() const { return context_; }
    [[nodiscard]] ContextState& state() const { return *context_.state(); }
    [[nodiscard]] const Gl& gl() const { return state().gl(); }

    const GpuMesh& mesh(const std::shared_ptr<const Mesh>& mesh, MeshNeeds needs);
    /// With mipmaps, and its top row first. A colour comes out of a sampler as linear light.
    const Texture& texture(const std::shared_ptr<const Image>& image, bool is_color);
    /// See `blur_panorama`.
    const Texture& blurred(const std::shared_ptr<const Image>& panorama);

    /// The surface shaders with these macros.
    const Program& surface_program(const std::string& macros, bool widened);
    const ScreenProgram& screen_program(const std::string& source);

    /// Frees what was made from meshes and images that are gone.
    void drop_orphans();

private:
    Context context_;
    WhileAlive<Mesh, MeshNeeds, GpuMesh> meshes_;
    enum class Use { color, data, blurred };
    WhileAlive<Image, Use, Texture> textures_;
    std::map<std::string, Program> surface_programs_;
    std::map<std::string, ScreenProgram> screen_programs_;
};

}  // namespace mural::scene
