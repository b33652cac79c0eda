#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include <mural/device.hpp>

namespace mural {

using Uuid = std::array<std::uint8_t, 16>;

/// As nvidia-smi writes it, less the "GPU-".
std::string uuid_text(const Uuid& uuid);

/// The GPUs that the kernel shows, whether or not a GL driver can use them.
class GpuNodes {
public:
    explicit GpuNodes(const std::filesystem::path& dev = "/dev");

    [[nodiscard]] bool any() const { return nvidia_ || !render_nodes_.empty(); }

    /// Given that none of `devices` reached a GPU, the piece that is missing. Empty if there is no GPU.
    [[nodiscard]] std::string problem(std::span<const Device> devices) const;

private:
    bool nvidia_;
    std::vector<std::filesystem::path> render_nodes_;
};

}  // namespace mural
