#include "twins.hpp"

#include "weave.hpp"

#include <bit>
#include <stdexcept>

namespace capture {
namespace {

std::int64_t bytes_of(const Attachment& shape) {
    const std::int64_t first_level =
        shape.size.area() * shape.format.pixel_bytes * std::max(shape.samples, 1);
    return shape.levels > 1 ? first_level * 4 / 3 : first_level;
}

void draw_only_to(const Attachment& image) {
    // OpenGL ES wants each colour buffer in the place of its number.
    std::vector<GLenum> buffers(image.is_color() ? image.point - GL_COLOR_ATTACHMENT0 + 1 : 1, GL_NONE);
    if (image.is_color()) buffers.back() = image.point;
    gl().DrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
}

/// Calls `work` with each texture in turn as the only image that is drawn to. False at the first error.
bool draw_to_each(const Attachment& shape, int level, std::span<const Owned> textures,
                  const std::function<void()>& work) {
    Scope scope;
    scope.copy_plainly();
    scope.create_framebuffer(GL_DRAW_FRAMEBUFFER);
    draw_only_to(shape);
    gl().take_error();
    return std::ranges::all_of(textures, [&](const Owned& texture) {
        gl().FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, shape.point, shape.target, texture.name(), level);
        work();
        return gl().take_error() == GL_NO_ERROR;
    });
}

void fill_twins(const Image& image) {
    const Attachment& shape = image.shape;
    if (copy_original(shape, 0, image.twins)) return;
    // A blit wants the very same format, which a window's depth buffer need not have.
    if (image.is_blank && draw_to_each(shape, 0, image.twins, [&] { gl().Clear(shape.format.buffers); }))
        return;
    throw std::runtime_error("the driver cannot copy one of the program's buffers, of " + text(shape.size));
}

}  // namespace

void Lineage::add(const Lineage& other) {
    drawn = drawn || other.drawn;
    computed = computed || other.computed;
    cached = cached || other.cached;
    uploaded = uploaded || other.uploaded;
    reworked = reworked || other.reworked;
    notes.insert(other.notes.begin(), other.notes.end());
}

Image* Twins::find(const ImageId& id) {
    const auto found = images_.find(id);
    return found == images_.end() ? nullptr : &found->second;
}

Image& Twins::record(const ImageId& id, Size size) {
    const auto [entry, is_new] = images_.try_emplace(id);
    Lineage& lineage = entry->second.lineage;
    if (!is_new) return entry->second;
    lineage.computed = id.kind == GL_TEXTURE && id.group->stores.contains(id.name);
    lineage.notes = {lineage.computed ? "a picture of " + text(size) + " that shaders computed"
                     : id.is_window()
                         ? "whatever still shows of the frame before"
                         : "whatever shows of a picture of " + text(size) + " from an earlier frame"};
    return entry->second;
}

Image& Twins::for_reading(const ImageId& id, Size size) {
    const bool is_new = !images_.contains(id);
    Image& image = record(id, size);
    image.lineage.cached = image.lineage.cached || is_new;
    return image;
}

bool Twins::has_twins(const ImageId& id) const {
    const auto found = images_.find(id);
    return found != images_.end() && !found->second.twins.empty();
}

Image& Twins::for_writing(const Attachment& attachment) {
    Image& image = record(attachment.id, attachment.size);
    image.merged = {};
    if (image.shape.size != attachment.size || image.shape.samples != attachment.samples) image.twins.clear();
    if (image.twins.empty()) {
        make_room(bytes_of(attachment));
        image.shape = attachment;
        for (int i = 0; i < grid_.count(); ++i) image.twins.push_back(create_texture(attachment));
        fill_twins(image);
    }
    image.is_blank = false;
    return image;
}

bool Twins::merge(Image& image) {
    if (image.merged.name() != 0) return true;
    Attachment large = image.shape;
    large.size = large.size * grid_.side;
    const int longest = std::max(large.size.width, large.size.height);
    if (large.levels > 1) large.levels = std::bit_width(static_cast<unsigned>(longest));
    if (large.target != GL_TEXTURE_2D || large.format.transfer == GL_NONE ||
        longest > gl().integer(GL_MAX_TEXTURE_SIZE) ||
        bytes_per_twin(true) * grid_.count() + bytes_of(large) > budget_)
        return false;

    Owned merged = create_texture(large);
    Scope scope;
    scope.bind_texture(GL_TEXTURE_2D, merged.name());
    Weaver weaver(scope, TwinReader::of(scope, image, grid_), large.format.transfer);
    std::vector<std::uint8_t> row(weaver.row_bytes());
    for (int y = large.size.height; y-- > 0;) {
        weaver.weave_rgba(y, row.data());
        gl().TexSubImage2D(GL_TEXTURE_2D, 0, 0, y, large.size.width, 1, GL_RGBA, large.format.transfer,
                           row.data());
    }
    if (large.levels > 1) gl().GenerateMipmap(GL_TEXTURE_2D);
    if (gl().take_error() != GL_NO_ERROR) return false;
    image.merged = std::move(merged);
    return true;
}

void Twins::keep_only(const ImageId& id) {
    std::erase_if(images_, [&](const auto& entry) { return entry.first != id; });
}

void Twins::make_room(std::int64_t bytes) {
    const std::int64_t needed = bytes_per_twin(false) + bytes;
    peak_per_twin_ = std::max(peak_per_twin_, needed);
    if ((bytes_per_twin(true) + bytes) * grid_.count() <= budget_) return;
    for (auto& [id, image] : images_) image.merged = {};
    if (needed * grid_.count() <= budget_) return;

    fit_ = false;
    grid_ = {};
    for (auto& [id, image] : images_) image.twins.resize(std::min<std::size_t>(image.twins.size(), 1));
}

std::int64_t Twins::bytes_per_twin(bool merged_too) const {
    std::int64_t bytes = 0;
    for (const auto& [id, image] : images_) {
        if (!image.twins.empty()) bytes += bytes_of(image.shape);
        if (merged_too && image.merged.name() != 0) bytes += bytes_of(image.shape);
    }
    return bytes;
}

TwinFramebuffer::TwinFramebuffer(Scope& scope, GLenum binding, Twins& twins, const Framebuffer& original)
    : binding_(binding) {
    for (const Attachment& attachment : original.attachments) {
        if (twins.has_twins(attachment.id)) parts_.emplace_back(attachment.point, twins.find(attachment.id));
    }
    scope.create_framebuffer(binding);
    choose_buffers(original.buffers);
}

TwinFramebuffer::TwinFramebuffer(Scope& scope, GLenum binding, const Image& image) : binding_(binding) {
    const bool is_color = image.shape.is_color();
    parts_.emplace_back(is_color ? GL_COLOR_ATTACHMENT0 : image.shape.point, &image);
    scope.create_framebuffer(binding);
    if (!is_color) choose_buffers({});
}

void TwinFramebuffer::choose_buffers(const std::vector<GLenum>& buffers) const {
    if (binding_ == GL_READ_FRAMEBUFFER) return gl().ReadBuffer(buffers.empty() ? GL_NONE : buffers[0]);
    gl().DrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
}

void TwinFramebuffer::select(int twin) const {
    for (const auto& [point, image] : parts_)
        gl().FramebufferTexture2D(binding_, point, image->shape.target, image->twins.at(twin).name(), 0);
    if (twin == 0 && gl().CheckFramebufferStatus(binding_) != GL_FRAMEBUFFER_COMPLETE)
        throw std::runtime_error("the driver cannot draw into a copy of one of the program's framebuffers");
}

Owned create_texture(const Attachment& shape) {
    GLuint name = 0;
    gl().GenTextures(1, &name);
    Owned texture(name, [](GLuint spent) { gl().DeleteTextures(1, &spent); });
    Scope scope;
    scope.bind_texture(shape.target, name);
    gl().take_error();
    const auto [width, height] = shape.size;
    if (shape.samples > 0) {
        gl().TexStorage2DMultisample(shape.target, shape.samples, shape.format.name, width, height, GL_TRUE);
    } else {
        gl().TexStorage2D(shape.target, shape.levels, shape.format.name, width, height);
    }
    const GLenum error = gl().take_error();
    if (error == GL_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != GL_NO_ERROR)
        throw std::runtime_error("the driver has no texture like the program's buffer of " +
                                 text(shape.size));
    return texture;
}

bool copy_original(const Attachment& image, int level, std::span<const Owned> textures) {
    const int width = std::max(image.size.width >> level, 1);
    const int height = std::max(image.size.height >> level, 1);
    const auto blit = [&] {
        gl().BlitFramebuffer(0, 0, width, height, 0, 0, width, height, image.format.buffers, GL_NEAREST);
    };
    Scope scope;
    read_original(scope, image, level);
    if (!draw_to_each(image, level, textures.first(1), blit)) return false;

    // The first copy is quicker to read than the original, which may have samples or another layout.
    scope.create_framebuffer(GL_READ_FRAMEBUFFER);
    gl().FramebufferTexture2D(GL_READ_FRAMEBUFFER, image.point, image.target, textures[0].name(), level);
    gl().ReadBuffer(image.is_color() ? image.point : GL_NONE);
    return draw_to_each(image, level, textures.subspan(1), blit);
}

}  // namespace capture
