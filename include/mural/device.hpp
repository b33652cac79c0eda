#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mural {

/// A GPU or a software renderer, as EGL lists them. What the driver does not tell stays empty.
struct Device {
    int index = 0;
    std::string name{};
    std::string uuid{};         ///< In lower case, with dashes.
    std::string drm_node{};     ///< Such as /dev/dri/card0.
    std::string render_node{};  ///< Such as /dev/dri/renderD128.
    std::optional<int> cuda_ordinal{};
    bool hardware = false;
    /// An NVIDIA GPU that `CUDA_VISIBLE_DEVICES` leaves out. It is taken only when named.
    bool hidden = false;
    /// Why it gives no context. Empty if it does.
    std::string problem{};
};

/// Opens each device briefly to learn its name. Empty where EGL is missing or lists no devices.
std::vector<Device> list_devices();

/// The devices that `selector` names, best first: GPUs by CUDA ordinal, other GPUs, then software.
/// A selector is an index, `cuda:N`, a UUID, a DRM node, or part of a name in any letter case.
/// An empty one names all that are not hidden.
std::vector<Device> match_devices(std::span<const Device> devices, std::string_view selector);

}  // namespace mural
