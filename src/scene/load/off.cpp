#include "scene/load/formats.hpp"
#include "scene/load/polygons.hpp"
#include "scene/load/text_reader.hpp"

namespace mural::scene {
namespace {

void next_record(TextReader& reader) {
    if (!reader.next_line()) reader.reject("the file is cut off: it holds less than its header announces");
}

/// Whole numbers go to 255, and numbers with a point to 1. One number alone is a place in a colour map.
std::optional<VertexColor> read_color(TextReader& reader) {
    TextReader ahead = reader;
    std::array<double, 4> values{};
    bool has_point = false;
    std::size_t count = 0;
    for (; count < 3 && reader.line_has_more(); ++count) {
        values[count] = reader.number();
        has_point = has_point || ahead.word().contains('.');
    }
    if (count < 3) return std::nullopt;
    values[3] = has_point && std::max({values[0], values[1], values[2]}) <= 1 ? 1 : 255;
    return file_color(values, values[3]);
}

}  // namespace

Scene load_off(std::string_view bytes, Assets& /*assets*/) {
    TextReader reader(bytes);
    next_record(reader);
    // The letters before "OFF" say what each vertex has. The counts may follow with no space, and the word
    // may be missing.
    const std::string_view first = TextReader(reader).word();
    const std::size_t at = first.find("OFF");
    const std::string_view letters = first.substr(0, at == std::string_view::npos ? 0 : at);
    if (letters.find_first_not_of("STCN") != std::string_view::npos)
        reader.reject("only OFF files of three dimensions can be drawn");
    for (const char letter : first.substr(0, at == std::string_view::npos ? 0 : at + 3)) reader.take(letter);
    if (!reader.line_has_more()) next_record(reader);
    const std::int64_t vertices = reader.integer();
    const std::int64_t faces = reader.integer();

    Polygons polygons;
    const auto has = [&](char letter) { return letters.contains(letter); };
    const auto any_float = [&] { return static_cast<float>(reader.any_number()); };
    for (std::int64_t i = 0; i < vertices; ++i) {
        next_record(reader);
        polygons.add_position({reader.number(), reader.number(), reader.number()});
        if (has('N')) polygons.normals.push_back({any_float(), any_float(), any_float()});
        if (has('C')) polygons.colors.push_back(read_color(reader).value_or(file_color({1, 1, 1, 1}, 1)));
    }

    std::vector<Polygons::Corner> corners;
    for (std::int64_t i = 0; i < faces; ++i) {
        next_record(reader);
        corners.clear();
        for (std::int64_t left = reader.integer(); left > 0; --left) {
            const std::int64_t vertex = reader.integer();
            if (vertex < 0 || vertex >= vertices)
                reader.reject(fmt::format("there is no vertex {}: the file has {}", vertex, vertices));
            corners.push_back({.position = static_cast<std::uint32_t>(vertex)});
        }
        const std::optional<VertexColor> color = read_color(reader);
        if (color) polygons.colors.push_back(*color);
        for (Polygons::Corner& corner : corners) {
            corner.color = color ? polygons.colors.size() - 1 : has('C') ? corner.position : Polygons::none;
        }
        polygons.add(static_cast<Primitive>(std::clamp<std::size_t>(corners.size(), 1, 3)), corners);
    }
    return polygons.take_scene();
}

}  // namespace mural::scene
