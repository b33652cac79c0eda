#include "batch.hpp"

#include "messages.hpp"
#include "names.hpp"
#include "video.hpp"

#include <algorithm>
#include <iostream>

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array output_fields{&Outputs::color, &Outputs::preview, &Outputs::depth, &Outputs::normals,
                                   &Outputs::ids};

void add_listed_models(std::vector<Job>& jobs) {
    const std::size_t before = jobs.size();
    for (std::string line; std::getline(std::cin, line);) {
        if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
        line.erase(line.find_last_not_of(" \t\r") + 1);
        if (!line.empty()) jobs.push_back({line, jobs.size()});
    }
    if (jobs.size() == before) throw UsageError("the list of models on standard input is empty");
}

}  // namespace

Batch::Batch(const RenderCommand& command)
    : command_(command),
      is_video_(cli::is_video(command.outputs.color)),
      is_numbered_(has_frame_number(command.outputs.color)) {
    check_outputs();
    for (const std::string& model : command.models) {
        if (model == "-") {
            add_listed_models(jobs_);
        } else {
            jobs_.push_back({model, jobs_.size()});
        }
    }
    if (jobs_.empty()) jobs_.push_back({"built-in", 0, true});
    check_names(jobs_);
    if (!is_numbered_) std::erase_if(jobs_, [this](const Job& job) { return !is_due(job, 0); });
}

void Batch::check_outputs() const {
    const std::string& color = command_.outputs.color;
    if (color.empty() && !command_.print_camera)
        throw UsageError("name the picture with -o, such as -o picture.png");
    if (is_video_ && is_numbered_)
        throw UsageError("a video holds all frames, so its name cannot have {{frame}}");
    if (command_.motion.turntable > 1 && !is_moving())
        throw UsageError(
            "a turntable needs a video, or a name with a number such as 'frame-{{frame:4}}.png'");
    for (const auto field : output_fields) {
        const std::string& name = command_.outputs.*field;
        if (name.empty() || (field == &Outputs::color && is_video_)) continue;
        if (is_moving() && !has_frame_number(name))
            throw UsageError("'{}' needs {{frame}} in its name, as there are several frames", name);
        try {
            mural::file_format(name, field == &Outputs::color ? command_.picture.file : mural::FileOptions{});
        } catch (const mural::Error& error) {
            throw UsageError("{}", error.what());
        }
    }
    if (command_.reference.empty()) return;
    using enum mural::FileFormat;
    const auto format =
        is_video_ || color.empty() || color == "-" ? raw : mural::file_format(color, command_.picture.file);
    if (format != png && format != jpeg && format != bmp && format != exr)
        throw UsageError("--reference needs a PNG, JPEG, BMP or OpenEXR file as the output");
}

/// Frames that are not numbered to one width can still collide: "a1" with frame 0, and "a" with frame 10.
void Batch::check_names(const std::vector<Job>& jobs) const {
    const std::size_t known_frames = is_numbered_ ? std::max(command_.motion.turntable, 1) : 1;
    Claims claims;
    if (!command_.hdri_file.empty()) claims.read(command_.hdri_file);
    for (const Job& job : jobs) {
        claims.read(job.model);
        if (!command_.reference.empty()) claims.read(expand(command_.reference, job.model));
    }
    for (const Job& job : jobs) {
        for (std::size_t frame = 0; frame < known_frames; ++frame) {
            for (const auto field : output_fields) {
                const std::string& pattern = command_.outputs.*field;
                if (!pattern.empty()) claims.write(expand(pattern, job.model, frame));
            }
        }
    }
}

bool Batch::is_due(const Job& job, std::size_t frame) const {
    if (!command_.shard.owns(job.number + frame)) return false;
    return !command_.skip_existing || std::ranges::any_of(output_fields, [&](auto field) {
        const std::string& pattern = command_.outputs.*field;
        return !pattern.empty() && !fs::exists(expand(pattern, job.model, frame));
    });
}

bool Batch::wants_frame(const Job& job, std::size_t frame) const {
    return !is_numbered_ || is_due(job, frame);
}

Outputs Batch::prepare_outputs(const Job& job, std::size_t frame) const {
    Outputs outputs;
    for (const auto field : output_fields) {
        const fs::path name = expand(command_.outputs.*field, job.model, frame);
        // If this fails, opening the file says why.
        std::error_code ignored;
        if (name != command_.outputs.*field) fs::create_directories(name.parent_path(), ignored);
        outputs.*field = name;
    }
    return outputs;
}

}  // namespace cli
