#include "sources.hpp"

namespace capture {
namespace {

constexpr int vertices_of_a_rectangle = 6;

std::string upload_note(Size size) {
    return "a picture of " + text(size) + " that the program made without OpenGL";
}

/// The units that fixed function samples, each with the target that wins there.
std::vector<std::pair<int, GLenum>> fixed_function_units() {
    std::vector<std::pair<int, GLenum>> units;
    if (!gl().legacy) return units;
    const bool is_assembly =
        gl().has_extension("ARB_fragment_program") && gl().enabled(GL_FRAGMENT_PROGRAM_ARB);
    for (int unit = gl().integer(GL_MAX_TEXTURE_UNITS); unit-- > 0;) {
        Scope scope;
        scope.select_unit(unit);
        for (const GLenum target : {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE, GL_TEXTURE_2D}) {
            if (is_assembly ? bound_texture(target) == 0 : !gl().enabled(target)) continue;
            units.emplace_back(unit, target);
            break;
        }
    }
    return units;
}

/// Gives textures the parameters of the one that the active unit has, and leaves the last of them bound.
void copy_parameters(GLenum target, std::span<const Owned> textures) {
    if (target == GL_TEXTURE_2D_MULTISAMPLE) return;
    std::vector<std::pair<GLenum, std::array<float, 4>>> values;
    for (const GLenum name :
         {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T,
          GL_TEXTURE_BORDER_COLOR, GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_COMPARE_FUNC, GL_TEXTURE_SWIZZLE_R,
          GL_TEXTURE_SWIZZLE_G, GL_TEXTURE_SWIZZLE_B, GL_TEXTURE_SWIZZLE_A, GL_TEXTURE_MAX_LEVEL,
          GL_TEXTURE_MAX_ANISOTROPY, GL_TEXTURE_SRGB_DECODE_EXT, GL_DEPTH_STENCIL_TEXTURE_MODE,
          GL_DEPTH_TEXTURE_MODE}) {
        std::array<float, 4> value{};
        gl().take_error();
        gl().GetTexParameterfv(target, name, value.data());
        if (gl().take_error() == GL_NO_ERROR) values.emplace_back(name, value);
    }
    for (const Owned& texture : textures) {
        gl().BindTexture(target, texture.name());
        for (const auto& [name, value] : values) gl().TexParameterfv(target, name, value.data());
    }
}

/// `get` and `set` reach one kind of bias.
void add_bias(Scope& scope, float bias, auto get, auto set) {
    float before = 0;
    get(&before);
    scope.at_end([=] { set(before); });
    set(before + bias);
}

}  // namespace

Sources::Sources(Take& take, const Draw& draw, const std::vector<Program*>& programs, Size target)
    : take_(take), draw_(draw), target_(target), is_fixed_function_(programs.empty()) {
    if (draw.kind == Draw::Kind::pixels) {
        are_copied_ = true;
        return;
    }
    if (programs.empty()) find(fixed_function_units());
    for (const Program* program : programs) {
        find(program->texture_units());
        traits_ = program->fragment;
    }
    if (is_worth_a_look()) look_at_coverage();
    trace_lineage(programs);
}

void Sources::find(const std::vector<std::pair<int, GLenum>>& units) {
    const Group& group = *current_context->group;
    for (const auto& [unit, target] : units) {
        const auto is_known = [&, at = std::pair(unit, target)](const Source& source) {
            return at == std::pair(source.unit, source.target);
        };
        if (std::ranges::any_of(sources_, is_known)) continue;
        Scope scope;
        scope.select_unit(unit);
        Source source{unit, target, bound_texture(target), texture_size(target)};
        const ImageId id = ImageId::of(GL_TEXTURE, source.name);
        const bool is_made = group.targets.contains(source.name) || group.stores.contains(source.name);
        source.image = is_made ? &take_.twins.for_reading(id, source.size) : take_.twins.find(id);
        if (!source.size.empty()) sources_.push_back(source);
    }
}

bool Sources::is_worth_a_look() {
    if (sources_.empty() || draw_.vertices > vertices_of_a_rectangle) return false;
    const Size viewport = gl().rect(GL_VIEWPORT).size();
    return std::ranges::any_of(
               sources_,
               [&](const Source& source) { return source.image != nullptr || source.size == viewport; }) ||
           take_.looks_at_sprites-- > 0;
}

void Sources::look_at_coverage() {
    const auto has_size = [&](Size size) {
        return std::ranges::any_of(sources_, [&](const Source& source) {
            return source.size == size && (source.image != nullptr || !take_.takes_collages);
        });
    };
    coverage_ = find_coverage(draw_.repeat, target_);
    // A copy may leave holes, or write only depth.
    const Rect viewport = gl().rect(GL_VIEWPORT);
    if ((traits_.discards || coverage_.box.empty()) && draw_.vertices != Draw::unknown &&
        has_size(viewport.size()))
        coverage_ = {viewport, true};
    are_copied_ = coverage_.fills_box && has_size(coverage_.box.size());
}

void Sources::trace_lineage(const std::vector<Program*>& programs) {
    const auto is_made = [](const Source& source) { return source.image != nullptr; };
    const bool only_shows = are_copied_ || (coverage_.fills_box && std::ranges::all_of(sources_, is_made));
    const bool is_background = coverage_.fills_box && 2 * coverage_.box.size().area() >= target_.area();
    for (const Source& source : sources_) {
        if (is_made(source)) {
            lineage_.add(source.image->lineage);
        } else if (are_copied_ && source.size == coverage_.box.size()) {
            lineage_.add({.uploaded = true, .notes = {upload_note(source.size)}});
        } else if (source.size == target_ ||
                   (is_background && !are_copied_ && source.size.width <= coverage_.box.width)) {
            lineage_.notes.insert(upload_note(source.size));
        }
    }
    if (only_shows && traits_.filters && have_twins())
        lineage_.notes.emplace("the spacing of the samples of a full-screen effect, such as a blur");

    const auto reads_buffers = [](const Program* program) {
        return !program->bindings(GL_SHADER_STORAGE_BLOCK).empty();
    };
    if (take_.has_dispatched && draw_.vertices <= vertices_of_a_rectangle && traits_.reads_position &&
        !have_twins() && std::ranges::any_of(programs, reads_buffers)) {
        lineage_.add({.computed = true, .notes = {"a picture that shaders computed into a buffer"}});
    } else if (!only_shows || take_.takes_collages) {
        lineage_.drawn = true;
    }
}

bool Sources::have_twins() const {
    return std::ranges::any_of(sources_, &Source::has_twins);
}

bool Sources::replace_target() const {
    return coverage_.fills_box && coverage_.box == Rect::of(target_) && !traits_.discards &&
           std::ranges::none_of(
               std::array<GLenum, 4>{GL_BLEND, GL_SCISSOR_TEST, GL_DEPTH_TEST, GL_STENCIL_TEST},
               [](GLenum test) { return gl().enabled(test); }) &&
           gl().integer(GL_COLOR_WRITEMASK) != GL_FALSE;
}

void Sources::choose_stand_ins(Lineage& lineage) {
    const auto can_merge = [&](const Source& source) {
        return !source.has_twins() || (!traits_.counts_texels && take_.twins.merge(*source.image));
    };
    // A rectangle that cannot have large textures does best with twins, even at another scale.
    if (coverage_.fills_box && !are_copied_) are_copied_ = !std::ranges::all_of(sources_, can_merge);

    for (Source& source : sources_) {
        if (!source.has_twins() || (!are_copied_ && can_merge(source))) continue;
        const bool is_aligned = source.size == target_ ||
                                source.image->used == gl().rect(GL_VIEWPORT).size() ||
                                (are_copied_ && source.size == coverage_.box.size());
        source.reads_twins = are_copied_ || is_aligned;
        if (!is_aligned)
            lineage.notes.insert("a picture of " + text(source.size) + " that is shown at another scale");
        if (!source.reads_twins) source.image = nullptr;
    }
}

void Sources::find_mirrors() {
    std::optional<Mirror> found;
    for (Source& source : sources_) {
        if (!source.reads_twins || !source.image->shape.is_color() || source.image->shape.samples > 0)
            continue;
        source.mirror = find_mirror(draw_.repeat, target_, coverage_.box, source.unit, source.image->shape);
        if (!found) found = source.mirror;
    }
    for (Source& source : sources_) {
        if (source.reads_twins && !source.image->shape.is_color()) source.mirror = found.value_or(Mirror{});
    }
}

void Sources::bind(Scope& scope, Lineage& lineage) {
    choose_stand_ins(lineage);
    if (are_copied_) find_mirrors();
    for (const Source& source : sources_) {
        if (!source.has_twins()) continue;
        const Image& image = *source.image;
        // Smaller levels hold averages, which are the same for every twin.
        for (int level = 1; source.reads_twins && level < image.shape.levels; ++level)
            copy_original(image.shape, level, image.twins);
        scope.at_end([source] {
            Scope restoring;
            restoring.select_unit(source.unit);
            gl().BindTexture(source.target, source.name);
        });
        Scope binding;
        binding.select_unit(source.unit);
        copy_parameters(source.target,
                        source.reads_twins ? std::span(image.twins) : std::span(&image.merged, 1));
    }
}

void Sources::bias(Scope& scope, float bias) const {
    if (gl().es) return;
    const int active = gl().integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    const auto bias_unit = [&](int unit) {
        scope.select_unit(unit);
        add_bias(
            scope, bias,
            [](float* value) { gl().GetTexEnvfv(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, value); },
            [](float value) { gl().TexEnvf(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, value); });
    };
    // A unit's bias also reaches the textures that a display list binds.
    if (is_fixed_function_ && gl().legacy) bias_unit(0);

    std::set<std::pair<bool, GLuint>> biased;
    for (const Source& source : sources_) {
        if (source.reads_twins || source.target == GL_TEXTURE_2D_MULTISAMPLE) continue;
        if (is_fixed_function_) {
            if (source.unit != 0) bias_unit(source.unit);
            continue;
        }
        scope.select_unit(source.unit);
        const GLuint sampler = gl().integer(GL_SAMPLER_BINDING);
        if (!biased.emplace(sampler != 0, sampler != 0 ? sampler : source.name).second) continue;
        add_bias(
            scope, bias,
            [&](float* value) {
                sampler != 0 ? gl().GetSamplerParameterfv(sampler, GL_TEXTURE_LOD_BIAS, value)
                             : gl().GetTexParameterfv(source.target, GL_TEXTURE_LOD_BIAS, value);
            },
            [sampler, target = source.target](float value) {
                sampler != 0 ? gl().SamplerParameterf(sampler, GL_TEXTURE_LOD_BIAS, value)
                             : gl().TexParameterfv(target, GL_TEXTURE_LOD_BIAS, &value);
            });
    }
    scope.select_unit(active);
}

void Sources::select(int twin) const {
    for (const Source& source : sources_) {
        if (!source.reads_twins) continue;
        Scope scope;
        scope.select_unit(source.unit);
        gl().BindTexture(source.target,
                         source.image->twins.at(source.mirror.source_of(twin, take_.twins.grid())).name());
    }
}

}  // namespace capture
