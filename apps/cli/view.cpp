#include "commands.hpp"
#include "interruption.hpp"
#include "messages.hpp"
#include "names.hpp"
#include "progress_bar.hpp"
#include "trial.hpp"
#include "values.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace scene = mural::scene;

/// As a POSIX shell needs it.
std::string for_shell(std::string_view word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("+,-./:=_").contains(c);
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
    std::string result = "'";
    for (const char c : word) result += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
    return result + "'";
}

/// What the window shows, and what the user does with it. All of it runs on the render thread.
class Viewer {
public:
    explicit Viewer(const ViewCommand& command) : command_(command), render_(command.render) {
        if (render_.models.size() > 1) throw UsageError("mural view shows one model");
        if (render_.outputs.color == "-")
            throw UsageError("mural view prints commands, so its pictures need a file name");
        const auto warn = [](const std::string& message) { say("warning: " + message); };
        model_ = render_.models.empty() ? "built-in" : render_.models[0];
        mural::file_format(next_name(), render_.picture.file);

        scene_ = render_.models.empty() ? scene::built_in_scene()
                                        : load_safely(model_, {render_.asset_root, warn});
        scene_.up = render_.up.value_or(scene_.up);
        start_ = scene::frame(scene_, render_.camera, render_.picture.size.aspect());
        // No flag could repeat a file's clipping planes.
        start_.z_near = scene::Camera().z_near;
        start_.z_far = scene::Camera().z_far;
        camera_ = start_;
    }

    mural::ViewOptions options() {
        constexpr int longest_side = 960;
        const mural::Size shape = render_.picture.size;
        mural::ViewOptions options{.parent = command_.parent_window,
                                   .title = model_.filename().string() + " - mural",
                                   .pacing = mural::Pacing::on_demand};
        if (options.parent == 0)
            options.rect = mural::Rect::of(mural::magnified(
                shape, static_cast<double>(longest_side) / std::max(shape.width, shape.height)));
        options.format.preferred.samples = render_.picture.samples;
        options.on_ready = [this](mural::View& view) { renderer_.emplace(view.context()); };
        options.on_frame = [this](mural::View&, const mural::ViewFrame& frame) {
            renderer_->draw(scene_, camera_, render_.look, frame.design);
        };
        options.on_input = [this](mural::View& view, const mural::Input& input) { handle(view, input); };
        options.on_closing = [this](mural::View&) { renderer_.reset(); };
        return options;
    }

private:
    void handle(mural::View& view, const mural::Input& input) {
        using enum mural::Input::Kind;
        const double height = view.metrics().resolution.design.height;
        const double right = (input.x - std::exchange(pointer_[0], input.x)) / height;
        const double down = (input.y - std::exchange(pointer_[1], input.y)) / height;
        const std::string key = input.kind == key_down ? lower_case(input.key) : "";

        if (input.kind == wheel) {
            camera_ = scene::zoomed(camera_, std::pow(1.15, input.wheel_y));
        } else if (input.kind == move && input.button == mural::Button::left && !input.shift) {
            camera_ = scene::orbited(camera_, scene_.up, -180 * right, 180 * down);
        } else if (input.kind == move && input.button != mural::Button::none) {
            camera_ = scene::panned(camera_, -right, down);
        } else if (key == "r") {
            camera_ = start_;
        } else {
            if (key == "s") save();
            if (key == "q" || key == "escape") view.end();
            return;
        }
        view.request_frame();
    }

    /// Only the name that the user gave is ever written over, and only by the first picture.
    [[nodiscard]] fs::path next_name() const {
        const bool is_named = !render_.outputs.color.empty();
        fs::path first = expand(is_named ? render_.outputs.color : "{model}.png", model_);
        if ((is_named && !has_saved_) || !fs::exists(first)) return first;
        for (int number = 2;; ++number) {
            fs::path name = first.parent_path() /
                            fmt::format("{}-{}{}", first.stem().string(), number, first.extension().string());
            if (!fs::exists(name)) return name;
        }
    }

    /// A failure leaves the window open, so that the view is not lost.
    void save() {
        const Interruption interruption;
        ProgressBar bar;
        try {
            const fs::path name = next_name();
            mural::RenderOptions options = render_.picture;
            options.on_progress = [&](const mural::Progress& progress) { bar.show(progress.fraction()); };
            options.should_cancel = Interruption::happened;
            renderer_->render(scene_, camera_, render_.look, name, options);
            has_saved_ = true;
            bar.conclude("saved " + name.string());
            print_command(name);
        } catch (const std::exception& error) {
            bar.erase();
            say(error.what());
        }
    }

    void print_command(const fs::path& name) const {
        std::vector<std::string> words = command_.shared_flags;
        for (const std::string& model : render_.models)
            words.insert(words.begin(), model.starts_with('-') ? "./" + model : model);
        words.push_back("--output=" + name.string());
        std::ranges::transform(words, words.begin(), for_shell);
        fmt::print("mural render {} {}\n", fmt::join(words, " "), flags_for(camera_));
        std::fflush(stdout);
    }

    const ViewCommand& command_;
    const RenderCommand& render_;
    fs::path model_;
    scene::Scene scene_;
    scene::Camera start_;
    scene::Camera camera_;
    std::optional<scene::Renderer> renderer_;
    std::array<double, 2> pointer_{};
    bool has_saved_ = false;
};

}  // namespace

ExitStatus run(const ViewCommand& command) {
    Viewer viewer(command);
    mural::View(viewer.options()).wait();
    return done;
}

}  // namespace cli
