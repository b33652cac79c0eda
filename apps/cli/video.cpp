#include "video.hpp"

#include "messages.hpp"
#include "spawn.hpp"
#include "values.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>
#include <vector>

namespace cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> encoder_arguments(const std::string& extension, bool alpha) {
    if (extension == ".gif") return {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse", "-f", "gif"};
    // Players need even sides, and guess the colours unless the file says what they are.
    std::vector<std::string> arguments{"-vf",
                                       "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709",
                                       "-pix_fmt",
                                       alpha ? "yuva420p" : "yuv420p",
                                       "-colorspace",
                                       "bt709",
                                       "-color_primaries",
                                       "bt709",
                                       "-color_trc",
                                       "iec61966-2-1"};
    if (extension == ".mp4")
        arguments.insert(arguments.end(), {"-crf", "18", "-movflags", "+faststart", "-f", "mp4"});
    if (extension == ".webm") arguments.insert(arguments.end(), {"-crf", "24", "-b:v", "0", "-f", "webm"});
    return arguments;
}

[[noreturn]] void fail(int error, const std::string& doing) {
    throw std::system_error(error, std::generic_category(), doing);
}

}  // namespace

bool is_video(const fs::path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".mp4" || extension == ".webm" || extension == ".gif";
}

class Video::Frame final : public mural::ImageSink {
public:
    explicit Frame(Video& video)
        : ImageSink(video.size_), video_(video), row_({video.size_.width, 1}, video.pixels_) {}

private:
    void write_rows(int /*y*/, mural::ImageView rows) override {
        for (int y = 0; y < rows.size.height; ++y) {
            mural::convert_pixels(rows.rows(y, 1), row_.view());
            if (std::fwrite(row_.view().data, row_.view().row_bytes(), 1, video_.pipe_) == 1) continue;
            video_.wait_for_ffmpeg();
            fail(EPIPE, "ffmpeg stopped before the last frame");
        }
    }

    Video& video_;
    mural::Image row_;
};

Video::Video(const fs::path& path, mural::Size size, double frame_rate, bool alpha)
    : path_(fs::weakly_canonical(fs::absolute(path))),
      size_(size),
      pixels_(alpha ? mural::PixelFormat{.alpha = mural::Alpha::straight}
                    : mural::PixelFormat{mural::Channels::rgb}) {
    const std::string extension = lower_case(path.extension().string());
    if (alpha && extension == ".mp4") throw UsageError("MP4 has no transparency: use .webm or .gif");
    std::string pattern = path_.parent_path() / ".mural-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) fail(errno, fmt::format("cannot write '{}'", path.string()));
    scratch_ = pattern;

    std::vector<std::string> arguments{"ffmpeg",
                                       "-nostdin",
                                       "-loglevel",
                                       "error",
                                       "-f",
                                       "rawvideo",
                                       "-pixel_format",
                                       alpha ? "rgba" : "rgb24",
                                       "-video_size",
                                       fmt::format("{}x{}", size.width, size.height),
                                       "-framerate",
                                       fmt::format("{}", frame_rate),
                                       "-i",
                                       "pipe:0"};
    for (std::string& argument : encoder_arguments(extension, alpha))
        arguments.push_back(std::move(argument));
    arguments.push_back(fmt::format("file:{}/video", pattern));

    std::array ends{-1, -1};
    try {
        if (pipe2(ends.data(), O_CLOEXEC) == 0) pipe_ = fdopen(ends[1], "w");
        if (pipe_ == nullptr) fail(errno, "cannot make a pipe to ffmpeg");
        ffmpeg_ = spawn(std::move(arguments), "a video needs ffmpeg on the PATH, and it cannot be started",
                        {{STDIN_FILENO, ends[0]}});
    } catch (...) {
        close(ends[0]);
        abandon();
        throw;
    }
    close(ends[0]);
}

std::unique_ptr<mural::ImageSink> Video::next_frame() {
    return std::make_unique<Frame>(*this);
}

void Video::wait_for_ffmpeg() {
    std::fclose(std::exchange(pipe_, nullptr));
    const int status = wait_for(std::exchange(ffmpeg_, 0));
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return;
    throw std::runtime_error(fmt::format("ffmpeg could not write '{}': it ended with {} {}", path_.string(),
                                         WIFEXITED(status) ? "status" : "signal",
                                         WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status)));
}

void Video::finish() {
    wait_for_ffmpeg();
    fs::rename(scratch_ / "video", path_);
}

void Video::abandon() {
    if (ffmpeg_ != 0) {
        kill(ffmpeg_, SIGKILL);
        waitpid(ffmpeg_, nullptr, 0);
    }
    if (pipe_ != nullptr) std::fclose(pipe_);
    std::error_code ignored;
    fs::remove_all(scratch_, ignored);
}

}  // namespace cli
