#include "image/output_file.hpp"

#include "core/fail.hpp"

#include <random>

namespace mural {

namespace fs = std::filesystem;

fs::path temporary_name_in(const fs::path& folder) {
    std::random_device random;
    return folder / fmt::format(".mural-{:08x}{:08x}.tmp", random(), random());
}

bool is_stream(const fs::path& path) {
    return path == "-" || File::is_device(path);
}

fs::path resolve_output(const fs::path& path) {
    std::error_code error;
    fs::path target = File::real_path(path, error);
    if (error) fail(ErrorCode::io, "cannot write '{}': {}", text(path), error.message());
    return target;
}

OutputFile::OutputFile(const fs::path& path) : label_(fmt::format("'{}'", text(path))) {
    if (is_stream(path)) {
        file_ = path == "-" ? File::standard_output() : File::open_stream(path, label_);
        return;
    }

    target_ = resolve_output(path);
    const fs::path folder = target_.parent_path();
    std::error_code ignored;
    if (fs::is_directory(target_, ignored)) fail(ErrorCode::io, "cannot write {}: it is a folder", label_);
    if (fs::status(folder, ignored).type() == fs::file_type::not_found) {
        fail(ErrorCode::io, "cannot write {}: the folder '{}' does not exist", label_, text(folder));
    }
    // A rename would replace even a file that its owner has protected.
    if (fs::exists(target_, ignored)) File::open_stream(target_, label_);

    file_ = File::create_unnamed(folder, label_);
    if (!file_) {
        const fs::path name = temporary_name_in(folder);
        file_ = File::create(name, label_);
        temporary_ = name;
    }
}

OutputFile::~OutputFile() {
    file_.reset();
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::publish() {
    if (target_.empty()) return file_->close();

    if (temporary_.empty()) {
        const fs::path name = temporary_name_in(target_.parent_path());
        file_->link(name);
        temporary_ = name;
    }
    file_->close();

    std::error_code error;
    const fs::file_status previous = fs::status(target_, error);
    if (fs::exists(previous)) fs::permissions(temporary_, previous.permissions(), error);
    fs::rename(temporary_, target_, error);
    if (error) fail(ErrorCode::io, "cannot write {}: {}", label_, error.message());
    temporary_.clear();
}

}  // namespace mural
