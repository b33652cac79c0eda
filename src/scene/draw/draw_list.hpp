#pragma once

#include "scene/draw/lens.hpp"
#include "scene/draw/surface.hpp"
#include "scene/stage.hpp"

namespace mural::scene {

/// What a camera sees of a stage, in the order to draw it: opaque things from the front, so that hidden
/// pixels are not shaded, and then blended things from the back. All tiles of a picture share it.
struct DrawList {
    struct Run {
        const Cluster* cluster;
        Footprint footprint;
    };
    struct Draw {
        const GpuMesh* mesh;
        const Surface* surface;
        glm::dmat4 to_eye;
        std::uint32_t id;
        Footprint footprint;
        std::vector<Run> runs;
    };

    /// It uploads what is missing from the store. The stage must outlive it.
    DrawList(Store& store, const Stage& stage, const glm::dmat4& view, const Lens& lens, const Look& look,
             const NodeTextures& node_textures);

    std::map<std::pair<const Material*, MeshTraits>, Surface> surfaces;
    std::vector<Draw> draws;
    /// Of all draws. Empty if there are none.
    std::optional<Footprint> footprint;

    /// The size, in a draft's pixels, at which the points close the gaps between them.
    [[nodiscard]] float fitting_point_size(double aspect) const;
};

}  // namespace mural::scene
