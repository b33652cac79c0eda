#pragma once

#include "support/pictures.hpp"
#include "support/words.hpp"

#include <algorithm>

namespace mural::test {

/// Runs the command in a folder that holds `wedge.obj`, with no display.
class Command : public testing::Test {
protected:
    static constexpr std::string_view wedge =
        "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

    Command() { folder.write("wedge.obj", wedge); }

    [[nodiscard]] Words in_folder(const Words& words) const {
        return Words{"env", "-C", folder.path(), "-u", "DISPLAY"} + words;
    }

    /// Small, unless the arguments give a size.
    [[nodiscard]] static Words render_words(const Words& arguments) {
        const bool sized = std::ranges::contains(arguments, "--paper");
        return Words{built("mural"), "render"} + (sized ? Words{} : Words{"--size=96x64"}) + arguments;
    }
    [[nodiscard]] Outcome render(const Words& arguments, std::string_view input = "") const {
        return run(in_folder(render_words(arguments)), input);
    }
    /// Throws if it fails.
    void must_render(const Words& arguments) const { output_of(in_folder(render_words(arguments))); }

    /// The wedge with these flags.
    [[nodiscard]] Image picture(const Words& flags) const {
        must_render(Words{"wedge.obj", "-o", "picture.png"} + flags);
        return read_png(folder / "picture.png");
    }

    /// Starts a long run, and sends it Ctrl-C once it is drawing.
    [[nodiscard]] Outcome interrupt(const Words& arguments) const;

    TempFolder folder;
};

}  // namespace mural::test
