#include "core/text.hpp"
#include "scene/load/classic_material.hpp"
#include "scene/load/text_reader.hpp"

namespace mural::scene {
namespace {

Color read_color(TextReader& reader, Color otherwise) {
    // A spectrum or XYZ values come after a word.
    const std::optional<double> red = reader.optional_number();
    if (!red) return otherwise;
    const double green = reader.optional_number().value_or(*red);
    const double blue = reader.optional_number().value_or(*red);
    return {static_cast<float>(*red), static_cast<float>(green), static_cast<float>(blue)};
}

Vec2 read_pair(TextReader& reader, float otherwise) {
    Vec3 values{};
    for (float& value : values) value = static_cast<float>(reader.optional_number().value_or(otherwise));
    return {values[0], values[1]};
}

/// Options, and then a name that may have spaces.
ClassicMap read_map(TextReader& reader) {
    ClassicMap result;
    Vec2 offset{0, 0};
    Vec2 scale{1, 1};
    for (;;) {
        const TextReader before = reader;
        const std::string option = lower_case(reader.word());
        if (option == "-o") {
            offset = read_pair(reader, 0);
        } else if (option == "-s") {
            scale = read_pair(reader, 1);
        } else if (option == "-t" || option == "-mm") {
            read_pair(reader, 0);
        } else if (option == "-clamp") {
            if (reader.word() == "on") result.map.wrap = {Wrap::clamp, Wrap::clamp};
        } else if (has_word("-blendu -blendv -bm -boost -cc -colorspace -imfchan -texres -type",
                            option.empty() ? "none" : option)) {
            reader.word();
        } else {
            reader = before;
            break;
        }
    }
    std::string_view name = reader.rest();
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"'))
        name = name.substr(1, name.size() - 2);
    result.source.name = name.substr(0, name.find(" -bm "));
    // The file's v runs up the image.
    result.map.transform = {{{scale[0], 0, offset[0]}, {0, scale[1], 1 - scale[1] - offset[1]}}};
    return result;
}

}  // namespace

std::vector<std::pair<std::string, ClassicMaterial>> read_mtl(std::string_view text) {
    std::vector<std::pair<std::string, ClassicMaterial>> materials;
    bool has_dissolve = false;
    for (TextReader reader(text); reader.next_line();) {
        const std::string key = lower_case(reader.word());
        if (key == "newmtl") {
            materials.emplace_back(reader.rest(), ClassicMaterial{});
            has_dissolve = false;
        }
        if (materials.empty()) continue;
        ClassicMaterial& material = materials.back().second;
        const auto scalar = [&](float otherwise) {
            return static_cast<float>(reader.optional_number().value_or(otherwise));
        };

        if (key == "kd") material.diffuse = read_color(reader, material.diffuse);
        if (key == "ke") material.emissive = read_color(reader, material.emissive);
        if (key == "ns") material.shininess = scalar(0);
        if (key == "pr") material.roughness = scalar(1);
        if (key == "pm") material.metallic = scalar(0);
        if (key == "d") material.opacity = scalar(1);
        if (key == "tr" && !has_dissolve) material.opacity = 1 - scalar(0);
        if (key == "map_kd") material.diffuse_map = read_map(reader);
        if (key == "map_ke") material.emissive_map = read_map(reader);
        if (key == "map_d") material.opacity_map = read_map(reader);
        if (key == "norm" || key == "bump" || key == "map_bump") material.bump_map = read_map(reader);
        has_dissolve = has_dissolve || key == "d";
    }
    return materials;
}

}  // namespace mural::scene
