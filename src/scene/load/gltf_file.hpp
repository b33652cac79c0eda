#pragma once

#include "scene/load/assets.hpp"

#include <nlohmann/json.hpp>

#include <deque>
#include <map>

namespace mural::scene {

using Json = nlohmann::json;

/// An object's member, or an empty object. Unlike `Json::value`, it copies nothing.
const Json& member(const Json& object, const char* key);
inline const Json& extension(const Json& object, const char* name) {
    return member(member(object, "extensions"), name);
}
inline bool has_extension(const Json& object, const char* name) {
    return member(object, "extensions").contains(name);
}

/// Rows of numbers in memory.
struct Elements {
    const char* data = nullptr;  ///< Null for zeros.
    std::size_t count = 0;
    std::size_t stride = 0;
    std::size_t width = 1;
    int component_type = 0;  ///< As OpenGL names it.
    bool normalized = false;

    [[nodiscard]] std::size_t packed_stride() const;

    /// Converts each row into `out_width` numbers, and leaves those alone that a row lacks.
    template <typename Number>
    void copy_to(Number* out, std::size_t out_width) const;
};

/// A glTF or GLB file's JSON and binary data. Calls throw `bad_model` and `Json::exception`.
class GltfFile {
public:
    GltfFile(std::string_view bytes, Assets& assets);

    [[nodiscard]] const Json& json() const { return json_; }
    /// The entry of a top-level list, such as "meshes", that `index` names.
    [[nodiscard]] const Json& item(const char* list, const Json& index) const;

    /// These last as long as the file. A view that meshoptimizer compressed comes decoded.
    std::string_view view(const Json& index);
    std::string_view keep(std::string bytes) { return kept_.emplace_back(std::move(bytes)); }

    /// What an accessor says of its rows, without their data.
    static Elements describe(const Json& accessor);

    /// An accessor as rows of a number or an array, each of which starts as `blank`. `data` replaces the
    /// accessor's own.
    template <typename Row>
    std::vector<Row> read(const Json& index, const Row& blank = {},
                          const std::optional<Elements>& data = std::nullopt) {
        const Json& accessor = item("accessors", index);
        const Elements elements = data ? *data : elements_of(accessor, describe(accessor));
        std::vector<Row> rows(elements.count, blank);
        if constexpr (std::is_arithmetic_v<Row>) {
            fill(accessor, elements, rows.data(), 1);
        } else if (!rows.empty()) {
            fill(accessor, elements, rows[0].data(), blank.size());
        }
        return rows;
    }
    /// All of an accessor's numbers, one row after another.
    std::vector<float> read_numbers(const Json& index);

private:
    std::string_view buffer(const Json& index);
    std::string_view decode_meshopt(const Json& compressed);
    /// Points `shape` at the data that `holder` names with "bufferView" and "byteOffset".
    Elements elements_of(const Json& holder, Elements shape);
    template <typename Number>
    void fill(const Json& accessor, const Elements& elements, Number* out, std::size_t out_width);

    Assets& assets_;
    Json json_;
    std::optional<std::string_view> binary_chunk_;
    std::deque<std::string> kept_;
    std::map<const Json*, std::string_view> loaded_;
};

/// The file that a URI in a glTF file names.
std::string file_name_in(const Json& uri);

/// One for each of the file's materials, and then the default one.
std::vector<std::shared_ptr<const Material>> read_gltf_materials(GltfFile& file, Assets& assets);

/// Null for a primitive with no positions.
std::shared_ptr<const Mesh> read_gltf_primitive(GltfFile& file, const Json& primitive);

}  // namespace mural::scene
