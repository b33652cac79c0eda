#include "scene/load/classic_material.hpp"
#include "scene/load/formats.hpp"
#include "scene/load/polygons.hpp"
#include "scene/load/text_reader.hpp"

#include <minizip/unzip.h>
#include <pugixml.hpp>

#include <deque>

namespace mural::scene {
namespace {

using Xml = pugi::xml_node;

constexpr std::size_t max_part_bytes = std::size_t{2} << 30;

/// A file may bind any prefix to an extension's namespace.
std::string_view local_name(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

/// Reads numbers from an attribute's text, which the locale does not affect.
TextReader numbers_in(Xml element, const char* attribute) {
    TextReader reader(element.attribute(attribute).value());
    if (!reader.next_line()) fail(ErrorCode::bad_model, "a <{}> has no {}", element.name(), attribute);
    return reader;
}

double number_in(Xml element, const char* attribute) {
    return numbers_in(element, attribute).number();
}

Transform transform_in(Xml element) {
    if (element.attribute("transform").empty()) return {};
    TextReader reader = numbers_in(element, "transform");
    MatrixD matrix{};
    for (std::size_t i = 0; i < matrix.size(); ++i)
        matrix[i] = i % 4 == 3 ? static_cast<double>(i == 15) : reader.number();
    return {.matrix = matrix};
}

/// From "#RRGGBB" or "#RRGGBBAA".
VertexColor color_in(std::string_view text) {
    std::array<double, 4> values{255, 255, 255, 255};
    for (std::size_t i = 0; i < values.size() && 2 * i + 3 <= text.size(); ++i) {
        unsigned byte = 255;
        std::from_chars(&text[2 * i + 1], &text[2 * i + 1] + 2, byte, 16);
        values[i] = byte;
    }
    return file_color(values, 255);
}

class Package {
public:
    explicit Package(const std::filesystem::path& path) : zip_(unzOpen64(path.c_str()), unzClose) {
        if (!zip_) fail(ErrorCode::bad_model, "it is cut off, or is no ZIP archive as a 3MF file must be");
    }

    /// The bytes last as long as the package.
    std::string& read(std::string_view name) {
        constexpr int any_case = 2;
        const std::string inside(name.substr(name.starts_with('/') ? 1 : 0));
        unz_file_info64 info{};
        if (unzLocateFile(zip_.get(), inside.c_str(), any_case) != UNZ_OK ||
            unzGetCurrentFileInfo64(zip_.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK) {
            fail(ErrorCode::bad_model, "its part '{}' is missing", name);
        }
        if (info.uncompressed_size >= max_part_bytes)
            fail(ErrorCode::too_large, "its part '{}' unpacks to more than 2 GB", name);
        std::string& bytes = parts_.emplace_back(info.uncompressed_size, '\0');
        if (unzOpenCurrentFile(zip_.get()) != UNZ_OK ||
            unzReadCurrentFile(zip_.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
            unzCloseCurrentFile(zip_.get()) != UNZ_OK) {
            fail(ErrorCode::bad_model, "its part '{}' is damaged", name);
        }
        return bytes;
    }

    Xml root_of(const std::string& name) {
        const auto [entry, is_new] = documents_.try_emplace(name);
        if (is_new) {
            std::string& bytes = read(name);
            const pugi::xml_parse_result result =
                entry->second.load_buffer_inplace(bytes.data(), bytes.size());
            if (!result)
                fail(ErrorCode::bad_model, "its part '{}' is no XML: {}", name, result.description());
        }
        return entry->second.document_element();
    }

private:
    std::unique_ptr<void, int (*)(unzFile)> zip_;
    std::deque<std::string> parts_;
    std::map<std::string, pugi::xml_document> documents_;
};

class ThreeMfFile {
public:
    explicit ThreeMfFile(Assets& assets) : assets_(assets), package_(assets.model()) {}

    Scene take_scene() {
        std::string start;
        for (const Xml link : package_.root_of("/_rels/.rels").children()) {
            if (std::string_view(link.attribute("Type").value()).ends_with("/3dmodel"))
                start = link.attribute("Target").value();
        }
        const Xml model = package_.root_of(start);
        check_extensions(model);
        for (const Xml item : model.child("build").children("item")) place(item, start, Scene::root);
        for (; !unread_.empty(); unread_.pop_front()) read_object(unread_.front());
        scene_.up = z_up;
        return std::move(scene_);
    }

private:
    /// A part of the package, and a resource's ID in it.
    using Key = std::pair<std::string, std::string>;

    /// Where a group of properties lies in a mesh's lists.
    struct Properties {
        std::size_t first = 0;
        std::size_t count = 0;
        /// 0 for colours, and otherwise a texture's number.
        std::size_t group = 0;
    };

    static void check_extensions(Xml model) {
        TextReader prefixes(model.attribute("requiredextensions").value());
        for (prefixes.next_line(); prefixes.line_has_more();) {
            const std::string_view name =
                model.attribute(fmt::format("xmlns:{}", prefixes.word()).c_str()).value();
            if (name.contains("/material/") || name.contains("/production/")) continue;
            fail(ErrorCode::unsupported, "it requires the extension {}, which mural lacks", name);
        }
    }

    Xml resource(const Key& key) {
        const auto [entry, is_new] = resources_.try_emplace(key.first);
        if (is_new) {
            for (const Xml each : package_.root_of(key.first).child("resources").children())
                entry->second[each.attribute("id").value()] = each;
        }
        const auto found = entry->second.find(key.second);
        if (found == entry->second.end()) fail(ErrorCode::bad_model, "it has no resource '{}'", key.second);
        return found->second;
    }

    /// For a build item or a component.
    void place(Xml use, std::string part, NodeId parent) {
        for (const pugi::xml_attribute attribute : use.attributes()) {
            if (local_name(attribute.name()) == "path") part = attribute.value();
        }
        const NodeId holder = scene_.add({.transform = transform_in(use)}, parent);
        const auto [entry, is_new] =
            nodes_.try_emplace({part, use.attribute("objectid").value()}, scene_.nodes.size());
        if (is_new) {
            scene_.nodes.emplace_back();
            unread_.push_back(entry->first);
        }
        scene_.nodes[holder].children.push_back(entry->second);
    }

    void read_object(const Key& key) {
        const Xml object = resource(key);
        const NodeId node = nodes_[key];
        scene_.nodes[node].name = object.attribute("name").value();
        for (const Xml component : object.child("components").children("component"))
            place(component, key.first, node);
        if (!object.child("mesh").empty()) scene_.add(read_mesh(key.first, object), node);
    }

    Properties read_properties(const Key& key, Polygons& polygons, std::vector<ClassicMaterial>& textures) {
        const Xml group = resource(key);
        const std::string_view kind = local_name(group.name());
        if (kind == "texture2dgroup") {
            const char* path =
                resource({key.first, group.attribute("texid").value()}).attribute("path").value();
            textures.push_back({.diffuse_map = {{path, package_.read(path)}}});
            const std::size_t first = polygons.texcoords.size();
            for (const Xml place : group.children())
                polygons.texcoords.push_back(
                    to_array(glm::vec2(number_in(place, "u"), 1 - number_in(place, "v"))));
            return {first, polygons.texcoords.size() - first, textures.size()};
        }
        if (kind != "basematerials" && kind != "colorgroup") {
            assets_.warn(fmt::format("its <{}> are left out", kind));
            return {};
        }
        const std::size_t first = polygons.colors.size();
        for (const Xml color : group.children()) {
            polygons.colors.push_back(
                color_in(color.attribute(kind == "colorgroup" ? "color" : "displaycolor").value()));
        }
        return {first, polygons.colors.size() - first};
    }

    Node read_mesh(const std::string& part, Xml object) {
        Polygons polygons;
        for (const Xml vertex : object.child("mesh").child("vertices").children("vertex")) {
            polygons.add_position({number_in(vertex, "x"), number_in(vertex, "y"), number_in(vertex, "z")});
        }

        std::vector<ClassicMaterial> textures;
        std::map<std::string_view, Properties> groups{{"", {}}};
        for (const Xml triangle : object.child("mesh").child("triangles").children("triangle")) {
            const std::string_view id = triangle.attribute("pid").as_string(object.attribute("pid").value());
            if (!groups.contains(id))
                groups[id] = read_properties({part, std::string(id)}, polygons, textures);
            const Properties& properties = groups[id];
            const unsigned shared = triangle.attribute("p1").as_uint(object.attribute("pindex").as_uint());

            std::array<Polygons::Corner, 3> corners;
            for (std::size_t i = 0; i < corners.size(); ++i) {
                corners[i].position =
                    triangle.attribute(std::array{"v1", "v2", "v3"}[i]).as_uint(Polygons::none);
                if (properties.count == 0) continue;
                const unsigned index = triangle.attribute(std::array{"p1", "p2", "p3"}[i]).as_uint(shared);
                if (index >= properties.count)
                    fail(ErrorCode::bad_model, "the resource '{}' has no property {}", id, index);
                (properties.group == 0 ? corners[i].color : corners[i].texcoord) = properties.first + index;
            }
            polygons.use_group(properties.group);
            polygons.add(Primitive::triangles, corners);
        }

        const auto materials = convert_materials(textures, assets_);
        Node node{.transform = polygons.transform()};
        for (Polygons::Piece& piece : polygons.take_meshes()) {
            node.parts.push_back(
                {std::move(piece.mesh), piece.group > 0 ? materials[piece.group - 1] : nullptr});
        }
        return node;
    }

    Assets& assets_;
    Package package_;
    Scene scene_;
    std::map<std::string, std::map<std::string, Xml>> resources_;
    std::map<Key, NodeId> nodes_;
    std::deque<Key> unread_;
};

}  // namespace

Scene load_3mf(std::string_view /*bytes*/, Assets& assets) {
    return ThreeMfFile(assets).take_scene();
}

}  // namespace mural::scene
