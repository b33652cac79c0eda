#include "batch.hpp"
#include "interruption.hpp"
#include "messages.hpp"
#include "names.hpp"
#include "progress_bar.hpp"
#include "reference.hpp"
#include "sequence.hpp"
#include "trial.hpp"
#include "values.hpp"
#include "video.hpp"

#include <deque>
#include <future>

namespace cli {
namespace {

namespace scene = mural::scene;

/// A model on its way from the disk, with what there is to say about it.
struct Loaded {
    std::optional<Sequence> sequence;
    std::vector<std::string> messages;
};

Loaded load(const Job& job, const RenderCommand& command, bool moving) {
    Loaded loaded;
    std::string subject;
    try {
        const auto warn = [&](const std::string& message) {
            loaded.messages.push_back("warning: " + message);
        };
        scene::Scene model =
            job.is_built_in ? scene::built_in_scene() : load_safely(job.model, {command.asset_root, warn});
        subject = job.model.string() + ": ";
        loaded.sequence.emplace(std::move(model), command, moving);
    } catch (const std::exception& error) {
        loaded.messages.push_back(subject + error.what());
    }
    return loaded;
}

void print_stats(const mural::RenderReport& report) {
    fmt::print(
        stderr,
        R"({{"width": {}, "height": {}, "tiles": {}, "tile_width": {}, "tile_height": {}, "samples": {}, "seconds": {:.4f}, )"
        R"("draw_seconds": {:.4f}, "read_seconds": {:.4f}, "wait_seconds": {:.4f}, "write_seconds": {:.4f}}})"
        "\n",
        report.size.width, report.size.height, report.tiles, report.tile_size.width, report.tile_size.height,
        report.samples, report.seconds, report.draw_seconds, report.read_seconds, report.wait_seconds,
        report.write_seconds);
}

mural::Context open_context(const RenderCommand& command) {
    mural::ContextOptions options = command.context;
    if (options.device.empty()) options.device = command.shard.device();
    mural::Context context = mural::Context::headless(options);
    const mural::ContextInfo& info = context.info();
    if (!info.gpu_problem.empty() && options.device.empty())
        say(fmt::format("warning: drawing on the CPU with {}, as {}", info.renderer, info.gpu_problem));
    return context;
}

class Run {
public:
    Run(const RenderCommand& command, const Batch& batch) : command_(command), batch_(batch) {}

    ExitStatus run() {
        load_ahead();
        const mural::Context context = open_context(command_);
        scene::Renderer renderer(context);
        std::size_t failures = 0;
        for (const Job& job : batch_.jobs()) {
            Loaded loaded = loading_.front().get();
            loading_.pop_front();
            load_ahead();
            for (const std::string& message : loaded.messages) report(message);
            if (!loaded.sequence || !try_to_draw(renderer, job, *loaded.sequence)) ++failures;
            ++jobs_done_;
        }

        if (failures > 0 && jobs_done_ > 1)
            report(fmt::format("{} of {} models failed", failures, jobs_done_));
        if (failures == 0 && pictures_ > 0) {
            const mural::Size size = mural::output_size(command_.picture);
            bar_.conclude(fmt::format("{} drew {} {} of {} x {}", context.info().renderer, pictures_,
                                      pictures_ == 1 ? "picture" : "pictures", size.width, size.height));
        }
        return failures == 0 ? done : failed;
    }

private:
    /// Keeps a few models loading, so that drawing need not wait and memory stays flat.
    void load_ahead() {
        const std::size_t most = std::clamp(std::thread::hardware_concurrency() / 2, 2U, 6U);
        while (loading_.size() < most && jobs_started_ < batch_.jobs().size()) {
            loading_.push_back(std::async(std::launch::async, load, batch_.jobs()[jobs_started_++],
                                          std::cref(command_), batch_.is_moving()));
        }
    }

    void report(const std::string& message) {
        bar_.erase();
        say(message);
    }

    bool try_to_draw(scene::Renderer& renderer, const Job& job, Sequence& sequence) {
        const Interruption interruption;
        try {
            draw(renderer, job, sequence);
            return true;
        } catch (const std::exception& error) {
            const std::string subject = batch_.jobs().size() > 1 ? job.model.string() + ": " : "";
            report(Interruption::happened() ? "interrupted" : subject + error.what());
            return false;
        }
    }

    void draw(scene::Renderer& renderer, const Job& job, Sequence& sequence) {
        if (command_.print_camera) {
            sequence.scene_at(0);
            fmt::print(command_.outputs.color == "-" ? stderr : stdout, "{}\n",
                       flags_for(sequence.camera_at(0)));
        }
        if (command_.outputs.color.empty()) return;

        std::optional<Video> video;
        if (batch_.is_video()) {
            video.emplace(batch_.prepare_outputs(job, 0).color, mural::output_size(command_.picture),
                          command_.motion.frame_rate, command_.look.background.a < 1);
        }
        for (std::size_t frame = 0; frame < sequence.size(); ++frame) {
            if (!batch_.wants_frame(job, frame)) continue;
            const Outputs outputs = batch_.prepare_outputs(job, frame);
            const std::unique_ptr<mural::ImageSink> sink = video ? video->next_frame() : nullptr;
            const scene::Scene& posed = sequence.scene_at(frame);
            const mural::RenderReport stats =
                renderer.render(posed, sequence.camera_at(frame), command_.look,
                                sink ? mural::Destination(*sink) : outputs.color,
                                options_for(outputs, frame, sequence.size()));
            ++pictures_;
            if (command_.stats) {
                bar_.erase();
                print_stats(stats);
            }
            if (!command_.reference.empty())
                check_against_reference(outputs.color, expand(command_.reference, job.model, frame),
                                        command_.reference_threshold);
        }
        if (video) video->finish();
    }

    mural::RenderOptions options_for(const Outputs& outputs, std::size_t frame, std::size_t frames) {
        mural::RenderOptions options = command_.picture;
        options.preview = outputs.preview;
        options.layers = {outputs.depth, outputs.normals, outputs.ids};
        options.should_cancel = Interruption::happened;
        options.on_progress = [this, frame, frames](const mural::Progress& progress) {
            const double of_job =
                (static_cast<double>(frame) + progress.fraction()) / static_cast<double>(frames);
            bar_.show((static_cast<double>(jobs_done_) + of_job) / static_cast<double>(batch_.jobs().size()));
        };
        return options;
    }

    const RenderCommand& command_;
    const Batch& batch_;
    ProgressBar bar_;
    std::deque<std::future<Loaded>> loading_;
    std::size_t jobs_started_ = 0;
    std::size_t jobs_done_ = 0;
    std::size_t pictures_ = 0;
};

}  // namespace

ExitStatus run(const RenderCommand& command) {
    const Batch batch(command);
    if (batch.jobs().empty()) return done;
    return Run(command, batch).run();
}

}  // namespace cli
