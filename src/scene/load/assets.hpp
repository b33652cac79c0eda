#pragma once

#include <mural/scene/load.hpp>

#include <set>

namespace mural::scene {

/// A whole file. Throws `io`, with the reason but without the name.
std::string read_file(const std::filesystem::path& path);

/// Empty if the bytes are in no format that `read_image` knows. Throws `io` and `too_large`.
std::optional<Image> decode_image(std::string_view bytes);

/// An image that a model names or holds.
struct ImageSource {
    std::string name{};
    /// For one that the model holds. They must outlast the call of `Assets::images`.
    std::optional<std::string_view> bytes{};
};

/// The files that one model may use.
class Assets {
public:
    Assets(const std::filesystem::path& model, const LoadOptions& options);

    [[nodiscard]] const std::filesystem::path& model() const { return model_; }

    /// The file that the model means by `name`, which may come from another machine: with backslashes, in
    /// other letter case, or with folders that are not here. `base` is the file that names it, if not the
    /// model. Throws `io` if there is none, if it lies outside what the model may use, or for a URL.
    [[nodiscard]] std::filesystem::path find(std::string_view name,
                                             const std::filesystem::path& base = {}) const;

    /// Decodes on all cores, each name once. An image is null if it has no name, and with a warning if it is
    /// missing or in an unknown format. Throws `bad_model` for a damaged one, and `too_large`.
    std::vector<std::shared_ptr<const Image>> images(std::span<const ImageSource> sources,
                                                     const std::filesystem::path& base = {});

    /// Says each thing once.
    void warn(const std::string& message);

private:
    [[nodiscard]] bool allows(const std::filesystem::path& file) const;

    std::filesystem::path model_;
    const LoadOptions& options_;
    std::filesystem::path folder_;
    std::vector<std::filesystem::path> roots_;
    std::set<std::string> warnings_;
};

}  // namespace mural::scene
