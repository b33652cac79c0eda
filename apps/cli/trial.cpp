#include "trial.hpp"

#include "spawn.hpp"
#include "values.hpp"

#include <mural/error.hpp>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr int out_of_memory = 3;
constexpr rlim_t megabyte = 1'000'000;

/// Never raises a limit.
template <typename Resource>
void limit(Resource resource, rlim_t most) {
    rlimit limits{};
    getrlimit(resource, &limits);
    limits.rlim_cur = std::min(limits.rlim_cur, most);
    setrlimit(resource, &limits);
}

/// Empty if the reader came to an end of its own, with a scene or with an error.
std::string fault_in_trial(const fs::path& model) {
    const int status = wait_for(spawn({"/proc/self/exe", std::string(trial_word), model},
                                      fmt::format("cannot try '{}'", model.string())));
    if (status == 0) return "";
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) return "took far too long for a file of its size";
    if (WIFEXITED(status) && WEXITSTATUS(status) == out_of_memory)
        return "took far too much memory for a file of its size";
    return "crashed";
}

}  // namespace

mural::scene::Scene load_safely(const fs::path& model, const mural::scene::LoadOptions& options) {
    const std::string extension = lower_case(model.extension().string());
    const std::string fault = extension == ".fbx" || extension == ".dae" ? fault_in_trial(model) : "";
    if (fault.empty()) return mural::scene::load(model, options);
    throw mural::Error(
        mural::ErrorCode::bad_model,
        fmt::format("cannot load '{}': it seems to be damaged, as its reader {}", model.string(), fault));
}

int run_trial(const fs::path& model) try {
    const rlim_t size = fs::file_size(model);
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    limit(RLIMIT_AS, pages * sysconf(_SC_PAGESIZE) + 1000 * megabyte + 200 * size);
    limit(RLIMIT_CPU, 5 + 2 * size / megabyte);
    limit(RLIMIT_CORE, 0);
    // Assimp would catch std::bad_alloc, and make an ordinary error of it.
    std::set_new_handler([] { std::_Exit(out_of_memory); });
    close(STDERR_FILENO);
    mural::scene::load(model, {.textures = false});
    return 0;
} catch (const std::exception&) {
    return 0;
}

}  // namespace cli
