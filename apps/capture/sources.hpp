#pragma once

#include "probe.hpp"
#include "replay.hpp"

namespace capture {

/// The textures that a draw samples, and what each twin gets in their place.
///
/// A draw that shows a texture pixel for pixel is a copy, as in post-processing and compositing: each twin
/// reads the texture's twin, and nothing is shifted. Any other draw is shifted, and reads the texture's twins
/// merged into one large texture.
class Sources {
public:
    /// May draw into scratch framebuffers, to see what `draw` covers.
    Sources(Take& take, const Draw& draw, const std::vector<Program*>& programs, Size target);

    /// What the draw adds to its target's.
    [[nodiscard]] const Lineage& lineage() const { return lineage_; }
    [[nodiscard]] bool have_twins() const;
    /// Whether nothing of the target's earlier colours is left after the draw.
    [[nodiscard]] bool replace_target() const;

    /// Settles what stands in for each texture. It holds until `scope` ends.
    void bind(Scope& scope, Lineage& lineage);
    /// Final after `bind`.
    [[nodiscard]] bool are_copied() const { return are_copied_; }
    /// Makes textures show the level of detail that a large window would.
    void bias(Scope& scope, float bias) const;
    void select(int twin) const;

private:
    struct Source {
        int unit;
        GLenum target;
        GLuint name;
        Size size;
        /// Null unless it was drawn or computed.
        Image* image = nullptr;
        bool reads_twins = false;
        Mirror mirror{};

        [[nodiscard]] bool has_twins() const { return image != nullptr && !image->twins.empty(); }
    };

    void find(const std::vector<std::pair<int, GLenum>>& units);
    [[nodiscard]] bool is_worth_a_look();
    void look_at_coverage();
    void trace_lineage(const std::vector<Program*>& programs);
    void choose_stand_ins(Lineage& lineage);
    void find_mirrors();

    Take& take_;
    const Draw& draw_;
    Size target_;
    bool is_fixed_function_;
    glsl::Traits traits_;
    std::vector<Source> sources_;
    Coverage coverage_;
    bool are_copied_ = false;
    Lineage lineage_;
};

}  // namespace capture
