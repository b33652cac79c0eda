#pragma once

#include "commands.hpp"

namespace cli {

/// A model, and its number among all of the run's, whichever shard draws them.
struct Job {
    std::filesystem::path model;
    std::size_t number;
    bool is_built_in = false;
};

/// Decides which pictures this process draws, and what they are called.
class Batch {
public:
    /// Reads any list on standard input. Throws `UsageError` for names that cannot work, before anything is
    /// drawn.
    explicit Batch(const RenderCommand& command);

    [[nodiscard]] bool is_video() const { return is_video_; }
    /// Whether each model has several frames.
    [[nodiscard]] bool is_moving() const { return is_video_ || is_numbered_; }

    /// The models that there is something to do for.
    [[nodiscard]] const std::vector<Job>& jobs() const { return jobs_; }
    [[nodiscard]] bool wants_frame(const Job& job, std::size_t frame) const;

    /// The names of one frame's files. It makes the folders for names with placeholders.
    [[nodiscard]] Outputs prepare_outputs(const Job& job, std::size_t frame) const;

private:
    void check_outputs() const;
    void check_names(const std::vector<Job>& jobs) const;
    [[nodiscard]] bool is_due(const Job& job, std::size_t frame) const;

    const RenderCommand& command_;
    bool is_video_;
    bool is_numbered_;
    std::vector<Job> jobs_;
};

}  // namespace cli
