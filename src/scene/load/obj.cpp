#include "scene/load/classic_material.hpp"
#include "scene/load/formats.hpp"
#include "scene/load/polygons.hpp"
#include "scene/load/text_reader.hpp"

#include <algorithm>

namespace mural::scene {
namespace {

using Materials = std::map<std::string, std::shared_ptr<const Material>, std::less<>>;

class ObjFile {
public:
    ObjFile(std::string_view text, Assets& assets) : reader_(text), assets_(assets) {
        choose_group();
        while (reader_.next_line()) read_line(reader_.word());
    }

    Scene take_scene() {
        finish_colors();
        // A list that no face uses would otherwise be matched to the positions by its length.
        if (has_faces_ && !uses_normals_) polygons_.normals.clear();
        if (!uses_texcoords_) polygons_.texcoords.clear();

        const Materials materials = read_libraries();
        std::map<std::size_t, Node> nodes;
        for (Polygons::Piece& piece : polygons_.take_meshes()) {
            const auto& [object, material_name] = *groups_[piece.group];
            const auto material = materials.find(material_name);
            nodes[object].parts.push_back(
                {std::move(piece.mesh), material != materials.end() ? material->second : nullptr});
        }
        Scene scene;
        for (auto& [object, node] : nodes) {
            node.name = objects_[object];
            node.transform = polygons_.transform();
            scene.add(std::move(node));
        }
        return scene;
    }

private:
    using Group = std::pair<std::size_t, std::string>;

    void read_line(std::string_view key) {
        if (key == "v") return read_position();
        if (key == "f") return read_corners(Primitive::triangles);
        if (key == "l") return read_corners(Primitive::lines);
        if (key == "p") return read_corners(Primitive::points);
        if (key == "vn") return polygons_.normals.push_back({any_float(), any_float(), any_float()});
        if (key == "vt")
            return polygons_.texcoords.push_back(
                {any_float(), 1 - (reader_.line_has_more() ? any_float() : 0)});
        if (key == "mtllib") libraries_.insert(reader_.rest());
        if (key == "surf") reader_.reject("mural draws no free-form surfaces: export the model as polygons");
        if (key == "usemtl") {
            material_ = reader_.rest();
            choose_group();
        }
        has_objects_ = has_objects_ || key == "o";
        if (key == "o" || (key == "g" && !has_objects_)) {
            objects_.push_back(reader_.rest());
            choose_group();
        }
    }

    float any_float() { return static_cast<float>(reader_.any_number()); }

    void choose_group() {
        const auto [entry, is_new] =
            group_numbers_.try_emplace({objects_.size() - 1, material_}, groups_.size());
        if (is_new) groups_.push_back(&entry->first);
        polygons_.use_group(entry->second);
    }

    /// A fourth number is a weight, and three or four more are a colour.
    void read_position() {
        polygons_.add_position({reader_.number(), reader_.number(), reader_.number()});
        Vec4 extra{};
        std::size_t count = 0;
        while (count < extra.size() && reader_.line_has_more())
            extra[count++] = static_cast<float>(reader_.number());
        if (count < 3) return;
        colors_.resize(polygons_.position_count() - 1, {-1, -1, -1});
        colors_.push_back({extra[0], extra[1], extra[2]});
    }

    void finish_colors() {
        if (colors_.empty()) return;
        colors_.resize(polygons_.position_count(), {-1, -1, -1});
        const bool in_bytes =
            std::ranges::any_of(colors_, [](const Vec3& c) { return std::max({c[0], c[1], c[2]}) >= 2; });
        const float full = in_bytes ? 255 : 1;
        for (const auto& [r, g, b] : colors_) {
            polygons_.colors.push_back(r < 0 ? file_color({1, 1, 1, 1}, 1)
                                             : file_color({r, g, b, full}, full));
        }
    }

    std::uint32_t read_index(std::size_t count, std::string_view what) {
        const std::int64_t number = reader_.integer('/');
        const std::int64_t index = number < 0 ? number + static_cast<std::int64_t>(count) : number - 1;
        if (index < 0 || index >= static_cast<std::int64_t>(count)) {
            reader_.reject(fmt::format("there is no {} {}: the file has {} so far", what, number, count));
        }
        return index;
    }

    /// Tools that strip a list out of a file leave the faces' numbers for it.
    std::uint32_t read_optional_index(std::size_t count, std::string_view what) {
        if (reader_.at_word_end()) return Polygons::none;
        if (count > 0) return read_index(count, what);
        reader_.integer('/');
        return Polygons::none;
    }

    void read_corners(Primitive primitive) {
        corners_.clear();
        while (reader_.line_has_more()) {
            Polygons::Corner corner{read_index(polygons_.position_count(), "vertex")};
            bool has_normal = reader_.take('/') && reader_.take('/');
            if (!has_normal) {
                corner.texcoord = read_optional_index(polygons_.texcoords.size(), "texture coordinate");
                has_normal = reader_.take('/');
            }
            if (has_normal) corner.normal = read_optional_index(polygons_.normals.size(), "normal");
            uses_normals_ = uses_normals_ || corner.normal != Polygons::none;
            uses_texcoords_ = uses_texcoords_ || corner.texcoord != Polygons::none;
            corners_.push_back(corner);
        }
        if (corners_.size() < corners_of(primitive) && reader_.after_line().empty())
            reader_.reject("the file is cut off");
        has_faces_ = true;
        polygons_.add(primitive, corners_);
    }

    /// A line may list several files, or one whose name has spaces.
    std::vector<std::filesystem::path> find_libraries(std::string_view line) {
        std::vector<std::filesystem::path> files;
        if (line.size() > 2 && line.starts_with('"') && line.ends_with('"'))
            line = line.substr(1, line.size() - 2);
        const std::size_t first_end = line.find(".mtl ");
        try {
            if (first_end != std::string_view::npos) files = find_libraries(line.substr(first_end + 5));
            files.insert(
                files.begin(),
                assets_.find(first_end == std::string_view::npos ? line : line.substr(0, first_end + 4)));
        } catch (const Error& error) {
            assets_.warn(fmt::format("the material library {}", error.what()));
        }
        return files;
    }

    Materials read_libraries() {
        std::set<std::string_view> wanted;
        for (const Group* group : groups_) wanted.insert(group->second);
        Materials materials;
        for (const std::string_view line : libraries_) {
            for (const std::filesystem::path& file : find_libraries(line.substr(0, 4096)))
                read_library(file, wanted, materials);
        }
        for (const std::string_view name : wanted) {
            if (!name.empty() && !materials.empty() && !materials.contains(name))
                assets_.warn(fmt::format("the material '{}' is missing", name));
        }
        return materials;
    }

    void read_library(const std::filesystem::path& file, const std::set<std::string_view>& wanted,
                      Materials& materials) {
        std::vector<std::pair<std::string, ClassicMaterial>> all;
        try {
            all = read_mtl(read_file(file));
        } catch (const Error& error) {
            fail(ErrorCode::bad_model, "{}: {}", text(file.filename()), error.what());
        }
        // Some writers give one material and never choose it.
        if (all.size() == 1 && wanted.size() == 1) all[0].first = *wanted.begin();
        std::erase_if(all, [&](const auto& entry) { return !wanted.contains(entry.first); });

        std::vector<ClassicMaterial> used;
        used.reserve(all.size());
        for (const auto& [name, material] : all) used.push_back(material);
        const auto converted = convert_materials(used, assets_, file);
        for (std::size_t i = 0; i < all.size(); ++i) materials.emplace(all[i].first, converted[i]);
    }

    TextReader reader_;
    Assets& assets_;
    Polygons polygons_;
    std::vector<Polygons::Corner> corners_;
    /// As written, since only the whole list shows whether they go to 1 or to 255. Negative where there is
    /// none.
    std::vector<Vec3> colors_;
    bool has_faces_ = false;
    bool uses_normals_ = false;
    bool uses_texcoords_ = false;

    std::set<std::string_view> libraries_;
    std::string material_;
    bool has_objects_ = false;
    std::vector<std::string_view> objects_{""};
    /// A group is an object's number and a material's name.
    std::map<Group, std::size_t> group_numbers_;
    std::vector<const Group*> groups_;
};

}  // namespace

Scene load_obj(std::string_view bytes, Assets& assets) {
    return ObjFile(bytes, assets).take_scene();
}

}  // namespace mural::scene
