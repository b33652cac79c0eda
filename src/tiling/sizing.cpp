#include <mural/sizing.hpp>

#include "core/fail.hpp"
#include "core/text.hpp"

#include <charconv>
#include <cmath>
#include <optional>

namespace mural {
namespace {

constexpr double inch = 25.4;

struct Millimetres {
    double width;
    double height;
};

Size rounded(double width, double height) {
    const auto side = [](double length) {
        return static_cast<int>(std::lround(std::clamp<double>(length, 0, INT32_MAX)));
    };
    const Size size{side(width), side(height)};
    check_image_size(size);
    return size;
}

std::optional<Millimetres> named_sheet(std::string_view name) {
    if (name == "letter") return Millimetres{8.5 * inch, 11 * inch};
    if (name == "legal") return Millimetres{8.5 * inch, 14 * inch};
    if (name == "tabloid") return Millimetres{11 * inch, 17 * inch};
    if (name.size() != 2 || (name[0] != 'a' && name[0] != 'b') || name[1] < '0' || name[1] > '6')
        return std::nullopt;

    // ISO 216: each sheet is the one before folded in half, rounded down to whole millimetres.
    Millimetres sheet = name[0] == 'a' ? Millimetres{841, 1189} : Millimetres{1000, 1414};
    for (char folds = '0'; folds < name[1]; ++folds) sheet = {std::floor(sheet.height / 2), sheet.width};
    return sheet;
}

std::optional<Millimetres> measured_sheet(std::string_view text) {
    Millimetres sheet{0, 0};
    const char* end = text.data() + text.size();
    const char* at = std::from_chars(text.data(), end, sheet.width, std::chars_format::fixed).ptr;
    if (at == end || *at != 'x') return std::nullopt;
    at = std::from_chars(at + 1, end, sheet.height, std::chars_format::fixed).ptr;

    for (const auto& [unit, length] : {std::pair{"mm", 1.0}, {"cm", 10.0}, {"in", inch}}) {
        if (std::string_view(at, end) == unit && sheet.width > 0 && sheet.height > 0) {
            return Millimetres{sheet.width * length, sheet.height * length};
        }
    }
    return std::nullopt;
}

}  // namespace

Size magnified(Size window, double factor) {
    if (!(factor > 0)) fail(ErrorCode::invalid_argument, "the magnification {} is not above 0", factor);
    return rounded(window.width * factor, window.height * factor);
}

Size reduced(Size size, int longest_side) {
    const double factor =
        std::min(1.0, static_cast<double>(longest_side) / std::max(size.width, size.height));
    return rounded(std::max(1.0, size.width * factor), std::max(1.0, size.height * factor));
}

Size paper_size(std::string_view paper, double dpi, bool landscape) {
    const std::string name = lower_case(paper);
    std::optional<Millimetres> sheet = named_sheet(name);
    if (!sheet) sheet = measured_sheet(name);
    if (!sheet) {
        fail(ErrorCode::invalid_argument,
             "'{}' is no paper size: use A0 to A6, B0 to B6, Letter, Legal, Tabloid, or a size in mm, "
             "cm or in, such as 600x400mm",
             paper);
    }
    if (!(dpi > 0)) fail(ErrorCode::invalid_argument, "{} dpi is not above 0", dpi);
    if (landscape && sheet->width < sheet->height) std::swap(sheet->width, sheet->height);
    return rounded(sheet->width / inch * dpi, sheet->height / inch * dpi);
}

}  // namespace mural
