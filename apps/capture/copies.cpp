#include "copies.hpp"

#include "replay.hpp"

#include <cstdlib>

namespace capture {
namespace {

bool any_has_twins(const Take& take, const Framebuffer& framebuffer) {
    return std::ranges::any_of(framebuffer.attachments,
                               [&](const Attachment& image) { return take.twins.has_twins(image.id); });
}

/// Whether the scissor box lets all of an image through.
bool is_unclipped(const Attachment& image) {
    return !gl().enabled(GL_SCISSOR_TEST) || gl().rect(GL_SCISSOR_BOX).contains(Rect::of(image.size));
}

Rect rect_of(Corners corners) {
    const auto [x0, y0, x1, y1] = corners;
    return {std::min(x0, x1), std::min(y0, y1), std::abs(x1 - x0), std::abs(y1 - y0)};
}

Lineage lineage_of(Take& take, const Framebuffer& source) {
    Lineage lineage;
    for (const Attachment& image : source.attachments)
        lineage.add(take.twins.for_reading(image.id, image.size).lineage);
    return lineage;
}

void inherit(Take& take, const Attachment& target, const Lineage& lineage, bool replaces) {
    Image& image = take.twins.record(target.id, target.size);
    if (replaces) image.lineage = {};
    image.lineage.add(lineage);
    image.is_blank = false;
}

/// Has `copy` fill each twin of a texture. `lineage` is that of its source.
void copy_to_twins(Take& take, GLuint texture, Rect to, const Lineage& lineage, bool source_has_twins,
                   const std::function<void(int twin, const Image& target)>& copy) {
    const ImageId id = ImageId::of(GL_TEXTURE, texture);
    const std::optional<Attachment> shape = describe_texture(texture);
    if (!shape) {
        take.twins.forget(id);
        Lineage& copied = take.twins.record(id, to.size()).lineage = lineage;
        copied.notes.insert("a copy of " + text(to.size()) + " in a texture that cannot be drawn into");
        return;
    }
    const bool replaces = to.contains(Rect::of(shape->size));
    if (replaces && !source_has_twins) take.twins.forget(id);
    if (source_has_twins || take.twins.has_twins(id)) {
        const Image& target = take.twins.for_writing(*shape);
        for (int twin = 0; twin < take.twins.grid().count(); ++twin) copy(twin, target);
    }
    inherit(take, *shape, lineage, replaces);
}

}  // namespace

void replay_clear(Take& take, GLbitfield buffers, const std::function<void()>& repeat,
                  std::optional<int> draw_buffer) {
    if (gl().enabled(GL_RASTERIZER_DISCARD)) return;
    const Framebuffer target = take.framebuffer(GL_DRAW_FRAMEBUFFER, buffers);
    for (const Attachment& attachment : target.attachments) {
        if (draw_buffer && attachment.is_color() &&
            (*draw_buffer >= std::ssize(target.buffers) ||
             target.buffers.at(*draw_buffer) != attachment.point))
            continue;
        Image& image = take.twins.record(attachment.id, attachment.size);
        image.merged = {};
        const bool is_written = attachment.is_color() ? gl().integer(GL_COLOR_WRITEMASK) != GL_FALSE
                                                      : (buffers & GL_DEPTH_BUFFER_BIT) != 0;
        if (!is_written || !attachment.can_have_twins() || !is_unclipped(attachment)) continue;
        image.lineage = {};
        image.is_blank = true;
    }
    if (!target.can_have_twins() || !any_has_twins(take, target)) return;

    Scope scope;
    const TwinFramebuffer framebuffer(scope, GL_DRAW_FRAMEBUFFER, take.twins, target);
    for (int twin = 0; twin < take.twins.grid().count(); ++twin) {
        framebuffer.select(twin);
        repeat();
    }
}

void replay_blit(Take& take, Corners from, Corners to, GLbitfield buffers, GLenum filter) {
    const Framebuffer source = take.framebuffer(GL_READ_FRAMEBUFFER, buffers);
    const Framebuffer target = take.framebuffer(GL_DRAW_FRAMEBUFFER, buffers);
    if (!target.can_have_twins()) return leave_alone(take, target);

    Lineage lineage = lineage_of(take, source);
    const bool reads_twins = source.can_have_twins() && any_has_twins(take, source);
    if (reads_twins && rect_of(from).size() != rect_of(to).size())
        lineage.notes.insert("a picture of " + text(rect_of(from).size()) +
                             " that is copied at another scale");

    if (reads_twins || any_has_twins(take, target)) {
        for (const Attachment& image : target.attachments) take.twins.for_writing(image);
        Scope scope;
        std::optional<TwinFramebuffer> reading;
        if (reads_twins) {
            for (const Attachment& image : source.attachments) take.twins.for_writing(image);
            reading.emplace(scope, GL_READ_FRAMEBUFFER, take.twins, source);
        }
        const TwinFramebuffer drawing(scope, GL_DRAW_FRAMEBUFFER, take.twins, target);
        const Mirror mirror{(from[0] < from[2]) != (to[0] < to[2]), (from[1] < from[3]) != (to[1] < to[3])};
        const Grid grid = take.twins.grid();
        for (int twin = 0; twin < grid.count(); ++twin) {
            if (reading) reading->select(mirror.source_of(twin, grid));
            drawing.select(twin);
            gl().BlitFramebuffer(from[0], from[1], from[2], from[3], to[0], to[1], to[2], to[3], buffers,
                                 filter);
        }
    }
    for (const Attachment& image : target.attachments)
        inherit(take, image, lineage, is_unclipped(image) && rect_of(to).contains(Rect::of(image.size)));
}

void replay_copy_to_texture(Take& take, GLuint texture, int x, int y, Rect from) {
    const std::optional<Attachment> shape = describe_texture(texture);
    const Framebuffer source =
        take.framebuffer(GL_READ_FRAMEBUFFER, shape ? shape->format.buffers : GL_COLOR_BUFFER_BIT);
    const bool reads_twins = source.can_have_twins() && any_has_twins(take, source);
    Scope scope;
    std::optional<TwinFramebuffer> reading;
    const auto copy = [&](int twin, const Image& target) {
        if (reads_twins && !reading) reading.emplace(scope, GL_READ_FRAMEBUFFER, take.twins, source);
        if (reading) reading->select(twin);
        Scope binding;
        binding.bind_texture(target.shape.target, target.twins.at(twin).name());
        gl().CopyTexSubImage2D(target.shape.target, 0, x, y, from.x, from.y, from.width, from.height);
    };
    copy_to_twins(take, texture, {x, y, from.width, from.height}, lineage_of(take, source), reads_twins,
                  copy);
}

void replay_copy_image(Take& take, const ImageId& source, Rect from, GLuint texture, int x, int y) {
    // With no twins to copy from, the texture's own would be out of date.
    if (!take.twins.has_twins(source)) return take.twins.forget(ImageId::of(GL_TEXTURE, texture));
    const Image& image = *take.twins.find(source);
    const auto copy = [&](int twin, const Image& target) {
        gl().CopyImageSubData(image.twins.at(twin).name(), image.shape.target, 0, from.x, from.y, 0,
                              target.twins.at(twin).name(), target.shape.target, 0, x, y, 0, from.width,
                              from.height, 1);
    };
    copy_to_twins(take, texture, {x, y, from.width, from.height}, Lineage(image.lineage), true, copy);
}

void before_dispatch(Take& take) {
    take.has_dispatched = true;
    for (const Program* program : take.programs.in_use()) {
        for (const int unit : program->image_units()) {
            if (gl().integer(GL_IMAGE_BINDING_ACCESS, unit) != GL_READ_ONLY &&
                gl().integer(GL_IMAGE_BINDING_LEVEL, unit) == 0)
                take.twins.forget(ImageId::of(GL_TEXTURE, gl().integer(GL_IMAGE_BINDING_NAME, unit)));
        }
    }
}

}  // namespace capture
