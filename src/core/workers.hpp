#pragma once

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace mural {

/// Runs numbered jobs on several threads, the caller's among them. Threads start on first need.
/// One thread at a time may call `run`.
class Workers {
public:
    /// `worker` is below `count()`, and no two running jobs share one: it can index scratch memory.
    using Job = std::function<void(int job, int worker)>;

    /// 0 takes one thread for each core that this process may use.
    explicit Workers(int count = 0);
    ~Workers();
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;

    [[nodiscard]] int count() const { return count_; }

    /// Calls `work` for jobs 0 to `jobs - 1` in parallel. After each, the same worker calls `in_order`,
    /// one job at a time and by rising number. The first exception stops the rest and is rethrown.
    void run(int jobs, const Job& work, const Job& in_order = {});

private:
    void serve(int worker);
    void take_jobs(int worker, std::unique_lock<std::mutex>& lock);
    [[nodiscard]] bool has_jobs() const { return next_job_ < job_count_ && !failure_; }

    int count_;
    std::vector<std::thread> threads_;

    std::mutex mutex_;
    std::condition_variable jobs_posted_;
    std::condition_variable job_ended_;
    const Job* work_ = nullptr;
    const Job* in_order_ = nullptr;
    int job_count_ = 0;
    int next_job_ = 0;
    int ended_jobs_ = 0;
    std::exception_ptr failure_;
    bool closing_ = false;
};

/// Calls `step` with 0 to `count - 1`, in any order, and on all cores if there are many.
template <typename Step>
void for_each_index(std::size_t count, Step step, std::size_t per_job = std::size_t{1} << 15) {
    Workers().run(static_cast<int>((count + per_job - 1) / per_job), [&](int job, int /*worker*/) {
        const std::size_t end = std::min(count, (job + 1) * per_job);
        for (std::size_t i = job * per_job; i < end; ++i) step(i);
    });
}

}  // namespace mural
