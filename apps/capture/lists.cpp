#include "lists.hpp"

#include "replay.hpp"

#include <stdexcept>
#include <utility>

namespace capture {
namespace {

/// One of the fixed-function matrix stacks. A list need not pop what it pushes.
class MatrixStack {
public:
    MatrixStack(GLenum mode, GLenum top, GLenum depth) : mode_(mode), top_(top), depth_(depth) {
        const GLenum mode_before = gl().integer(GL_MATRIX_MODE);
        gl().MatrixMode(mode_);
        matrices_.resize(gl().integer(depth_));
        for (std::size_t i = matrices_.size(); i-- > 0;) {
            matrices_[i] = gl().floats<16>(top_);
            if (i > 0) gl().PopMatrix();
        }
        gl().MatrixMode(mode_before);
        restore();
    }

    void restore() const {
        const int depth = gl().integer(depth_);
        if (depth == std::ssize(matrices_) && gl().floats<16>(top_) == matrices_.back()) return;
        const GLenum mode_before = gl().integer(GL_MATRIX_MODE);
        gl().MatrixMode(mode_);
        for (int i = 1; i < depth; ++i) gl().PopMatrix();
        for (std::size_t i = 0; i < matrices_.size(); ++i) {
            if (i > 0) gl().PushMatrix();
            // Drivers remember how a matrix was made, and round accordingly: leave it alone if it is right.
            if (gl().floats<16>(top_) != matrices_[i]) gl().LoadMatrixf(matrices_[i].data());
        }
        gl().MatrixMode(mode_before);
    }

private:
    GLenum mode_;
    GLenum top_;
    GLenum depth_;
    std::vector<mural::Matrix> matrices_;
};

/// Runs `call` between a push and a pop of these attributes.
void keeping(GLbitfield attributes, const std::function<void()>& call) {
    // Mesa holds back changes to the current colour and its like, and does not pop those that it holds.
    const auto settle = [] { return gl().floats<4>(GL_CURRENT_COLOR); };
    settle();
    const int depth = gl().integer(GL_ATTRIB_STACK_DEPTH);
    gl().PushAttrib(attributes);
    if (gl().integer(GL_ATTRIB_STACK_DEPTH) == depth)
        throw std::runtime_error("the program's attribute stack is full");
    call();
    settle();
    if (gl().integer(GL_ATTRIB_STACK_DEPTH) <= depth)
        throw std::runtime_error(
            "a display list pops attributes that it did not push, so it cannot be run twice");
    for (int left = gl().integer(GL_ATTRIB_STACK_DEPTH); left > depth; --left) gl().PopAttrib();
}

void replay_list(GLuint list) {
    with_take([&](Take& take) {
        replay_lists(
            take, [&] { gl().CallList(list); }, current_context->group->bitmap_lists.contains(list));
    });
}

}  // namespace

void replay_lists(Take& take, const std::function<void()>& call, bool has_bitmaps) {
    const std::array stacks{MatrixStack(GL_MODELVIEW, GL_MODELVIEW_MATRIX, GL_MODELVIEW_STACK_DEPTH),
                            MatrixStack(GL_PROJECTION, GL_PROJECTION_MATRIX, GL_PROJECTION_STACK_DEPTH),
                            MatrixStack(GL_TEXTURE, GL_TEXTURE_MATRIX, GL_TEXTURE_STACK_DEPTH)};
    std::set<std::string> notes;
    if (has_bitmaps) notes.emplace(bitmap_note);
    const auto call_and_watch = [&] {
        const GLuint program = gl().integer(GL_CURRENT_PROGRAM);
        const auto viewport = gl().floats<4>(GL_VIEWPORT);
        call();
        if (gl().floats<4>(GL_VIEWPORT) != viewport)
            notes.emplace("a display list that sets its own viewport");
        gl().UseProgram(program);
    };
    const auto repeat = [&] {
        keeping(GL_ALL_ATTRIB_BITS, call_and_watch);
        for (const MatrixStack& stack : stacks) stack.restore();
    };
    replay(take, {repeat, Draw::unknown, Draw::Kind::list, &notes});
}

GLenum begin_list(GLuint list, GLenum mode) {
    if (current_context == nullptr || current_context->open_list != 0) return mode;
    // Twins can only get a list once it is whole, and must get it before the window does.
    current_context->runs_open_list = mode == GL_COMPILE_AND_EXECUTE && is_captured();
    current_context->open_list = list;
    with_group([&](Group& group) { group.bitmap_lists.erase(list); });
    return current_context->runs_open_list ? GL_COMPILE : mode;
}

void end_list() {
    if (current_context == nullptr) return;
    const GLuint list = std::exchange(current_context->open_list, 0);
    if (!std::exchange(current_context->runs_open_list, false)) return;
    replay_list(list);
    gl().CallList(list);
}

bool begin_immediate(const std::function<void()>& begin) {
    if (!gl().legacy) return false;
    const auto color = gl().floats<4>(GL_CURRENT_COLOR);
    const auto normal = gl().floats<4>(GL_CURRENT_NORMAL);
    const auto coordinates = gl().floats<4>(GL_CURRENT_TEXTURE_COORDS);
    const bool is_first_unit = gl().integer(GL_ACTIVE_TEXTURE) == GL_TEXTURE0;
    current_context->open_list = gl().GenLists(1);
    current_context->list_is_scratch = true;
    gl().NewList(current_context->open_list, GL_COMPILE);
    begin();
    // In a list, Mesa gives the vertices before an attribute's first value that value, not the current one.
    gl().Color4fv(color.data());
    gl().Normal3fv(normal.data());
    if (is_first_unit) gl().TexCoord4fv(coordinates.data());
    return true;
}

void end_immediate() {
    if (current_context == nullptr || !std::exchange(current_context->list_is_scratch, false)) return;
    gl().EndList();
    const GLuint list = std::exchange(current_context->open_list, 0);
    const auto call = [&] { gl().CallList(list); };
    with_take([&](Take& take) {
        replay(take, {[&] { keeping(GL_CURRENT_BIT | GL_LIGHTING_BIT, call); }, Draw::unknown});
    });
    call();
    gl().DeleteLists(list, 1);
}

}  // namespace capture
