#include "image/deep_zoom_folder.hpp"

#include "core/fail.hpp"
#include "embedded/deep_zoom_html.hpp"
#include "image/pyramid.hpp"

#include <cstdio>
#include <fstream>

namespace mural {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view signature = "<!-- Written by mural -->";

std::string start_of(const fs::path& path) {
    std::string start(512, '\0');
    start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return start;
}

fs::path sibling(const fs::path& path, std::string_view ending) {
    return resolve_output(fs::path(path).replace_extension() += ending);
}

/// The result is a URL's path segment, and as harmless in a script as in a page.
std::string percent_encoded(std::string_view text) {
    std::string encoded;
    for (const char c : text) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        encoded += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return encoded;
}

template <typename Steps>
void with_folder(const fs::path& folder, Steps steps) {
    try {
        steps();
    } catch (const fs::filesystem_error& error) {
        fail(ErrorCode::io, "cannot write '{}': {}", text(folder), error.code().message());
    }
}

[[noreturn]] void refuse(const fs::path& path) {
    fail(ErrorCode::io, "'{}' is in the way, and mural did not write it: move it, or choose another name",
         text(path));
}

}  // namespace

DeepZoomLayout::DeepZoomLayout(Size size, std::string extension)
    : levels_(pyramid_levels(size, 1)), extension_(std::move(extension)) {}

std::optional<DeepZoomLayout> DeepZoomLayout::read(const fs::path& path) {
    const std::string found = start_of(path);
    Size size;
    const std::size_t at = found.find("<Size ");
    if (at == std::string::npos ||
        std::sscanf(&found[at], R"(<Size Width="%8d" Height="%8d")", &size.width, &size.height) != 2) {
        return std::nullopt;
    }
    for (const char* extension : {"png", "jpg"}) {
        if (DeepZoomLayout layout(size, extension); layout.descriptor() == found) return layout;
    }
    return std::nullopt;
}

fs::path DeepZoomLayout::tile_path(int level, int column, int row) const {
    return fmt::format("{}/{}_{}.{}", std::ssize(levels_) - 1 - level, column, row, extension_);
}

bool DeepZoomLayout::has_tile(const fs::path& relative) const {
    const std::u8string name = relative.generic_u8string();
    int number = 0;
    int column = 0;
    int row = 0;
    if (std::sscanf(reinterpret_cast<const char*>(name.c_str()), "%2d/%5d_%5d", &number, &column, &row) != 3)
        return false;
    const int level = static_cast<int>(levels_.size()) - 1 - number;
    return number >= 0 && level >= 0 && relative == tile_path(level, column, row) &&
           Rect::of(levels_[level]).contains({column * pyramid_tile_side, row * pyramid_tile_side, 1, 1});
}

std::string DeepZoomLayout::descriptor() const {
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
{}
<Image xmlns="http://schemas.microsoft.com/deepzoom/2008" Format="{}" Overlap="0" TileSize="{}">
  <Size Width="{}" Height="{}"/>
</Image>
)",
                       signature, extension_, pyramid_tile_side, levels_[0].width, levels_[0].height);
}

std::string DeepZoomLayout::page(const fs::path& name) const {
    constexpr std::string_view slot = "@PICTURE@";
    std::string page(embedded::deep_zoom_html);
    return page.replace(page.find(slot), slot.size(),
                        fmt::format(R"({{ name: "{}", format: "{}", tileSize: {}, width: {}, height: {} }})",
                                    percent_encoded(text(name)), extension_, pyramid_tile_side,
                                    levels_[0].width, levels_[0].height));
}

DeepZoomFolder::DeepZoomFolder(const fs::path& path, DeepZoomLayout layout)
    : layout_(std::move(layout)),
      descriptor_(path),
      descriptor_path_(resolve_output(path)),
      folder_(sibling(path, "_files")),
      page_path_(sibling(path, ".html")),
      page_(page_path_) {
    if (page_path_ == descriptor_path_) {
        fail(ErrorCode::invalid_argument, "'{}' is the name that the picture's page gets: end it in .dzi",
             text(path));
    }
    with_folder(folder_, [&] {
        check_nothing_is_in_the_way();
        draft_.path = temporary_name_in(folder_.parent_path());
        for (int level = 0; level < std::ssize(layout_.levels()); ++level) {
            fs::create_directories(draft_.path / layout_.tile_path(level, 0, 0).parent_path());
        }
    });
    descriptor_->write(bytes_of(layout_.descriptor()));
    page_->write(bytes_of(layout_.page(path.stem())));
}

DeepZoomFolder::Draft::~Draft() {
    std::error_code ignored;
    if (!path.empty()) fs::remove_all(path, ignored);
}

bool DeepZoomFolder::is_ours(const fs::path& relative) const {
    return previous_ && previous_->has_tile(relative);
}

void DeepZoomFolder::check_nothing_is_in_the_way() {
    previous_ = DeepZoomLayout::read(descriptor_path_);
    if (fs::exists(page_path_) && !start_of(page_path_).contains(signature)) refuse(page_path_);
    if (!fs::exists(folder_)) return;
    if (!fs::is_directory(folder_)) refuse(folder_);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
        const fs::path relative = entry.path().lexically_relative(folder_);
        const bool real_folder = !entry.is_symlink() && entry.is_directory();
        const bool names_a_level = layout_.has_tile(relative / layout_.tile_path(0, 0, 0).filename());
        if ((layout_.has_tile(relative) && !is_ours(relative)) || (names_a_level && !real_folder))
            refuse(entry.path());
    }
}

void DeepZoomFolder::write_tile(int level, int column, int row, ByteSpan bytes) const {
    File file =
        File::create(draft_.path / layout_.tile_path(level, column, row), fmt::format("'{}'", text(folder_)));
    file.write(bytes);
    file.close();
}

void DeepZoomFolder::publish() {
    with_folder(folder_, [&] {
        check_nothing_is_in_the_way();  // Again, as drawing may have taken hours.
        const fs::path old_folder = temporary_name_in(folder_.parent_path());
        const bool replaces = fs::exists(folder_);
        if (replaces) fs::rename(folder_, old_folder);
        try {
            fs::rename(draft_.path, folder_);
            descriptor_.publish();
        } catch (...) {
            if (fs::exists(folder_)) fs::rename(folder_, draft_.path);
            if (replaces) fs::rename(old_folder, folder_);
            throw;
        }
        if (replaces) empty_into_place(old_folder, {});
        page_.publish();
    });
}

/// Deletes the previous picture's tiles, and moves everything else to where it was.
void DeepZoomFolder::empty_into_place(const fs::path& old_folder, const fs::path& relative) const {
    const std::vector<fs::directory_entry> entries(fs::directory_iterator(old_folder / relative), {});
    for (const fs::directory_entry& entry : entries) {
        const fs::path name = relative / entry.path().filename();
        const bool was_a_level = previous_ && is_ours(name / previous_->tile_path(0, 0, 0).filename());
        if (!entry.is_symlink() && entry.is_directory() && (was_a_level || fs::exists(folder_ / name))) {
            empty_into_place(old_folder, name);
        } else if (is_ours(name) && !entry.is_directory()) {
            fs::remove(entry.path());
        } else {
            fs::create_directories(folder_ / relative);
            fs::rename(entry.path(), folder_ / name);
        }
    }
    fs::remove(old_folder / relative);
}

}  // namespace mural
