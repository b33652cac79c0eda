#include "core/workers.hpp"

#include <algorithm>
#include <utility>

#ifdef __linux__
#include <sched.h>
#elif defined(_WIN32)
#include <windows.h>

#include <bit>
#endif

namespace mural {
namespace {

// Each worker holds a few megabytes of scratch, and a band has too few pieces to feed more.
constexpr int most_automatic_workers = 32;

int usable_cores() {
    // A batch system, `taskset` or `start /affinity` may allow fewer cores than the machine has.
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#elif defined(_WIN32)
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != 0)
        return std::popcount(allowed);
#endif
    return static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace

Workers::Workers(int count)
    : count_(count > 0 ? count : std::clamp(usable_cores(), 1, most_automatic_workers)) {}

Workers::~Workers() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    jobs_posted_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Workers::run(int jobs, const Job& work, const Job& in_order) {
    for (int worker = static_cast<int>(threads_.size()) + 1; worker < std::min(count_, jobs); ++worker) {
        threads_.emplace_back([this, worker] { serve(worker); });
    }

    std::unique_lock lock(mutex_);
    work_ = &work;
    in_order_ = in_order ? &in_order : nullptr;
    job_count_ = jobs;
    next_job_ = 0;
    ended_jobs_ = 0;
    if (jobs > 1) jobs_posted_.notify_all();

    take_jobs(0, lock);
    job_ended_.wait(lock, [this] { return ended_jobs_ == next_job_; });
    job_count_ = 0;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Workers::serve(int worker) {
    std::unique_lock lock(mutex_);
    while (!closing_) {
        take_jobs(worker, lock);
        jobs_posted_.wait(lock, [this] { return closing_ || has_jobs(); });
    }
}

void Workers::take_jobs(int worker, std::unique_lock<std::mutex>& lock) {
    while (has_jobs()) {
        const int job = next_job_++;
        const auto attempt = [&](const Job& step) {
            std::exception_ptr failure;
            lock.unlock();
            try {
                step(job, worker);
            } catch (...) {
                failure = std::current_exception();
            }
            lock.lock();
            if (!failure_) failure_ = failure;
        };

        attempt(*work_);
        if (in_order_ != nullptr) {
            job_ended_.wait(lock, [&] { return ended_jobs_ == job || failure_; });
            if (!failure_) attempt(*in_order_);
        }
        ++ended_jobs_;
        job_ended_.notify_all();
    }
}

}  // namespace mural
