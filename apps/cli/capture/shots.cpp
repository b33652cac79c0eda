#include "shots.hpp"

#include "../messages.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;
using enum capture::Message::Kind;

constexpr mural::PixelFormat window_pixels{mural::Channels::rgb};

bool is_stream(const fs::path& name) {
    return name == "-" || fs::is_other(name);
}

/// An empty file, as mktemp leaves, is no earlier shot.
bool is_taken(const fs::path& name) {
    return !is_stream(name) && fs::exists(name) && (fs::is_directory(name) || fs::file_size(name) > 0);
}

fs::path numbered(const fs::path& name, int number) {
    if (number == 1 || name.empty() || is_stream(name)) return name;
    return name.parent_path() /
           fmt::format("{}-{}{}", name.stem().string(), number, name.extension().string());
}

std::unique_ptr<mural::ImageSink> open_file(const fs::path& name, mural::Size size,
                                            const mural::FileOptions& options = {},
                                            std::optional<mural::Sample> sample = {}) {
    mural::PixelFormat pixels = window_pixels;
    pixels.sample = sample.value_or(mural::usual_sample(mural::file_format(name, options)));
    if (pixels.is_float()) pixels.space = mural::ColorSpace::linear;
    return mural::open_image(name, size, pixels, options);
}

}  // namespace

Shots::Shots(const CaptureCommand& command) : command_(command) {
    if (fs::weakly_canonical(fs::absolute(command.output)) ==
        fs::weakly_canonical(fs::current_path() / command.preview))
        throw UsageError("the shot and its preview would both be written to '{}'", command.output);
    if (command.preview == "-") throw UsageError("--preview needs a file");
    // A file that is not finished leaves nothing behind, so a mistake shows before the program starts.
    const Files files = next_files();
    if (!is_stream(files.output_name)) open_file(files.output_name, {1, 1}, command.file, command.sample);
    if (!files.preview_name.empty() && !is_stream(files.preview_name)) open_file(files.preview_name, {1, 1});
}

void Shots::receive(capture::Channel& channel) {
    while (channel.received < channel.sent) {
        const capture::Message& message = channel.messages.at(channel.received % channel.messages.size());
        const bool is_last = message.kind == end || message.kind == refusal;
        try {
            if (!is_spoilt_) take(message);
        } catch (const std::exception& error) {
            refuse(error.what());
            is_spoilt_ = true;
        }
        ++channel.received;
        channel.for_program.ring();
        if (!is_last) continue;
        is_spoilt_ = false;
        channel.shot = capture::Channel::idle;
    }
}

void Shots::refuse(const std::string& reason) {
    say("no shot: " + reason);
    files_.reset();
    is_spoilt_ = false;
    ++refused_;
}

void Shots::take(const capture::Message& message) {
    Files& files = files_ ? *files_ : files_.emplace(next_files());
    const mural::Size size{message.width, message.height};
    const auto* text = reinterpret_cast<const char*>(message.data.data());
    switch (message.kind) {
        case preview:
            files.preview = open_file(files.preview_name, size);
            files.receiver = files.preview.get();
            break;
        case picture:
            files.output = open_file(files.output_name,
                                     {size.width / command_.supersample, size.height / command_.supersample},
                                     command_.file, command_.sample);
            if (command_.supersample > 1)
                files.shrinker = mural::shrink_into(*files.output, size, command_.file.threads);
            files.receiver = files.shrinker ? files.shrinker.get() : files.output.get();
            break;
        case rows:
            files.receiver->write(mural::ImageView::packed(message.data.data(), size, window_pixels));
            break;
        case note: files.notes.emplace_back(text); break;
        case end: finish(files); break;
        case refusal: refuse(text); break;
    }
}

Shots::Files Shots::next_files() const {
    for (int number = 1;; ++number) {
        Files files;
        files.output_name = numbered(command_.output, number);
        files.preview_name = numbered(command_.preview, number);
        if (!is_taken(files.output_name) && !is_taken(files.preview_name)) return files;
    }
}

void Shots::finish(const Files& files) {
    files.receiver->finish();
    if (files.preview) files.preview->finish();
    const mural::Size size = files.output->size();
    say(fmt::format("wrote {}, {} x {}", files.output_name.string(), size.width, size.height));
    for (const std::string& line : files.notes) say(line);
    files_.reset();
    ++made_;
}

}  // namespace cli
