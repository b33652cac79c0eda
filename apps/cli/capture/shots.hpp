#pragma once

#include "../../capture/channel.hpp"
#include "../commands.hpp"

#include <filesystem>

namespace cli {

/// Writes the pictures that come through the channel, and counts how shots end.
class Shots {
public:
    /// Throws for an output that could never be written.
    explicit Shots(const CaptureCommand& command);

    /// Takes all messages that are waiting.
    void receive(capture::Channel& channel);
    /// Ends the shot that was asked for, with no picture.
    void refuse(const std::string& reason);

    [[nodiscard]] int made() const { return made_; }
    [[nodiscard]] int refused() const { return refused_; }

private:
    /// One shot on its way to its files.
    struct Files {
        std::filesystem::path output_name;
        std::filesystem::path preview_name;
        std::unique_ptr<mural::ImageSink> output;
        std::unique_ptr<mural::ImageSink> preview;
        std::unique_ptr<mural::ImageSink> shrinker;
        mural::ImageSink* receiver = nullptr;
        std::vector<std::string> notes;
    };

    void take(const capture::Message& message);
    [[nodiscard]] Files next_files() const;
    void finish(const Files& files);

    const CaptureCommand& command_;
    std::optional<Files> files_;
    /// The rest of a shot that could not be written is passed over.
    bool is_spoilt_ = false;
    int made_ = 0;
    int refused_ = 0;
};

}  // namespace cli
