#include "stage.hpp"

#include <vector>

namespace subject {
namespace {

constexpr int blades = 9;
constexpr std::array<float, 9> blade{-0.2F, 0.1F, 0.4F, 1.7F, -0.1F, -0.6F, 1.5F, 0.25F, 0.7F};

void begin_frame(int frame) {
    clear();
    glEnable(GL_DEPTH_TEST);
    glLoadIdentity();
    glRotatef(7.0F * frame, 0, 0, 1);
}

/// Calls `draw` for each blade of a fan, with a colour and a matrix for it.
void fan(const std::function<void()>& draw) {
    for (int i = 0; i < blades; ++i) {
        glColor3f(i % 2 * 0.8F + 0.2F, i % 3 * 0.4F, i % 5 * 0.2F);
        glRotatef(360.0F / blades, 0, 0, 1);
        draw();
    }
}

void draw_blade(GLenum mode) {
    glBegin(mode);
    for (int i = 0; i < 3; ++i) glVertex3fv(&blade.at(3 * i));
    glEnd();
}

Painter arrays(const Stage& /*stage*/) {
    for (const GLenum feature : {GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL, GL_FOG}) glEnable(feature);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(3, GL_FLOAT, 0, blade.data());
    return [](int frame) {
        begin_frame(frame);
        fan([] { glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, std::array{0, 1, 2}.data()); });
    };
}

/// The first vertex takes the colour from before `glBegin`, and the last one leaves its own behind.
Painter immediate(const Stage& /*stage*/) {
    return [](int frame) {
        begin_frame(frame);
        fan([] {
            glBegin(GL_TRIANGLES);
            glVertex3fv(blade.data());
            glVertex3fv(&blade[3]);
            glColor3f(1, 1, 1);
            glVertex3fv(&blade[6]);
            glEnd();
        });
        glRectf(-0.31F, -0.2F, 0.1F, 0.33F);
    };
}

/// These lists change state for what follows them, and do not pop what they push. With `only=1`, the frame
/// has no other drawing.
Painter lists(const Stage& stage) {
    const GLuint first = glGenLists(3);
    glNewList(first, GL_COMPILE);
    draw_blade(GL_TRIANGLES);
    glPushMatrix();
    glScalef(0.9F, 0.9F, 1);
    glColor3f(1, 1, 1);
    glEndList();
    glNewList(first + 1, GL_COMPILE);
    glRectf(0.5F, 0.5F, 0.6F, 0.9F);
    glPopMatrix();
    glTranslatef(0.01F, 0, 0);
    glEndList();
    return [first, only = stage.options.number("only") != 0](int frame) {
        begin_frame(frame);
        fan([first] {
            glCallList(first);
            glCallLists(1, GL_UNSIGNED_INT, std::array{first + 1}.data());
        });
        if (only) return;
        glNewList(first + 2, GL_COMPILE_AND_EXECUTE);
        glRotatef(20, 0, 0, 1);
        draw_blade(GL_TRIANGLES);
        glEndList();
    };
}

Painter lines_and_points(const Stage& stage) {
    glLineWidth(static_cast<float>(stage.zoom));
    glPointSize(5.0F * stage.zoom);
    return [](int frame) {
        begin_frame(frame);
        glDisable(GL_DEPTH_TEST);
        fan([] {
            glBegin(GL_LINES);
            glVertex2f(-2, 0.4F);
            glVertex2f(2, 0.4F);
            glEnd();
            glBegin(GL_POINTS);
            glVertex2f(0.2F, 0);
            glEnd();
        });
    };
}

/// Each level of the texture has a colour of its own, so a wrong level of detail shows.
Painter mipmaps(const Stage& stage) {
    constexpr int side = 1024;
    constexpr int levels = 7;
    const GLuint texture = make_texture(GL_RGBA8, {side, side}, levels);
    for (int level = 0; level < levels; ++level) {
        const std::vector<std::array<std::uint8_t, 4>> texels(
            side * side >> 2 * level,
            {std::uint8_t(120 + 12 * level), std::uint8_t(240 - 12 * level), 0, 255});
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, side >> level, side >> level, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels.data());
    }
    if (!stage.options.text("profile").empty()) {
        return [texture, sheet = Sheet("texture(picture, place)", true)](int /*frame*/) {
            clear();
            sheet.draw(texture);
        };
    }
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_TEXTURE_GEN_S);
    glEnable(GL_TEXTURE_GEN_T);
    return [](int frame) {
        begin_frame(frame);
        fan([] { draw_blade(GL_TRIANGLES); });
    };
}

/// Two magenta squares of 8 pixels, with 8 between them.
Painter bitmaps(const Stage& stage) {
    return [paint = immediate(stage)](int frame) {
        paint(frame);
        glColor3f(1, 0, 1);
        glWindowPos2i(8, 8);
        const std::vector<GLubyte> block(32, 0xFF);
        for (int i = 0; i < 2; ++i) glBitmap(8, 8, 0, 0, 16, 0, block.data());
    };
}

Painter accumulation(const Stage& stage) {
    return [paint = immediate(stage)](int frame) {
        paint(frame);
        glAccum(GL_LOAD, 1);
        glAccum(GL_RETURN, 1);
    };
}

/// Picks before it draws, and prints the hits.
Painter picking(const Stage& stage) {
    return [paint = immediate(stage)](int frame) {
        std::array<GLuint, 1024> hits{};
        glSelectBuffer(hits.size(), hits.data());
        glRenderMode(GL_SELECT);
        glInitNames();
        paint(frame);
        std::printf("hits %d\n", glRenderMode(GL_RENDER));
        paint(frame);
    };
}

}  // namespace

Scenes fixed_function_scenes() {
    return {{"arrays", arrays},
            {"immediate", immediate},
            {"lists", lists},
            {"lines_and_points", lines_and_points},
            {"mipmaps", mipmaps},
            {"bitmaps", bitmaps},
            {"accumulation", accumulation},
            {"picking", picking}};
}

}  // namespace subject
