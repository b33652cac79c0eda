#include "scene/draw/feeder.hpp"

#include "scene/mesh_tools.hpp"

namespace mural::scene {
namespace {

/// llvmpipe works on vertices in the calling thread, and its other threads get pixels only at a flush. Each
/// flush stalls them too, so the batches between grow from this many primitives.
constexpr std::size_t least_batch = 8192;

/// One trip over the mesh for each.
std::span<const GLenum> faces_to_cull(const DrawList::Draw& draw, Size picture) {
    // For triangles smaller than this many pixels, a second trip costs more than shading hidden back faces.
    constexpr double large = 64;
    static constexpr std::array<GLenum, 4> order{GL_FRONT, GL_BACK, GL_FRONT, GL_NONE};
    const std::span all(order);
    if (draw.surface->primitive() != Primitive::triangles) return all.last(1);
    if (!draw.surface->material().double_sided) return all.subspan(1, 1);
    if (draw.surface->blends()) return all.first(2);

    const glm::dvec2 share = (draw.footprint.window.high - draw.footprint.window.low) / 2.0;
    const Cluster& last = draw.mesh->clusters().back();
    const bool front_first = share.x * share.y * static_cast<double>(picture.area()) >
                             large * static_cast<double>(last.first + last.count) / 3;
    return front_first ? all.subspan(1, 2) : all.last(1);
}

}  // namespace

Feeder::Feeder(const ContextState& context, const Window& window, Size picture)
    : gl_(context.gl()),
      window_(window),
      picture_(picture),
      next_flush_(context.info().hardware ? SIZE_MAX : least_batch) {}

void Feeder::draw(const DrawList::Draw& draw) {
    gl_.BindVertexArray(draw.mesh->vertex_array());
    for (const GLenum culled : faces_to_cull(draw, picture_)) {
        (culled != GL_NONE ? gl_.Enable : gl_.Disable)(GL_CULL_FACE);
        if (culled != GL_NONE) gl_.CullFace(culled);
        for (const DrawList::Run& run : draw.runs) {
            if (run.footprint.window.overlaps(window_)) send(draw.surface->primitive(), *run.cluster);
        }
    }
}

void Feeder::send(Primitive primitive, const Cluster& cluster) {
    constexpr std::array<GLenum, 3> modes{GL_POINTS, GL_LINES, GL_TRIANGLES};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const auto* offset = reinterpret_cast<const void*>(cluster.first * sizeof(std::uint32_t));
    gl_.DrawElements(modes.at(corners_of(primitive) - 1), static_cast<GLsizei>(cluster.count),
                     GL_UNSIGNED_INT, offset);

    primitives_sent_ += cluster.count / corners_of(primitive);
    if (primitives_sent_ < next_flush_) return;
    gl_.Flush();
    next_flush_ = primitives_sent_ + std::max(least_batch, primitives_sent_ / 2);
}

}  // namespace mural::scene
