#include "scene/load/gltf_file.hpp"

#include "core/fail.hpp"
#include "scene/load/binary.hpp"
#include "scene/load/uri.hpp"
#include "scene/mesh_tools.hpp"

#include <meshoptimizer.h>

namespace mural::scene {
namespace {

/// An accessor with no data costs the file nothing, so its size needs a limit of its own.
constexpr std::size_t max_zero_rows = 50'000'000;

/// Calls `use` with a zero of the type that OpenGL's name stands for.
template <typename Use>
auto with_component(int type, Use use) {
    switch (type) {
        case 5120: return use(std::int8_t{});
        case 5121: return use(std::uint8_t{});
        case 5122: return use(std::int16_t{});
        case 5123: return use(std::uint16_t{});
        case 5125: return use(std::uint32_t{});
        case 5126: return use(float{});
        default: fail(ErrorCode::bad_model, "{} is no component type", type);
    }
}

/// A count or an offset, small enough to multiply by a stride.
std::size_t size_in(const Json& object, const char* key,
                    std::optional<std::size_t> otherwise = std::nullopt) {
    if (otherwise && !object.contains(key)) return *otherwise;
    const auto size = object.at(key).get<double>();
    if (!(size >= 0 && size < 1e12)) fail(ErrorCode::bad_model, "a {} is {}", key, size);
    return static_cast<std::size_t>(size);
}

std::string_view range_in(std::string_view bytes, const Json& view) {
    const std::size_t offset = size_in(view, "byteOffset", 0);
    const std::size_t length = size_in(view, "byteLength");
    if (offset + length > bytes.size()) {
        fail(ErrorCode::bad_model, "a buffer is cut off: it has {} bytes, and {} are needed", bytes.size(),
             offset + length);
    }
    return bytes.substr(offset, length);
}

}  // namespace

const Json& member(const Json& object, const char* key) {
    static const Json empty = Json::object();
    const auto found = object.find(key);
    return found != object.end() ? *found : empty;
}

std::string file_name_in(const Json& uri) {
    return unescape_uri(uri.get_ref<const std::string&>());
}

std::size_t Elements::packed_stride() const {
    return width * with_component(component_type, [](auto zero) { return sizeof zero; });
}

template <typename Number>
void Elements::copy_to(Number* out, std::size_t out_width) const {
    with_component(component_type, [&]<typename Stored>(Stored) {
        if (std::is_integral_v<Number> && !std::is_unsigned_v<Stored>)
            fail(ErrorCode::bad_model, "indices must be unsigned whole numbers");
        const bool scaled = normalized && std::is_integral_v<Stored> && !std::is_integral_v<Number>;
        for (std::size_t row = 0; row < count && data != nullptr; ++row) {
            for (std::size_t i = 0; i < std::min(width, out_width); ++i) {
                const auto value = number_at<Stored>(data + row * stride + i * sizeof(Stored));
                out[row * out_width + i] =
                    scaled
                        ? static_cast<Number>(
                              std::max(value / double{std::numeric_limits<Stored>::max()}, -1.0))
                        : static_cast<Number>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number.
            }
        }
    });
}

GltfFile::GltfFile(std::string_view bytes, Assets& assets) : assets_(assets) {
    std::string_view text = bytes;
    if (bytes.starts_with("glTF")) {
        if (bytes.size() >= 8 && number_at<std::uint32_t>(&bytes[4]) != 2)
            fail(ErrorCode::unsupported, "only version 2 of GLB can be read");
        if (bytes.size() < 20 || bytes.size() < number_at<std::uint32_t>(&bytes[8]))
            fail(ErrorCode::bad_model, "the file is cut off");
        text = bytes.substr(20, number_at<std::uint32_t>(&bytes[12]));
        const std::string_view rest = bytes.substr(20 + text.size());
        if (rest.size() >= 8 && rest.substr(4, 3) == "BIN")
            binary_chunk_ = rest.substr(8, number_at<std::uint32_t>(rest.data()));
    }
    json_ = Json::parse(text);
}

const Json& GltfFile::item(const char* list, const Json& index) const {
    const Json& items = member(json_, list);
    if (!(index.get<double>() >= 0 && index.get<double>() < static_cast<double>(items.size()))) {
        fail(ErrorCode::bad_model, "it names entry {} of \"{}\", which has {}", index.get<double>(), list,
             items.size());
    }
    return items.at(index.get<std::size_t>());
}

std::string_view GltfFile::buffer(const Json& index) {
    const Json& buffer = item("buffers", index);
    if (!buffer.contains("uri")) return binary_chunk_.value_or("");
    const auto [entry, is_new] = loaded_.try_emplace(&buffer);
    if (is_new) {
        std::optional<std::string> held = data_in_uri(buffer["uri"].get_ref<const std::string&>());
        entry->second = keep(held ? std::move(*held) : read_file(assets_.find(file_name_in(buffer["uri"]))));
    }
    return entry->second;
}

std::string_view GltfFile::view(const Json& index) {
    const Json& view = item("bufferViews", index);
    const Json& compressed = extension(view, "EXT_meshopt_compression");
    if (compressed.empty()) return range_in(buffer(view.at("buffer")), view);
    const auto [entry, is_new] = loaded_.try_emplace(&view);
    if (is_new) entry->second = decode_meshopt(compressed);
    return entry->second;
}

std::string_view GltfFile::decode_meshopt(const Json& compressed) {
    const std::string_view source = range_in(buffer(compressed.at("buffer")), compressed);
    const std::size_t count = size_in(compressed, "count");
    const std::size_t stride = size_in(compressed, "byteStride");
    const auto mode = compressed.at("mode").get<std::string>();
    const auto filter = compressed.value("filter", "NONE");

    // meshoptimizer asserts what its arguments must be, and packs no tighter than this.
    const bool sound_stride =
        mode == "ATTRIBUTES" ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4;
    const bool sound_filter = filter == "NONE" || (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) ||
                              (filter == "QUATERNION" && stride == 8) ||
                              (filter == "EXPONENTIAL" && stride % 4 == 0);
    if (!sound_stride || !sound_filter || (mode == "TRIANGLES" && count % 3 != 0) ||
        count * stride > 128 * source.size()) {
        fail(ErrorCode::bad_model, "a meshopt buffer has an impossible count, stride or filter");
    }
    std::string bytes(count * stride, '\0');
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
        meshopt_decodeIndexSequence;
    if (mode == "ATTRIBUTES") decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()),
               source.size()) != 0) {
        fail(ErrorCode::bad_model, "a meshopt buffer is damaged");
    }
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return keep(std::move(bytes));
}

Elements GltfFile::describe(const Json& accessor) {
    static const std::map<std::string, std::size_t> widths{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const auto width = widths.find(accessor.at("type").get<std::string>());
    if (width == widths.end()) fail(ErrorCode::bad_model, "an accessor's type does not suit its use");
    return {.count = size_in(accessor, "count"),
            .width = width->second,
            .component_type = accessor.at("componentType").get<int>(),
            .normalized = accessor.value("normalized", false)};
}

Elements GltfFile::elements_of(const Json& holder, Elements shape) {
    if (!holder.contains("bufferView")) {
        if (shape.count > max_zero_rows)
            fail(ErrorCode::too_large, "an accessor with no data has more than {} rows", max_zero_rows);
        return shape;
    }
    const std::string_view bytes = view(holder["bufferView"]);
    const std::size_t offset = size_in(holder, "byteOffset", 0);
    shape.stride = std::clamp<std::size_t>(
        size_in(item("bufferViews", holder["bufferView"]), "byteStride", 0), shape.packed_stride(), 1 << 20);
    if (shape.count == 0) return shape;
    if (offset + (shape.count - 1) * shape.stride + shape.packed_stride() > bytes.size()) {
        fail(ErrorCode::bad_model, "an accessor of {} rows runs past the end of its buffer view",
             shape.count);
    }
    shape.data = bytes.data() + offset;
    return shape;
}

template <typename Number>
void GltfFile::fill(const Json& accessor, const Elements& elements, Number* out, std::size_t out_width) {
    elements.copy_to(out, out_width);
    if (!accessor.contains("sparse")) return;

    const Json& sparse = accessor["sparse"];
    Elements shape = describe(accessor);
    shape.count = size_in(sparse, "count");
    Elements values = elements_of(sparse.at("values"), shape);
    const Elements places = elements_of(
        sparse.at("indices"),
        {.count = shape.count, .component_type = sparse["indices"].at("componentType").get<int>()});
    Indices rows(places.count);
    places.copy_to(rows.data(), 1);
    values.count = 1;
    for (const std::uint32_t row : rows) {
        if (row >= elements.count || values.data == nullptr)
            fail(ErrorCode::bad_model, "a sparse accessor cannot change row {} of {}", row, elements.count);
        values.copy_to(out + row * out_width, out_width);
        values.data += values.stride;
    }
}

std::vector<float> GltfFile::read_numbers(const Json& index) {
    const Json& accessor = item("accessors", index);
    const Elements elements = elements_of(accessor, describe(accessor));
    std::vector<float> numbers(elements.count * elements.width);
    fill(accessor, elements, numbers.data(), elements.width);
    return numbers;
}

template void GltfFile::fill(const Json&, const Elements&, float*, std::size_t);
template void GltfFile::fill(const Json&, const Elements&, double*, std::size_t);
template void GltfFile::fill(const Json&, const Elements&, std::uint16_t*, std::size_t);
template void GltfFile::fill(const Json&, const Elements&, std::uint32_t*, std::size_t);

}  // namespace mural::scene
