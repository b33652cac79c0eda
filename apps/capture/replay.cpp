#include "replay.hpp"

#include "probe.hpp"
#include "side_effects.hpp"
#include "sources.hpp"

#include <cmath>

namespace capture {
namespace {

/// Depth alone is drawn for shadows, which are looked up from elsewhere, or ahead of the colours of a view.
bool is_shadow_map(const Take& take, const Framebuffer& target) {
    if (std::ranges::any_of(target.attachments, [&](const Attachment& image) {
            return image.is_color() || image.id.kind != GL_TEXTURE || take.twins.has_twins(image.id);
        }))
        return false;
    const Size size = target.size();
    return std::ranges::none_of(take.window_sizes, [&](const auto& entry) {
        const Size window = entry.second;
        return size == window || (size.width != size.height && Rect::of(window).contains(Rect::of(size)));
    });
}

/// Twins sample each pixel finely, and these would smear them by a pixel of the window.
void turn_off_smoothing(Scope& scope) {
    if (!gl().es) scope.disable({GL_MULTISAMPLE, GL_LINE_SMOOTH, GL_POLYGON_SMOOTH});
}

/// Moves everything that tells a draw where in a pixel it is.
class Shift {
public:
    Shift(Scope& scope, Grid grid, const std::vector<Program*>& programs, Lineage& lineage)
        : grid_(grid), viewports_(current_context->uses_viewport_array ? gl().integer(GL_MAX_VIEWPORTS) : 1) {
        for (GLuint i = 0; i < viewports_.size(); ++i) {
            gl().GetFloati_v(GL_VIEWPORT, i, viewports_[i].data());
            scope.at_end([i, before = viewports_[i]] { shift_viewport(i, before, {}); });
        }
        if (!programs.empty()) use_patch(scope, programs, lineage);
    }

    [[nodiscard]] float bias() const { return -std::log2(static_cast<float>(grid_.side)); }

    void select(int twin) const {
        for (GLuint i = 0; i < viewports_.size(); ++i) shift_viewport(i, viewports_[i], grid_.offset(twin));
        if (patched_ != nullptr) patched_->set_twin(grid_.offset(twin), bias());
    }

private:
    void use_patch(Scope& scope, const std::vector<Program*>& programs, Lineage& lineage) {
        Program& program = *programs.back();
        if (program.sources.empty())
            lineage.notes.emplace("any pattern that a shader without source code makes from gl_FragCoord");
        if (!program.needs_patch()) return;
        patched_ = gl().integer(GL_CURRENT_PROGRAM) != 0 ? program.patched() : nullptr;
        if (patched_ == nullptr) {
            lineage.notes.emplace(program.fragment.reads_position
                                      ? "what a shader that cannot be patched makes from gl_FragCoord"
                                      : "the textures of a shader that cannot be patched");
            return;
        }
        scope.use_program(patched_->name());
        patched_->catch_up();
    }

    Grid grid_;
    std::vector<std::array<float, 4>> viewports_;
    const PatchedProgram* patched_ = nullptr;
};

}  // namespace

void replay(Take& take, const Draw& draw) {
    if (gl().enabled(GL_RASTERIZER_DISCARD)) return;
    const bool tests =
        draw.kind != Draw::Kind::arrays || gl().enabled(GL_DEPTH_TEST) || gl().enabled(GL_STENCIL_TEST);
    const Framebuffer target =
        take.framebuffer(GL_DRAW_FRAMEBUFFER, tests ? all_buffers : GL_COLOR_BUFFER_BIT);
    if (!target.can_have_twins() || is_shadow_map(take, target)) return leave_alone(take, target);

    Scope scope;
    const std::vector<Program*> programs = take.programs.in_use();
    const Sandbox sandbox(scope, programs);
    sandbox.reset();
    Sources sources(take, draw, programs, target.size());
    Lineage lineage = sources.lineage();
    if (gl().integer(GL_SAMPLES) > 1 && gl().enabled(GL_SAMPLE_ALPHA_TO_COVERAGE))
        lineage.notes.emplace("edges that are cut by alpha to coverage, which come out solid");

    // Twins that are made later start as copies, so until there is detail there is nothing to repeat.
    const auto has_twins = [&](const Attachment& image) { return take.twins.has_twins(image.id); };
    if (lineage.drawn || sources.have_twins() || std::ranges::any_of(target.attachments, has_twins)) {
        for (const Attachment& image : target.attachments) take.twins.for_writing(image);
        const Grid grid = take.twins.grid();
        sources.bind(scope, lineage);
        std::optional<Shift> shift;
        if (!sources.are_copied()) sources.bias(scope, shift.emplace(scope, grid, programs, lineage).bias());
        turn_off_smoothing(scope);

        const TwinFramebuffer framebuffer(scope, GL_DRAW_FRAMEBUFFER, take.twins, target);
        for (int twin = 0; twin < grid.count(); ++twin) {
            framebuffer.select(twin);
            sources.select(twin);
            if (shift) shift->select(twin);
            sandbox.reset();
            draw.repeat();
        }
        if (gl().take_error() == GL_OUT_OF_MEMORY) throw std::bad_alloc();
    }

    if (draw.notes != nullptr) lineage.notes.insert(draw.notes->begin(), draw.notes->end());
    for (const Attachment& attachment : target.attachments) {
        Image& image = take.twins.record(attachment.id, attachment.size);
        if (attachment.is_color() && sources.replace_target()) image.lineage = {};
        image.lineage.add(lineage);
        image.lineage.reworked = image.lineage.reworked || !attachment.id.is_window();
        image.is_blank = false;
        image.used = gl().rect(GL_VIEWPORT).size();
    }
}

std::function<void(int twin)> prepare_fixed_function(Scope& scope, Take& take, Size target) {
    Lineage unused;
    const Shift shift(scope, take.twins.grid(), {}, unused);
    Sources(take, {}, {}, target).bias(scope, shift.bias());
    turn_off_smoothing(scope);
    return [shift](int twin) { shift.select(twin); };
}

void leave_alone(Take& take, const Framebuffer& target) {
    for (const Attachment& image : target.attachments) {
        // A smaller level of a texture leaves the twins of its first level good.
        if (!image.can_have_twins() && take.twins.has_twins(image.id)) continue;
        take.twins.forget(image.id);
        take.twins.record(image.id, image.size).lineage.notes = {
            !image.is_color() && !image.size.empty() ? "a shadow map of " + text(image.size)
            : image.target == GL_NONE ? "a cube map, a layer or a smaller level that the program draws into"
                                      : "a picture of " + text(image.size) + " in an unusual format"};
    }
}

}  // namespace capture
