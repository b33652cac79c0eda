#pragma once

#include "scene/load/text_reader.hpp"

#include <bit>
#include <span>
#include <vector>

namespace mural::scene {

/// A PLY file's tables, read one row after another.
class PlyFile {
public:
    enum class Type : std::uint8_t { i8, u8, i16, u16, i32, u32, f32, f64 };

    struct Property {
        std::string name;  ///< In lower case.
        Type type;
        /// For a list, the type of its length.
        std::optional<Type> length;
    };
    struct Element {
        std::string name;
        std::size_t count = 0;
        std::vector<Property> properties;

        /// The place of the first of these properties that it has, if that is or is not a list as asked.
        [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names,
                                                      bool list = false) const;
    };

    /// Reads the header. Throws `bad_model`, also for counts that the file has no room for.
    explicit PlyFile(std::string_view bytes);

    [[nodiscard]] const std::vector<Element>& elements() const { return elements_; }
    /// The images that "comment TextureFile" lines name.
    [[nodiscard]] const std::vector<std::string>& textures() const { return textures_; }

    /// Reads the next row, which is one of `element`.
    void read_row(const Element& element);
    [[nodiscard]] double value(std::size_t property) const { return values_[property]; }
    [[nodiscard]] std::span<const double> list(std::size_t property) const { return lists_[property]; }

private:
    void read_header_line(std::string_view key);
    [[nodiscard]] Type read_type(std::string_view name) const;
    double read_value(Type type);

    TextReader reader_;
    /// Empty for text.
    std::optional<std::endian> order_;
    std::string_view unread_;
    std::vector<Element> elements_;
    std::vector<std::string> textures_;
    std::vector<double> values_;
    std::vector<std::vector<double>> lists_;
};

}  // namespace mural::scene
