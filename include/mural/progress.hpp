#pragma once

#include <cstdint>
#include <optional>

namespace mural {

/// How far an export has come.
struct Progress {
    std::int64_t pixels_done = 0;
    std::int64_t pixels_total = 1;
    double seconds = 0;  ///< Since the export began.

    [[nodiscard]] double fraction() const {
        return static_cast<double>(pixels_done) / static_cast<double>(pixels_total);
    }
    /// At the pace so far. Empty until there is a pace.
    [[nodiscard]] std::optional<double> seconds_left() const {
        if (pixels_done == 0) return std::nullopt;
        return seconds * (1 - fraction()) / fraction();
    }
};

}  // namespace mural
