#include "memory.hpp"

#include "gl.hpp"

#include <sys/resource.h>

#include <cstdlib>
#include <fstream>
#include <limits>

namespace capture {
namespace {

constexpr std::int64_t kilobyte = 1024;
constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

/// What follows `label` on the first line that has it. Empty if there is none.
std::string field(const std::string& path, std::string_view label) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (const std::size_t at = line.find(label); at != std::string::npos)
            return line.substr(at + label.size());
    }
    return "";
}

/// 0 for a file that is missing, and for "max".
std::int64_t number(const std::string& path, std::string_view label = "") {
    return std::strtoll(field(path, label).c_str(), nullptr, 10);
}

struct ControlGroups {
    const char* label;
    const char* root;
    const char* limit;
    const char* usage;
};

std::int64_t left_in(const ControlGroups& groups) {
    std::int64_t left = unlimited;
    for (std::string path = field("/proc/self/cgroup", groups.label);; path.erase(path.rfind('/'))) {
        const std::string folder = groups.root + path + "/";
        if (const std::int64_t limit = number(folder + groups.limit); limit > 0) {
            const std::int64_t used =
                number(folder + groups.usage) - number(folder + "memory.stat", "inactive_file");
            left = std::min(left, limit - std::max<std::int64_t>(used, 0));
        }
        if (!path.starts_with('/')) return left;
    }
}

std::int64_t left_of(decltype(RLIMIT_AS) resource, std::string_view usage) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
    return static_cast<std::int64_t>(limit.rlim_cur) - kilobyte * number("/proc/self/status", usage);
}

std::int64_t free_on_host() {
    return std::min(
        {kilobyte * number("/proc/meminfo", "MemAvailable:"),
         left_in({"0::", "/sys/fs/cgroup", "memory.max", "memory.current"}),
         left_in({":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes"}),
         left_of(RLIMIT_AS, "VmSize:"), left_of(RLIMIT_DATA, "VmData:")});
}

/// 0 where textures lie in the host's memory, or the driver does not say.
std::int64_t free_on_card() {
    if (gl().has_extension("NVX_gpu_memory_info"))
        return kilobyte * gl().integer(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX);
    return gl().has_extension("ATI_meminfo") ? kilobyte * gl().integer(GL_TEXTURE_FREE_MEMORY_ATI) : 0;
}

}  // namespace

std::int64_t free_texture_memory() {
    const std::string_view renderer = reinterpret_cast<const char*>(gl().GetString(GL_RENDERER));
    // A software renderer that claims a card's memory knows nothing of this process's limits.
    const std::int64_t on_card = renderer.contains("llvmpipe") ? 0 : free_on_card();
    // The rest is for the driver's padding, for bands of rows, and for the program itself.
    constexpr std::int64_t reserve = std::int64_t{256} << 20;
    return std::max<std::int64_t>((on_card > 0 ? on_card : free_on_host() - reserve) / 10 * 9, 0);
}

}  // namespace capture
