#include "scene/draw/draw_list.hpp"

#include <algorithm>

namespace mural::scene {
namespace {

/// With more draws than this, changing materials costs more than shading hidden pixels.
constexpr std::size_t most_sorted_by_depth = 2000;

void grow(std::optional<Footprint>& whole, const Footprint& part) {
    if (whole) return whole->add(part);
    whole = part;
}

}  // namespace

DrawList::DrawList(Store& store, const Stage& stage, const glm::dmat4& view, const Lens& lens,
                   const Look& look, const NodeTextures& node_textures) {
    // Wide points and lines reach in from outside.
    const Window picture{{-1.25, -1.25}, {1.25, 1.25}};
    for (const Stage::Item& item : stage.items) {
        const MeshTraits traits(*item.mesh);
        const Surface& surface =
            surfaces.try_emplace({item.material, traits}, store, item.material, traits, look, node_textures)
                .first->second;
        const GpuMesh& mesh = store.mesh(item.mesh, surface.needs());
        const glm::dmat4 to_eye = view * item.world;

        std::vector<Run> runs;
        std::optional<Footprint> whole;
        for (const Cluster& cluster : mesh.clusters()) {
            const std::optional<Footprint> part = lens.footprint(cluster.box, to_eye);
            if (!part || !part->window.overlaps(picture)) continue;
            runs.push_back({&cluster, *part});
            grow(whole, *part);
        }
        if (!whole) continue;
        if (!surface.blends()) {
            std::ranges::stable_sort(
                runs, [](const Run& a, const Run& b) { return a.footprint.nearest < b.footprint.nearest; });
        }
        draws.push_back({&mesh, &surface, to_eye, item.id, *whole, std::move(runs)});
        grow(footprint, *whole);
    }

    std::map<const Surface*, double> first_use;
    for (const Draw& draw : draws) first_use.try_emplace(draw.surface, first_use.size());
    const auto rank = [&, by_depth = draws.size() <= most_sorted_by_depth](const Draw& draw) {
        if (draw.surface->blends()) return std::pair(1, -draw.footprint.nearest - draw.footprint.furthest);
        return std::pair(0, by_depth ? draw.footprint.nearest : first_use[draw.surface]);
    };
    std::ranges::stable_sort(draws, [&](const Draw& a, const Draw& b) { return rank(a) < rank(b); });
}

float DrawList::fitting_point_size(double aspect) const {
    // Half of each cluster's window is taken as covered, and the median cluster decides.
    std::vector<double> spacings;
    for (const Draw& draw : draws) {
        if (draw.surface->primitive() != Primitive::points) continue;
        for (const Run& run : draw.runs) {
            const glm::dvec2 size =
                (run.footprint.window.high - run.footprint.window.low) * (draft_side / 2.0);
            spacings.push_back(std::sqrt(0.5 * size.x * size.y * std::max(aspect, 1 / aspect) /
                                         static_cast<double>(run.cluster->count)));
        }
    }
    if (spacings.empty()) return 1;
    const auto middle = spacings.begin() + std::ssize(spacings) / 2;
    std::nth_element(spacings.begin(), middle, spacings.end());
    return *middle > 0 ? static_cast<float>(std::min(1.9 * *middle, 10.0)) : 10;
}

}  // namespace mural::scene
