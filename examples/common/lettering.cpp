#include "lettering.hpp"

namespace example {

mural::Image lettering(std::string_view text) {
    constexpr std::string_view letters = "MURALXYZ";
    constexpr int advance = 6;
    constexpr std::array<std::string_view, 5> font{
        "#   # #   # ####   ###  #     #   # #   # ##### ",  //
        "## ## #   # #   # #   # #      # #   # #     #  ",  //
        "# # # #   # ####  ##### #       #     #     #   ",  //
        "#   # #   # #  #  #   # #      # #    #    #    ",  //
        "#   #  ###  #   # #   # ##### #   #   #   ##### ",
    };
    mural::Image image({advance * static_cast<int>(text.size()), font.size()},
                       {.alpha = mural::Alpha::premultiplied});
    for (int y = 0; y < image.size().height; ++y) {
        for (int x = 0; x < image.size().width; ++x) {
            const bool ink = font[y].at(advance * letters.find(text[x / advance]) + x % advance) == '#';
            std::fill_n(image.view().pixel(x, y), 4, ink ? 255 : 0);
        }
    }
    return image;
}

}  // namespace example
