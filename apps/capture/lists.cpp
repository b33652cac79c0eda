#include "lists.hpp"

#include "replay.hpp"

#include <stdexcept>
#include <utility>

namespace capture {
namespace {

/// Mesa holds back changes to the current colour and its like until it is asked, and does not pop what it
/// holds.
void settle_current_values() {
    [[maybe_unused]] const auto color = gl().floats<4>(GL_CURRENT_COLOR);
}

/// Mesa's threaded dispatch answers for integers from a copy of its own, in which the matrix mode starts as
/// 0.
int true_integer(GLenum name) {
    return static_cast<int>(gl().floats<1>(name)[0]);
}

/// Runs `call` between a push and a pop of these attributes.
void keeping(GLbitfield attributes, const std::function<void()>& call) {
    const int depth = true_integer(GL_ATTRIB_STACK_DEPTH);
    push_attributes(attributes);
    if (true_integer(GL_ATTRIB_STACK_DEPTH) == depth)
        throw std::runtime_error("the program's attribute stack is full");
    call();
    if (true_integer(GL_ATTRIB_STACK_DEPTH) <= depth)
        throw std::runtime_error(
            "a display list pops attributes that it did not push, so it cannot be run twice");
    for (int left = true_integer(GL_ATTRIB_STACK_DEPTH); left > depth; --left) pop_attributes();
}

void replay_list(GLuint list) {
    with_take([&](Take& take) {
        replay_lists(take, [&] { gl().CallList(list); }, current_context->group->bitmap_lists.contains(list));
    });
}

}  // namespace

void push_attributes(GLbitfield attributes) {
    settle_current_values();
    gl().PushAttrib(attributes);
}

void pop_attributes() {
    settle_current_values();
    gl().PopAttrib();
}

MatrixStacks::MatrixStacks() {
    const GLenum mode_before = true_integer(GL_MATRIX_MODE);
    for (Stack& stack : stacks_) {
        gl().MatrixMode(stack.mode);
        stack.matrices.resize(true_integer(stack.depth));
        for (std::size_t i = stack.matrices.size(); i-- > 0;) {
            stack.matrices[i] = gl().floats<16>(stack.top);
            if (i > 0) gl().PopMatrix();
        }
    }
    gl().MatrixMode(mode_before);
    restore();
}

void MatrixStacks::restore() const {
    const GLenum mode_before = true_integer(GL_MATRIX_MODE);
    for (const Stack& stack : stacks_) {
        gl().MatrixMode(stack.mode);
        for (int depth = true_integer(stack.depth); depth > 1; --depth) gl().PopMatrix();
        for (std::size_t i = 0; i < stack.matrices.size(); ++i) {
            if (i > 0) gl().PushMatrix();
            if (gl().floats<16>(stack.top) != stack.matrices[i]) gl().LoadMatrixf(stack.matrices[i].data());
        }
    }
    gl().MatrixMode(mode_before);
}

RepeatableLists::RepeatableLists(std::function<void()> call, bool has_bitmaps) : call_(std::move(call)) {
    if (has_bitmaps) notes_.emplace(bitmap_note);
}

void RepeatableLists::repeat() {
    keeping(GL_ALL_ATTRIB_BITS, [&] {
        const GLuint program = gl().integer(GL_CURRENT_PROGRAM);
        const auto viewport = gl().floats<4>(GL_VIEWPORT);
        call_();
        if (gl().floats<4>(GL_VIEWPORT) != viewport)
            notes_.emplace("a display list that sets its own viewport");
        if (GLuint(gl().integer(GL_CURRENT_PROGRAM)) != program) gl().UseProgram(program);
    });
    matrices_.restore();
}

void replay_lists(Take& take, const std::function<void()>& call, bool has_bitmaps) {
    RepeatableLists lists(call, has_bitmaps);
    replay(take, {[&] { lists.repeat(); }, Draw::unknown, Draw::Kind::list, &lists.notes()});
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
