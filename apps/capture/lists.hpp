#pragma once

#include "take.hpp"

/// Display lists, and immediate mode, which is repeated as a display list.
namespace capture {

inline constexpr const char* bitmap_note = "text and pictures from glBitmap, glDrawPixels or glCopyPixels";

void push_attributes(GLbitfield attributes);
void pop_attributes();

/// The fixed-function matrix stacks, whole: a list need not pop what it pushes.
class MatrixStacks {
public:
    MatrixStacks();

    void restore() const;

private:
    struct Stack {
        GLenum mode;
        GLenum top;
        GLenum depth;
        std::vector<mural::Matrix> matrices{};
    };

    std::array<Stack, 3> stacks_{{{GL_MODELVIEW, GL_MODELVIEW_MATRIX, GL_MODELVIEW_STACK_DEPTH},
                                  {GL_PROJECTION, GL_PROJECTION_MATRIX, GL_PROJECTION_STACK_DEPTH},
                                  {GL_TEXTURE, GL_TEXTURE_MATRIX, GL_TEXTURE_STACK_DEPTH}}};
};

/// A call of display lists. They may change any state, which is put back after each time.
class RepeatableLists {
public:
    RepeatableLists(std::function<void()> call, bool has_bitmaps);

    void repeat();
    /// What of them has only the window's detail, as far as `repeat` has seen.
    [[nodiscard]] const std::set<std::string>& notes() const { return notes_; }

private:
    std::function<void()> call_;
    MatrixStacks matrices_;
    std::set<std::string> notes_;
};

void replay_lists(Take& take, const std::function<void()>& call, bool has_bitmaps);

/// The mode in which the list must really be compiled.
GLenum begin_list(GLuint list, GLenum mode);
/// Follows `glEndList`.
void end_list();

/// For a `glBegin` that is captured, which `begin` makes. False if `begin` was not called.
bool begin_immediate(const std::function<void()>& begin);
/// Follows `glEnd`.
void end_immediate();

}  // namespace capture
