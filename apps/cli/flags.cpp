#include "commands.hpp"
#include "manual.hpp"
#include "messages.hpp"
#include "suggestion.hpp"
#include "values.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace cli {
namespace {

constexpr mural::Size default_size{1920, 1080};
constexpr double default_dpi = 300;
constexpr int default_samples = 4;

/// Adds flags to one section of a command's help.
class Section {
public:
    Section(CLI::App& command, std::string title) : command_(command), title_(std::move(title)) {}

    /// `parse` turns the flag's text into its value.
    template <typename Value, typename Parse>
    CLI::Option* value(const std::string& name, const std::string& form, Value& value, Parse parse,
                       const std::string& help) {
        return add(name, form, help, [&value, parse](const std::string& text) { value = parse(text); });
    }

    CLI::Option* text(const std::string& name, const std::string& form, std::string& value,
                      const std::string& help) {
        return add(name, form, help, [&value](const std::string& text) { value = text; });
    }

    template <typename Value>
    CLI::Option* integer(const std::string& name, Value& value, int lowest, int highest,
                         const std::string& help) {
        return add(name, "N", help, [&value, lowest, highest](const std::string& text) {
            const int number = parse_integers(text, "", 1, "a whole number")[0];
            if (number < lowest || number > highest)
                throw UsageError("{} is not between {} and {}", number, lowest, highest);
            value = number;
        });
    }

    template <typename Value>
    CLI::Option* number(const std::string& name, const std::string& form, Value& value, double lowest,
                        double highest, const std::string& help) {
        return add(name, form, help, [&value, lowest, highest](const std::string& text) {
            const double number = parse_number(text);
            if (number < lowest || number > highest)
                throw UsageError("{} is not between {} and {}", number, lowest, highest);
            value = number;
        });
    }

    template <typename Value, typename Choice = Value>
    CLI::Option* choice(const std::string& name, Value& value,
                        const std::vector<std::pair<std::string, Choice>>& choices, const std::string& help) {
        std::vector<std::string> words(choices.size());
        std::transform(choices.begin(), choices.end(), words.begin(),
                       [](const auto& each) { return each.first; });
        const std::string form = fmt::format("{}", fmt::join(words, "|"));
        return add(name, form, help, [&value, choices, words, form](const std::string& text) {
            const auto found = std::ranges::find(words, text);
            if (found == words.end())
                throw UsageError("'{}' is not one of {}{}", text, form, suggestion(text, words));
            value = choices[found - words.begin()].second;
        });
    }

    CLI::Option* flag(const std::string& name, bool& value, const std::string& help) {
        return command_.add_flag(name, value, help)->group(title_);
    }

private:
    CLI::Option* add(const std::string& name, const std::string& form, const std::string& help,
                     const std::function<void(const std::string&)>& take) {
        const auto take_or_name_flag = [name, take](const std::string& text) {
            try {
                take(text);
            } catch (const std::runtime_error& error) {
                throw UsageError("{}: {}", name, error.what());
            }
        };
        return command_.add_option_function<std::string>(name, take_or_name_flag, help)
            ->type_name(form)
            ->group(title_)
            ->take_last();
    }

    CLI::App& command_;
    std::string title_;
};

void add_device_flags(CLI::App& command, mural::ContextOptions& context) {
    using enum mural::Backend;
    Section section(command, "Device");
    section.choice("--rendering-backend", context.backend,
                   {{"auto", automatic}, {"egl", egl}, {"glx", glx}, {"wgl", wgl}},
                   "How to reach the driver");
    section.text("--device", "D", context.device, "An index, part of a name, a UUID, a DRM node or cuda:N");
    section.flag("--hardware-only", context.hardware_only, "Fail rather than draw on the CPU");
}

/// Flags that only mean something together.
struct Sheet {
    std::string paper;
    bool landscape = false;
    bool no_background = false;
};

void add_size_flags(CLI::App& command, mural::RenderOptions& picture, Sheet& sheet) {
    Section section(command, "Size");
    auto* size = section.value("--size,--resolution", "WxH", picture.size, parse_size,
                               "In pixels; 1920x1080 unless told");
    auto* paper =
        section
            .text("--paper", "NAME", sheet.paper, "A0 to A6, B0 to B6, Letter, Legal, Tabloid or 600x400mm")
            ->excludes(size);
    section.number("--dpi", "N", picture.file.dpi, 1, 100'000,
                   "Pixels to the inch; with --paper, 300 unless told");
    section.flag("--landscape", sheet.landscape, "Turn the paper on its side")->needs(paper);
    section.value("--region", "X,Y,W,H", picture.region, parse_rect, "Save only this part of the picture");
    section.integer("--msaa", picture.samples, 0, 256, "Samples a pixel; 4 unless told, and 0 is off");
    section.integer("--supersample", picture.supersample, 1, 16, "Draw this many times as large, and shrink");
    section.value("--tile", "WxH", picture.tile, parse_size, "The size of the parts that are drawn");
}

void add_file_flags(CLI::App& command, RenderCommand& render) {
    using mural::FileFormat;
    using mural::Sample;
    mural::FileOptions& file = render.picture.file;
    Section section(command, "Output");
    section.text("-o,--output", "FILE", render.outputs.color,
                 "png, tif, jpg, exr, bmp, dzi or raw; - is standard output");
    section.choice<std::optional<FileFormat>, FileFormat>("--format", file.format,
                                                          {{"png", FileFormat::png},
                                                           {"tiff", FileFormat::tiff},
                                                           {"jpeg", FileFormat::jpeg},
                                                           {"exr", FileFormat::exr},
                                                           {"bmp", FileFormat::bmp},
                                                           {"dzi", FileFormat::deep_zoom},
                                                           {"raw", FileFormat::raw}},
                                                          "Instead of the extension's");
    section.choice<std::optional<Sample>, Sample>(
        "--bit-depth", render.picture.sample,
        {{"8", Sample::u8}, {"16", Sample::u16}, {"half", Sample::f16}, {"float", Sample::f32}},
        "For each channel");
    section.choice("--compression", file.compression,
                   {{"fast", mural::Compression::fast}, {"small", mural::Compression::small}},
                   "Both are lossless");
    section.integer("--quality", file.quality, 1, 100, "For JPEG; 90 unless told");
    section.flag("--pyramid", file.pyramid, "A tiled TIFF with every zoom level");
    section.integer("--threads", file.threads, 0, 1024, "Threads that compress; one a core unless told");
}

void add_extra_output_flags(CLI::App& command, RenderCommand& render) {
    Section section(command, "Output");
    section.text("--preview", "FILE", render.outputs.preview, "A small copy from the same pass");
    section.integer("--preview-size", render.picture.preview_size, 1, mural::max_image_side,
                    "Its longer side; 1024 unless told");
    section.text("--depth", "FILE", render.outputs.depth, "Depth in the model's units: tif or exr");
    section.text("--normals", "FILE", render.outputs.normals, "Normals in the model's axes: tif, exr or png");
    section.text("--ids", "FILE", render.outputs.ids, "Each object's number: tif, exr or png");
}

void add_camera_flags(CLI::App& command, RenderCommand& render) {
    mural::scene::CameraRequest& camera = render.camera;
    Section section(command, "Camera");
    section.value("--camera-position", "X,Y,Z", camera.position, parse_point,
                  "Without it, the model fills the picture");
    section.value("--camera-focal-point", "X,Y,Z", camera.focal_point, parse_point, "What it looks at");
    section.value("--camera-view-up", "X,Y,Z", camera.view_up, parse_direction, "What is up in the picture");
    section.number("--camera-view-angle", "DEG", camera.view_angle, 1e-9, 179.9, "Vertical; 30 unless told");
    section.value("--camera-azimuth-angle", "DEG", camera.azimuth, parse_number,
                  "To the right, from the front or the position");
    section.value("--camera-elevation-angle", "DEG", camera.elevation, parse_number, "Upward, likewise");
    section.flag("--camera-orthographic", camera.orthographic, "No perspective");
    section.integer("--camera-index", camera.index, 0, INT32_MAX, "One of the model's own cameras, from 0");
    section.value("--up", "AXIS", render.up, parse_direction,
                  "The model's up, such as +Z; its format's unless told");
}

void add_look_flags(CLI::App& command, RenderCommand& render, Sheet& sheet) {
    mural::scene::Look& look = render.look;
    Section section(command, "Look");
    section.value("--background-color", "COLOR", look.background, parse_color,
                  "A name, #RRGGBB, or R,G,B from 0 to 1");
    auto* none = section.flag("--no-background", sheet.no_background, "Leave it transparent");
    section.value("--color", "COLOR", look.color, parse_color, "Replaces every material's base colour");
    auto* hdri = section.text("--hdri-file", "FILE", render.hdri_file, "A panorama that lights the model");
    section.flag("--hdri-skybox", look.skybox, "Show it behind the model")->needs(hdri)->excludes(none);
    section.flag("--ambient-occlusion", look.ambient_occlusion, "Darken creases");
    section.flag("--edges", look.edges, "Draw the sides of polygons");
    section.number("--line-width", "W", look.line_width, 1e-3, 250,
                   "In thousandths of the picture's shorter side");
    section.number("--point-size", "W", look.point_size, 1e-3, 250,
                   "Likewise; enough to close the gaps unless told");
}

void add_batch_flags(CLI::App& command, RenderCommand& render) {
    Motion& motion = render.motion;
    const auto parse_indices = [](const std::string& text) {
        return parse_integers(text, ",", 1 + std::count(text.begin(), text.end(), ','),
                              "a list of whole numbers, such as 0,2");
    };
    Section section(command, "Many pictures");
    section.integer("--turntable", motion.turntable, 1, 1'000'000,
                    "One turn of the model in this many frames");
    section.value("--animation-time", "SECONDS", motion.time, parse_number,
                  "The pose to show, or to start from");
    section.value("--animation-indices", "I,J", motion.animations, parse_indices,
                  "Which animations play: 0 unless told, -1 for all");
    section.number("--frame-rate", "N", motion.frame_rate, 0.01, 1000, "Frames a second; 30 unless told");
    section.flag("--skip-existing", render.skip_existing, "Leave pictures that are there, to resume a run");
    section.value("--shard", "K/N|auto", render.shard, parse_shard,
                  "Do one of N shares; auto asks Open MPI or Slurm");
    auto* reference =
        section.text("--reference", "FILE", render.reference, "Fail if the picture differs from this one");
    section
        .number("--reference-threshold", "RMS", render.reference_threshold, 0, 1,
                "By more than this; 0.005 unless told")
        ->needs(reference);
    section.flag("--print-camera", render.print_camera, "Print the flags that repeat this view");
    section.flag("--stats", render.stats, "Print where the time went, as JSON, on standard error");
}

void apply(const Sheet& sheet, RenderCommand& render) try {
    mural::RenderOptions& picture = render.picture;
    if (sheet.no_background) render.look.background = mural::transparent;
    if (!sheet.paper.empty()) {
        if (picture.file.dpi == 0) picture.file.dpi = default_dpi;
        picture.size = mural::paper_size(sheet.paper, picture.file.dpi, sheet.landscape);
    }
    mural::output_size(picture);
} catch (const mural::Error& error) {
    throw UsageError("{}", error.what());
}

/// What `render` and `view` have in common.
CLI::App& add_drawing_command(CLI::App& app, const std::string& name, const std::string& help,
                              RenderCommand& render, Sheet& sheet) {
    CLI::App& command = *app.add_subcommand(name, help);
    // A callback keeps the parser from reading brackets in a name as a list.
    const CLI::callback_t take_models = [&](const CLI::results_t& names) {
        render.models = names;
        return true;
    };
    command
        .add_option("MODEL", take_models,
                    "glTF, GLB, OBJ, STL, PLY, OFF, 3MF, FBX or DAE; with none, the built-in scene")
        ->expected(0, -1)
        ->allow_extra_args();
    Section(command, "Options")
        .text("--asset-root", "FOLDER", render.asset_root, "Let models use the files under this folder too");
    add_file_flags(command, render);
    add_size_flags(command, render.picture, sheet);
    add_camera_flags(command, render);
    add_look_flags(command, render, sheet);
    return command;
}

/// The flags for files go to `files`.
CLI::App& add_capture_command(CLI::App& app, CaptureCommand& capture, RenderCommand& files) {
    CLI::App& command = *app.add_subcommand(
        "capture", "Take screenshots of an OpenGL program, many times as large as its window");
    command.add_option("PROGRAM", capture.program, "After --, with its arguments");
    add_file_flags(command, files);
    Section(command, "Output")
        .text("--preview", "FILE", capture.preview, "The same frame at the window's size");

    Section size(command, "Size");
    size.integer("--scale", capture.scale, 1, 128, "Times the window's width and height; 4 unless told");
    size.integer("--supersample", capture.supersample, 1, 16, "Draw this many times as large, and shrink");
    size.integer("--memory-limit", capture.memory_limit, 1, INT32_MAX,
                 "In MB, for drawing; what is free unless told");

    Section when(command, "When");
    when.text("--key", "KEY", capture.key, "Such as ctrl+shift+s, or none; F12 unless told");
    auto* frame = when.integer("--frame", capture.frame, 1, INT32_MAX, "This frame, counted from 1");
    when.number("--after", "SECONDS", capture.after, 0, 1e9, "The first frame after this time")
        ->excludes(frame);
    when.number("--timeout", "SECONDS", capture.timeout, 0.1, 1e9,
                "How long a shot waits for a frame; 15 unless told");
    when.flag("--exit", capture.exit, "End the program after the shot");
    command.footer(
        "Enter in this terminal takes a shot too. The file is capture.png unless told, and is numbered\nif "
        "the name is taken.");
    return command;
}

std::vector<std::string> shared_flags(const CLI::App& view) {
    std::vector<std::string> flags;
    for (const CLI::Option* option : view.get_options()) {
        const std::string name = option->get_name();
        if (option->empty() || option->get_positional() || name.starts_with("--camera") ||
            name == "--output" || name == "--parent-window")
            continue;
        const std::string& value = option->results().back();
        flags.push_back(option->get_expected() == 0 && value == "true" ? name
                                                                       : fmt::format("{}={}", name, value));
    }
    return flags;
}

CommandHelp help_of(const CLI::App& command) {
    CommandHelp help{
        .name = command.get_name(), .help = command.get_description(), .footer = command.get_footer()};
    for (const std::string& section : command.get_groups()) {
        for (const CLI::Option* option : command.get_options()) {
            if (option->get_group() != section) continue;
            if (option->get_positional()) {
                help.operand = option->get_name();
                help.operand_help = option->get_description();
                continue;
            }
            FlagHelp& flag =
                help.flags.emplace_back(FlagHelp{{},
                                                 option->get_expected() == 0 ? "" : option->get_type_name(),
                                                 section,
                                                 option->get_description()});
            for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
            for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
        }
    }
    return help;
}

Manual manual_of(const CLI::App& app) {
    Manual manual{app.get_description()};
    for (const CLI::App* command : app.get_subcommands({})) manual.commands.push_back(help_of(*command));
    return manual;
}

/// For the first word that the parser could not place.
UsageError unknown_word(const CLI::App& app) {
    std::string word = app.remaining(true).at(0);
    word.resize(std::min(word.find('='), word.size()));
    std::vector<std::string> known;
    if (app.get_subcommands().empty()) {
        for (const CommandHelp& command : manual_of(app).commands) known.push_back(command.name);
        return UsageError("'{}' is not one of the commands {}{}", word, fmt::join(known, ", "),
                          suggestion(word, known));
    }
    const CommandHelp command = help_of(*app.get_subcommands()[0]);
    for (const FlagHelp& flag : command.flags)
        known.insert(known.end(), flag.names.begin(), flag.names.end());
    return UsageError("'{}' is not in `mural {} --help`{}", word, command.name, suggestion(word, known));
}

using PrintManual = std::string (*)(const Manual&);

void add_manual_command(CLI::App& app, PrintManual& print) {
    Section(*app.add_subcommand("manual", "Print the man page, or a shell's completions"), "Options")
        .choice("--format", print,
                {{"man", man_page},
                 {"bash", bash_completion},
                 {"zsh", zsh_completion},
                 {"fish", fish_completion}},
                "man unless told");
}

}  // namespace

std::variant<ExitStatus, InfoCommand, RenderCommand, ViewCommand, CaptureCommand> parse(int argc,
                                                                                        char** argv) {
    CLI::App app("mural gets pixels out of OpenGL: offscreen, embedded, at any size.", "mural");
    app.set_version_flag("--version", "mural " MURAL_VERSION);
    app.get_formatter()->column_width(36);
    app.require_subcommand(0, 1);

    RenderCommand render;
    render.picture = {.size = default_size, .samples = default_samples};
    Sheet sheet;
    CLI::App& render_app = add_drawing_command(
        app, "render", "Draw 3D files into pictures of any size, or into videos", render, sheet);
    add_extra_output_flags(render_app, render);
    add_batch_flags(render_app, render);
    add_device_flags(render_app, render.context);
    render_app.footer(
        "A MODEL of - reads a list from standard input. An output's name may hold {model} and "
        "{frame:4},\nand may end in .mp4, .webm or .gif.");

    mural::WindowHandle parent_window = 0;
    CLI::App& view_app = add_drawing_command(
        app, "view", "Show a 3D file in a window, and save the view at any size", render, sheet);
    view_app.add_option("--parent-window", parent_window, "Fill this X11 window, and end when it goes")
        ->type_name("ID");
    view_app.footer(
        "Drag to orbit, drag with the right button to pan, and scroll to zoom.\nS saves the view, R resets "
        "it, and Q ends.");

    CaptureCommand capture;
    const CLI::App& capture_app = add_capture_command(app, capture, render);

    InfoCommand info;
    CLI::App& info_app =
        *app.add_subcommand("info", "Show back ends, devices and limits, and why any is unavailable");
    info_app.add_flag("--json", info.json, "Print JSON");
    add_device_flags(info_app, info.context);

    PrintManual print_manual = man_page;
    add_manual_command(app, print_manual);

    // The parser would find lists in the brackets of another program's arguments.
    char** const end = argv + argc;
    const bool has_program = argc > 1 && argv[1] == capture_app.get_name();
    char** const dashes = has_program ? std::find(argv, end, std::string_view("--")) : end;

    try {
        app.parse(static_cast<int>(dashes - argv), argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return done;
    } catch (const CLI::ExtrasError&) {
        throw unknown_word(app);
    } catch (const CLI::ParseError& error) {
        throw UsageError("{}\nRun it with --help for the flags.", error.what());
    }
    if (info_app.parsed()) return info;
    if (capture_app.parsed()) {
        if (dashes != end) capture.program.insert(capture.program.end(), dashes + 1, end);
        if (capture.program.empty()) throw UsageError("name the PROGRAM to start, after --");
        capture.output = render.outputs.color.empty() ? "capture.png" : render.outputs.color;
        capture.file = render.picture.file;
        capture.sample = render.picture.sample;
        return capture;
    }
    if (app.got_subcommand("manual")) {
        fmt::print("{}", print_manual(manual_of(app)));
        return done;
    }
    if (app.get_subcommands().empty()) throw UsageError("name a command\n{}", app.help());
    apply(sheet, render);
    if (!render.hdri_file.empty())
        render.look.environment = std::make_shared<mural::Image>(mural::scene::read_image(render.hdri_file));
    if (view_app.parsed()) return ViewCommand{render, shared_flags(view_app), parent_window};
    return render;
}

}  // namespace cli
