#pragma once

#include "core/stopwatch.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace bench {

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Runs the contenders in turn, so that drift hits all alike, and gives the median seconds of each.
inline std::vector<double> race(int rounds, const std::vector<std::function<void()>>& contenders) {
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            const mural::Stopwatch stopwatch;
            contenders[i]();
            times[i].push_back(stopwatch.seconds());
        }
    }
    std::vector<double> medians(times.size());
    std::ranges::transform(times, medians.begin(), median);
    return medians;
}

}  // namespace bench
