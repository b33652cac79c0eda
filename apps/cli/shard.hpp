#pragma once

#include <optional>
#include <string>

namespace cli {

/// One process's share of a run.
struct Shard {
    std::size_t rank = 0;
    std::size_t count = 1;
    /// Its rank on its own machine, if a launcher has told it.
    std::optional<std::size_t> local_rank;

    [[nodiscard]] bool owns(std::size_t piece) const { return piece % count == rank; }

    /// A selector for the GPU that goes with the local rank. Empty if there is none to choose.
    [[nodiscard]] std::string device() const;
};

/// `K/N` or `auto`. N/N is the same as 0/N, so counting may start at 0 or at 1. Throws `UsageError`.
Shard parse_shard(const std::string& text);

}  // namespace cli
