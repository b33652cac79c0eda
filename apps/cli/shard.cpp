#include "shard.hpp"

#include "messages.hpp"
#include "values.hpp"

#include <mural/device.hpp>

namespace cli {

std::string Shard::device() const {
    if (!local_rank) return "";
    std::vector<mural::Device> gpus = mural::match_devices(mural::list_devices(), "");
    std::erase_if(gpus,
                  [](const mural::Device& device) { return !device.hardware || !device.problem.empty(); });
    return gpus.empty() ? "" : std::to_string(gpus[*local_rank % gpus.size()].index);
}

Shard parse_shard(const std::string& text) {
    if (text != "auto") {
        const std::vector<int> numbers = parse_integers(text, "/", 2, "a share such as 2/8, or auto");
        if (numbers[1] < 1 || numbers[0] < 0 || numbers[0] > numbers[1])
            throw UsageError("there is no share {} of {}", numbers[0], numbers[1]);
        return {static_cast<std::size_t>(numbers[0] % numbers[1]), static_cast<std::size_t>(numbers[1]),
                std::nullopt};
    }
    // Open MPI comes first, as mpirun may run inside a Slurm job.
    for (const auto& [rank, count, local] :
         {std::array{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
          std::array{"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"}}) {
        if (std::getenv(rank) == nullptr || std::getenv(count) == nullptr) continue;
        Shard shard = parse_shard(fmt::format("{}/{}", std::getenv(rank), std::getenv(count)));
        if (const char* number = std::getenv(local))
            shard.local_rank = parse_integers(number, "", 1, "a local rank")[0];
        return shard;
    }
    return {};
}

}  // namespace cli
