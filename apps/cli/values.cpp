#include "values.hpp"

#include "messages.hpp"
#include "suggestion.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace cli {
namespace {

template <typename Number>
std::vector<Number> parse_list(std::string_view text, std::string_view separators, std::size_t count,
                               std::string_view form) {
    std::vector<Number> numbers(count);
    std::string_view rest = text;
    for (std::size_t i = 0; i < count; ++i) {
        rest.remove_prefix(std::min(rest.find_first_not_of(" +"), rest.size()));
        const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), numbers[i]);
        if (error == std::errc::result_out_of_range) throw UsageError("'{}' is too large", text);
        rest.remove_prefix(end - rest.data());
        rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
        const bool ends_well = i + 1 == count ? rest.empty() : rest.find_first_of(separators) == 0;
        if (error != std::errc() || !ends_well || !std::isfinite(numbers[i]))
            throw UsageError("'{}' is not {}", text, form);
        rest.remove_prefix(rest.empty() ? 0 : 1);
    }
    return numbers;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return lower;
}

double parse_number(std::string_view text) {
    return parse_list<double>(text, "", 1, "a number, such as 2.5")[0];
}

std::vector<int> parse_integers(std::string_view text, std::string_view separators, std::size_t count,
                                std::string_view form) {
    return parse_list<int>(text, separators, count, form);
}

mural::Size parse_size(std::string_view text) {
    const std::vector<int> sides = parse_integers(text, "xX,", 2, "a width and a height, such as 1920x1080");
    mural::check_image_size({sides[0], sides[1]});
    return {sides[0], sides[1]};
}

mural::Rect parse_rect(std::string_view text) {
    const std::vector<int> values = parse_integers(text, "x,", 4, "a rectangle as X,Y,WIDTH,HEIGHT");
    mural::check_image_size({values[2], values[3]});
    return {values[0], values[1], values[2], values[3]};
}

mural::scene::Point parse_point(std::string_view text) {
    const std::vector<double> values = parse_list<double>(text, ",", 3, "three numbers, such as 1,0.5,-2");
    return {values[0], values[1], values[2]};
}

mural::scene::Point parse_direction(std::string_view text) {
    const std::string name = lower_case(text.substr(text.find_first_of("+-") == 0 ? 1 : 0));
    if (name == "x" || name == "y" || name == "z") {
        mural::scene::Point axis{};
        axis.at(name[0] - 'x') = text[0] == '-' ? -1 : 1;
        return axis;
    }
    const std::vector<double> values =
        parse_list<double>(text, ",", 3, "an axis such as +Y, or three numbers");
    if (values == std::vector<double>(3)) throw UsageError("'{}' points nowhere", text);
    return {values[0], values[1], values[2]};
}

mural::Color parse_color(std::string_view text) {
    static const std::map<std::string, std::string> names{
        {"black", "#000"},     {"blue", "#00f"},      {"cyan", "#0ff"},      {"gold", "#ffd700"},
        {"gray", "#808080"},   {"green", "#008000"},  {"grey", "#808080"},   {"magenta", "#f0f"},
        {"navy", "#000080"},   {"orange", "#ffa500"}, {"purple", "#800080"}, {"red", "#f00"},
        {"silver", "#c0c0c0"}, {"teal", "#008080"},   {"white", "#fff"},     {"yellow", "#ff0"}};
    constexpr std::string_view form = "a colour such as white, '#336699' or 0.2,0.4,0.6";
    const auto named = names.find(lower_case(text));
    const std::string code = named != names.end() ? named->second : lower_case(text);

    std::vector<float> rgb;
    if ((code.size() == 4 || code.size() == 7) && code[0] == '#' &&
        code.find_first_not_of("0123456789abcdef", 1) == std::string::npos) {
        const std::size_t digits = code.size() / 3;
        for (std::size_t at = 1; at < code.size(); at += digits)
            rgb.push_back(static_cast<float>(std::stoi(code.substr(at, digits), nullptr, 16)) /
                          (digits == 1 ? 15.0F : 255.0F));
    } else if (code.find_first_of("#0123456789") == std::string::npos) {
        std::vector<std::string> known;
        known.reserve(names.size());
        for (const auto& [name, value] : names) known.push_back(name);
        throw UsageError("'{}' is not {}{}", text, form, suggestion(text, known));
    } else {
        rgb = parse_list<float>(text, ",", 3, form);
    }
    if (std::ranges::any_of(rgb, [](float value) { return value < 0 || value > 1; }))
        throw UsageError("'{}' is not {}: numbers go from 0 to 1", text, form);
    return {rgb[0], rgb[1], rgb[2]};
}

std::string flags_for(const mural::scene::Camera& camera) {
    return fmt::format(
        "--camera-position={} --camera-focal-point={} --camera-view-up={} --camera-view-angle={}{}",
        fmt::join(camera.position, ","), fmt::join(camera.focal_point, ","), fmt::join(camera.view_up, ","),
        camera.view_angle, camera.orthographic ? " --camera-orthographic" : "");
}

}  // namespace cli
