#include "core/text.hpp"
#include "scene/load/binary.hpp"
#include "scene/load/formats.hpp"
#include "scene/load/polygons.hpp"
#include "scene/load/text_reader.hpp"

namespace mural::scene {
namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

/// Makes a face of the last `count` positions.
void close_facet(Polygons& polygons, std::size_t count, std::vector<Polygons::Corner>& corners) {
    corners.resize(count);
    for (std::size_t i = 0; i < count; ++i) corners[i].position = polygons.position_count() - count + i;
    polygons.add(Primitive::triangles, corners);
}

void read_binary(std::string_view bytes, Polygons& polygons) {
    if (bytes.size() < header_bytes) fail(ErrorCode::bad_model, "the file is cut off in its header");
    const std::size_t room = (bytes.size() - header_bytes) / facet_bytes;
    std::size_t count = number_at<std::uint32_t>(&bytes[header_bytes - 4]);
    if (count > room)
        fail(ErrorCode::bad_model, "the file is cut off: it announces {} triangles and holds {}", count,
             room);
    if (count == 0) count = room;  // A writer that cannot seek back leaves the count out.

    polygons.reserve(3 * count);
    std::vector<Polygons::Corner> corners;
    for (std::size_t facet = 0; facet < count; ++facet) {
        for (std::size_t corner = 1; corner <= 3; ++corner) {
            const char* at = &bytes[header_bytes + facet * facet_bytes + corner * sizeof(Vec3)];
            polygons.add_position({number_at<float>(at), number_at<float>(at + 4), number_at<float>(at + 8)});
        }
        close_facet(polygons, 3, corners);
    }
}

void read_text(std::string_view text, Polygons& polygons) {
    TextReader reader(text);
    std::vector<Polygons::Corner> corners;
    std::size_t open = 0;
    bool ended = false;
    while (reader.next_line()) {
        for (std::string word = lower_case(reader.word()); !word.empty(); word = lower_case(reader.word())) {
            ended = word == "endsolid";
            if (ended || word == "solid") break;
            if (word == "endloop") close_facet(polygons, std::exchange(open, 0), corners);
            if (word != "vertex") continue;
            polygons.add_position({reader.number(), reader.number(), reader.number()});
            ++open;
        }
    }
    if (!ended) reader.reject("the file is cut off: 'endsolid' is missing");
}

/// A binary header may begin with "solid" too, but the count after it has a byte that no text has.
bool is_binary(std::string_view bytes) {
    if (bytes.size() < header_bytes) return bytes.contains('\0');
    const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    return !is_utf16 && static_cast<unsigned char>(bytes[header_bytes - 1]) < '\t';
}

}  // namespace

/// The file's normals are left out: they are often zero or wrong, and never smooth.
Scene load_stl(std::string_view bytes, Assets& /*assets*/) {
    Polygons polygons;
    (is_binary(bytes) ? read_binary : read_text)(bytes, polygons);
    polygons.weld();
    Scene scene = polygons.take_scene();
    scene.up = z_up;
    return scene;
}

}  // namespace mural::scene
