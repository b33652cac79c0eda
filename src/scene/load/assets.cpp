#include "scene/load/assets.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"
#include "core/workers.hpp"

#include <algorithm>
#include <fstream>
#include <map>

namespace mural::scene {
namespace {

namespace fs = std::filesystem;

/// Follows `relative` from `at`, taking each name in another letter case if it is not there as written.
fs::path follow(fs::path at, const fs::path& relative) {
    std::error_code error;
    for (const fs::path& name : relative) {
        fs::path next = at / name;
        if (!fs::exists(next, error)) {
            for (const fs::directory_entry& entry : fs::directory_iterator(at, error)) {
                if (lower_case(text(entry.path().filename())) == lower_case(text(name))) next = entry.path();
            }
        }
        at = next;
    }
    return at;
}

}  // namespace

std::string read_file(const fs::path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) fail(ErrorCode::io, "{}", error.message());
    std::ifstream file(path, std::ios::binary);
    std::string bytes(file ? size : 0, '\0');
    if (!file.read(bytes.data(), static_cast<std::streamsize>(size)))
        fail(ErrorCode::io, "{}", std::generic_category().message(errno));
    return bytes;
}

Assets::Assets(const fs::path& model, const LoadOptions& options)
    : model_(model), options_(options), folder_(fs::canonical(model).parent_path()) {
    roots_ = {folder_, follow(folder_.parent_path(), "textures")};
    if (options.asset_root.empty()) return;
    std::error_code error;
    roots_.push_back(fs::canonical(options.asset_root, error));
    if (error) fail(ErrorCode::io, "the asset root '{}': {}", text(options.asset_root), error.message());
}

bool Assets::allows(const fs::path& file) const {
    return std::ranges::any_of(
        roots_, [&](const fs::path& root) { return std::ranges::mismatch(root, file).in1 == root.end(); });
}

fs::path Assets::find(std::string_view name, const fs::path& base) const {
    std::string written(name);
    std::ranges::replace(written, '\\', '/');
    if (lower_case(written).starts_with("file://")) written.erase(0, std::size("file:/"));
    if (written.contains("://")) fail(ErrorCode::io, "'{}' is a URL, and mural opens none", name);

    const fs::path path(std::u8string(written.begin(), written.end()));
    const fs::path bare = path.filename();
    const fs::path parent = path.parent_path().filename();
    bool outside = false;
    for (const fs::path& guess : {path, parent / bare, bare, "textures" / bare, "../textures" / bare}) {
        std::error_code error;
        // Links are resolved first, so that none leads out.
        fs::path file = fs::canonical(follow(base.empty() ? folder_ : base.parent_path(), guess), error);
        if (error || !fs::is_regular_file(file, error)) continue;
        if (allows(file)) return file;
        outside = true;
    }
    if (outside)
        fail(ErrorCode::io, "'{}' is outside the model's folder: give an asset root that holds it", name);
    fail(ErrorCode::io, "'{}' is missing", name);
}

std::vector<std::shared_ptr<const Image>> Assets::images(std::span<const ImageSource> sources,
                                                         const fs::path& base) {
    struct Job {
        const ImageSource* source;
        fs::path file;
        std::shared_ptr<const Image> image;
    };
    std::vector<Job> jobs;
    std::map<std::string_view, std::optional<std::size_t>> job_of;
    for (const ImageSource& source : sources) {
        if (!job_of.try_emplace(source.name).second || source.name.empty() || !options_.textures) continue;
        try {
            jobs.push_back({&source, source.bytes ? fs::path() : find(source.name, base), nullptr});
            job_of[source.name] = jobs.size() - 1;
        } catch (const Error& error) {
            warn(fmt::format("the texture {}", error.what()));
        }
    }

    Workers().run(static_cast<int>(jobs.size()), [&](int index, int) {
        Job& job = jobs[index];
        try {
            std::optional<Image> image =
                job.source->bytes ? decode_image(*job.source->bytes) : decode_image(read_file(job.file));
            if (image) job.image = std::make_shared<Image>(std::move(*image));
        } catch (const Error& error) {
            fail(error.code() == ErrorCode::io ? ErrorCode::bad_model : error.code(), "the texture '{}': {}",
                 job.source->name, error.what());
        }
    });

    std::vector<std::shared_ptr<const Image>> images;
    for (const ImageSource& source : sources) {
        const std::optional<std::size_t> job = job_of[source.name];
        images.push_back(job ? jobs[*job].image : nullptr);
        if (job && !images.back())
            warn(fmt::format("the texture '{}' is in a format that mural does not read", source.name));
    }
    return images;
}

void Assets::warn(const std::string& message) {
    if (warnings_.insert(message).second && options_.on_warning)
        options_.on_warning(fmt::format("{}: {}", text(model_), message));
}

}  // namespace mural::scene
