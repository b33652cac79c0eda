#pragma once

#include "shard.hpp"

#include <mural/scene.hpp>

#include <variant>

namespace cli {

enum ExitStatus : int { done = 0, failed = 1, wrong_usage = 2 };

struct InfoCommand {
    mural::ContextOptions context;
    bool json = false;
};

/// The files that one picture goes to. Only `color` is needed.
struct Outputs {
    std::string color;
    std::string preview;
    std::string depth;
    std::string normals;
    std::string ids;
};

/// What changes from frame to frame.
struct Motion {
    int turntable = 0;
    std::optional<double> time;
    /// -1 stands for all.
    std::vector<int> animations;
    double frame_rate = 30;
};

struct RenderCommand {
    /// With none, the built-in scene. `-` stands for a list on standard input.
    std::vector<std::string> models;
    std::string asset_root;
    std::optional<mural::scene::Point> up;

    /// These names may have placeholders.
    Outputs outputs;
    std::string reference;
    double reference_threshold = 0.005;

    mural::ContextOptions context;
    mural::RenderOptions picture;
    mural::scene::CameraRequest camera;
    mural::scene::Look look;
    /// `look.environment` has been read from this.
    std::string hdri_file;
    Motion motion;

    Shard shard;
    bool skip_existing = false;
    bool print_camera = false;
    bool stats = false;
};

struct ViewCommand {
    /// What to show, and how to save it.
    RenderCommand render;
    /// The user's flags that `mural render` needs too: all but the camera's and the output's name.
    std::vector<std::string> shared_flags;
    mural::WindowHandle parent_window = 0;
};

struct CaptureCommand {
    std::vector<std::string> program;
    std::string output;
    std::string preview;
    mural::FileOptions file;
    std::optional<mural::Sample> sample;
    int scale = 4;
    int supersample = 1;
    /// In megabytes. With 0, what is free.
    int memory_limit = 0;

    std::string key = "F12";
    /// From 1. With 0, none.
    int frame = 0;
    std::optional<double> after;
    double timeout = 15;
    bool exit = false;
};

/// A command to run, or the status to leave with after help or a mistake has been printed.
std::variant<ExitStatus, InfoCommand, RenderCommand, ViewCommand, CaptureCommand> parse(int argc,
                                                                                        char** argv);

ExitStatus run(const InfoCommand& command);
ExitStatus run(const RenderCommand& command);
ExitStatus run(const ViewCommand& command);
/// The status may be any that the program ends with.
ExitStatus run(const CaptureCommand& command);

}  // namespace cli
