#include "platform/devices.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <fstream>
#include <tuple>

namespace mural {
namespace {

bool matches(const Device& device, const std::string& selector) {
    if (selector.empty()) return !device.hidden;
    if (selector == device.drm_node || selector == device.render_node) return true;
    const std::string lower = lower_case(selector);
    // A few digits are an index; more, as in "4090", are part of a name.
    if (lower.size() <= 2 && lower.find_first_not_of("0123456789") == std::string::npos) {
        return lower == std::to_string(device.index);
    }
    if (device.cuda_ordinal && lower == fmt::format("cuda:{}", *device.cuda_ordinal)) return true;
    if (!device.uuid.empty() && (lower == device.uuid || lower == "gpu-" + device.uuid)) return true;
    return lower_case(device.name).contains(lower);
}

}  // namespace

std::vector<Device> match_devices(std::span<const Device> devices, std::string_view selector) {
    std::vector<Device> found;
    std::ranges::copy_if(
        devices, std::back_inserter(found),
        [selector = std::string(selector)](const Device& device) { return matches(device, selector); });
    const auto rank = [](const Device& device) {
        return std::tuple(device.hidden, !device.hardware, !device.cuda_ordinal, device.cuda_ordinal,
                          device.index);
    };
    std::ranges::sort(found, [&](const Device& a, const Device& b) { return rank(a) < rank(b); });
    return found;
}

std::string uuid_text(const Uuid& uuid) {
    const auto part = [&](int first, int end) {
        return fmt::join(uuid.begin() + first, uuid.begin() + end, "");
    };
    return fmt::format("{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", part(0, 4), part(4, 6), part(6, 8), part(8, 10),
                       part(10, 16));
}

GpuNodes::GpuNodes(const std::filesystem::path& dev) {
    std::error_code ignored;
    nvidia_ = std::filesystem::exists(dev / "nvidiactl", ignored);
    for (const auto& entry : std::filesystem::directory_iterator(dev / "dri", ignored)) {
        if (text(entry.path().filename()).starts_with("renderD")) render_nodes_.push_back(entry.path());
    }
}

std::string GpuNodes::problem(std::span<const Device> devices) const {
    if (std::ranges::any_of(devices, [](const Device& device) { return device.hidden; })) {
        return "CUDA_VISIBLE_DEVICES hides this machine's GPU";
    }
    if (nvidia_) {
        return "this machine has an NVIDIA GPU, but no EGL driver reaches it. That takes "
               "libEGL_nvidia.so.0 and its 10_nvidia.json in /usr/share/glvnd/egl_vendor.d; in a container, "
               "set "
               "NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility";
    }
    if (render_nodes_.empty()) return "";
    const std::string node = text(render_nodes_.front());
    if (!std::fstream(render_nodes_.front(), std::ios::in | std::ios::out)) {
        return fmt::format("this user may not open the GPU at {}: join the group that owns it", node);
    }
    return fmt::format("no EGL driver reaches the GPU at {}: install Mesa's drivers or the vendor's", node);
}

}  // namespace mural
