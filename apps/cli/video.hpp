#pragma once

#include <mural/sink.hpp>

#include <sys/types.h>

#include <cstdio>
#include <filesystem>

namespace cli {

bool is_video(const std::filesystem::path& path);

/// Feeds frames to the user's ffmpeg. The file takes its name in `finish()`, and not before.
class Video {
public:
    /// Throws if ffmpeg cannot be started.
    Video(const std::filesystem::path& path, mural::Size size, double frame_rate, bool alpha);
    ~Video() { abandon(); }
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;

    /// A sink for the next frame. It throws if ffmpeg has stopped.
    std::unique_ptr<mural::ImageSink> next_frame();
    void finish();

private:
    class Frame;

    /// Throws unless ffmpeg ends well.
    void wait_for_ffmpeg();
    void abandon();

    std::filesystem::path path_;
    /// A folder of its own, as ffmpeg opens files by name and follows links.
    std::filesystem::path scratch_;
    mural::Size size_;
    mural::PixelFormat pixels_;
    std::FILE* pipe_ = nullptr;
    pid_t ffmpeg_ = 0;
};

}  // namespace cli
