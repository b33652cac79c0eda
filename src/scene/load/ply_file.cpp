#include "scene/load/ply_file.hpp"

#include "core/text.hpp"
#include "scene/load/binary.hpp"

namespace mural::scene {
namespace {

constexpr std::array<std::string_view, 8> type_names{"char int8",     "uchar uint8",   "short int16",
                                                     "ushort uint16", "int int32",     "uint uint32",
                                                     "float float32", "double float64"};

template <typename T>
double take(std::string_view& bytes, std::endian order) {
    if (bytes.size() < sizeof(T)) fail(ErrorCode::bad_model, "the file is cut off");
    const T value = number_at<T>(bytes.data(), order);
    bytes.remove_prefix(sizeof(T));
    return value;
}

}  // namespace

std::optional<std::size_t> PlyFile::Element::find(std::initializer_list<std::string_view> names,
                                                  bool list) const {
    for (const std::string_view wanted : names) {
        for (std::size_t i = 0; i < properties.size(); ++i) {
            if (properties[i].name == wanted && properties[i].length.has_value() == list) return i;
        }
    }
    return std::nullopt;
}

PlyFile::PlyFile(std::string_view bytes) : reader_(bytes) {
    if (!reader_.next_line() || lower_case(reader_.word()) != "ply")
        reader_.reject("a PLY file begins with 'ply'");
    for (std::string key; key != "end_header"; read_header_line(key)) {
        if (!reader_.next_line()) reader_.reject("the file is cut off in its header");
        key = lower_case(reader_.word());
    }
    unread_ = reader_.after_line();

    for (const Element& element : elements_) {
        const std::size_t columns = element.properties.size();
        if (element.count > unread_.size() / std::max<std::size_t>(columns, 1)) {
            fail(ErrorCode::bad_model, "the file is cut off: it has no room for {} rows of '{}'",
                 element.count, element.name);
        }
        values_.resize(std::max(values_.size(), columns));
    }
    lists_.resize(values_.size());
}

void PlyFile::read_header_line(std::string_view key) {
    if (key == "format") {
        const std::string_view format = reader_.word();
        if (format == "binary_little_endian") order_ = std::endian::little;
        if (format == "binary_big_endian") order_ = std::endian::big;
        if (format != "ascii" && !order_) reader_.reject("the format is neither ascii nor binary");
    } else if (key == "comment") {
        if (lower_case(reader_.word()) == "texturefile") textures_.emplace_back(reader_.rest());
    } else if (key == "element") {
        elements_.push_back({lower_case(reader_.word()), static_cast<std::size_t>(reader_.integer()), {}});
    } else if (key == "property") {
        if (elements_.empty()) reader_.reject("a property comes before any element");
        std::string_view type = reader_.word();
        std::optional<Type> length;
        if (type == "list") {
            length = read_type(reader_.word());
            type = reader_.word();
        }
        elements_.back().properties.push_back({lower_case(reader_.word()), read_type(type), length});
    }
}

PlyFile::Type PlyFile::read_type(std::string_view name) const {
    for (std::size_t i = 0; i < type_names.size() && !name.empty(); ++i) {
        if (has_word(type_names[i], name)) return static_cast<Type>(i);
    }
    reader_.reject(fmt::format("'{}' is no type of number", name));
}

double PlyFile::read_value(Type type) {
    if (!order_) {
        if (!reader_.line_has_more()) reader_.next_line();
        return reader_.any_number();
    }
    switch (type) {
        case Type::i8: return take<std::int8_t>(unread_, *order_);
        case Type::u8: return take<std::uint8_t>(unread_, *order_);
        case Type::i16: return take<std::int16_t>(unread_, *order_);
        case Type::u16: return take<std::uint16_t>(unread_, *order_);
        case Type::i32: return take<std::int32_t>(unread_, *order_);
        case Type::u32: return take<std::uint32_t>(unread_, *order_);
        case Type::f32: return take<float>(unread_, *order_);
        default: return take<double>(unread_, *order_);
    }
}

void PlyFile::read_row(const Element& element) {
    for (std::size_t i = 0; i < element.properties.size(); ++i) {
        const Property& property = element.properties[i];
        values_[i] = read_value(property.length.value_or(property.type));
        if (!property.length) continue;
        lists_[i].clear();
        while (static_cast<double>(lists_[i].size()) < values_[i])
            lists_[i].push_back(read_value(property.type));
    }
    if (!order_ && reader_.line_has_more())
        reader_.reject(fmt::format("this does not match the header's list for '{}'", element.name));
}

}  // namespace mural::scene
