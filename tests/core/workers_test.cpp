#include "core/workers.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <latch>

namespace mural::test {
namespace {

TEST(Workers, EachJobEndsInOrderOnTheWorkerThatBeganIt) {
    for (const int count : {1, 2, 7}) {
        Workers workers(count);
        for (const int jobs : {0, 1, 3, 500}) {
            std::vector<int> scratch(count);
            std::vector<int> ended;
            workers.run(
                jobs,
                [&](int job, int worker) {
                    scratch.at(worker) = job;
                    std::this_thread::yield();
                },
                [&](int, int worker) { ended.push_back(scratch.at(worker)); });
            std::vector<int> expected(jobs);
            std::ranges::generate(expected, [next = 0]() mutable { return next++; });
            EXPECT_EQ(ended, expected);
        }
    }
}

TEST(Workers, JobsRunAtTheSameTime) {
    std::latch all_started(4);
    std::vector<int> used(4);
    Workers(4).run(4, [&](int job, int worker) {
        all_started.arrive_and_wait();
        used[job] = worker;
    });
    EXPECT_THAT(used, testing::UnorderedElementsAre(0, 1, 2, 3));
}

TEST(Workers, AnExceptionStopsTheRestAndLeavesTheWorkersUsable) {
    Workers workers(3);
    std::atomic<int> done = 0;
    const Workers::Job count = [&](int, int) { ++done; };
    const Workers::Job fail = [](int job, int) {
        if (job == 5) throw std::domain_error("five");
    };
    EXPECT_THROW(workers.run(1000, fail, count), std::domain_error);
    EXPECT_LE(done.exchange(0), 5);
    EXPECT_THROW(workers.run(1000, count, fail), std::domain_error);
    EXPECT_LE(done.exchange(0), 5 + 3);
    workers.run(1000, count);
    EXPECT_EQ(done, 1000);
}

}  // namespace
}  // namespace mural::test
