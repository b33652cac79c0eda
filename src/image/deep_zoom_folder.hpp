#pragma once

#include "image/output_file.hpp"

#include <mural/geometry.hpp>

#include <optional>
#include <string>
#include <vector>

namespace mural {

/// Which files make up one Deep Zoom picture.
class DeepZoomLayout {
public:
    /// `extension` is the tiles', without a dot.
    DeepZoomLayout(Size size, std::string extension);

    /// What the descriptor at `path` describes, if mural wrote it.
    static std::optional<DeepZoomLayout> read(const std::filesystem::path& path);

    /// From the full size down to one pixel.
    [[nodiscard]] const std::vector<Size>& levels() const { return levels_; }
    /// Relative to the folder. Deep Zoom counts its levels from the other end.
    [[nodiscard]] std::filesystem::path tile_path(int level, int column, int row) const;
    [[nodiscard]] bool has_tile(const std::filesystem::path& relative) const;

    [[nodiscard]] std::string descriptor() const;
    [[nodiscard]] std::string page(const std::filesystem::path& name) const;

private:
    std::vector<Size> levels_;
    std::string extension_;
};

/// Builds NAME.dzi, NAME.html and NAME_files out of sight, and puts them in place together. It replaces
/// only what mural wrote: other files in the folder stay, and one that is in the way is refused at once.
class DeepZoomFolder {
public:
    DeepZoomFolder(const std::filesystem::path& path, DeepZoomLayout layout);

    /// Safe from several threads.
    void write_tile(int level, int column, int row, ByteSpan bytes) const;
    void publish();

private:
    struct Draft {
        std::filesystem::path path;
        ~Draft();
    };

    [[nodiscard]] bool is_ours(const std::filesystem::path& relative) const;
    /// Also finds out what the previous picture is.
    void check_nothing_is_in_the_way();
    void empty_into_place(const std::filesystem::path& old_folder,
                          const std::filesystem::path& relative) const;

    DeepZoomLayout layout_;
    OutputFile descriptor_;
    std::filesystem::path descriptor_path_;
    std::optional<DeepZoomLayout> previous_;
    std::filesystem::path folder_;
    std::filesystem::path page_path_;
    OutputFile page_;
    Draft draft_;
};

}  // namespace mural
