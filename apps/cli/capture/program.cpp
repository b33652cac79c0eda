#include "program.hpp"

#include "../messages.hpp"
#include "../spawn.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

namespace cli {
namespace {

namespace fs = std::filesystem;

/// How long a program may take to show a frame after the script that started it has ended.
constexpr Seconds time_to_appear{10};
constexpr Seconds time_to_end{3};

int checked(int result, const char* doing) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), doing);
    return result;
}

/// How other processes of this user, and no others, can open a file that this process holds.
std::string path_of(int file) {
    return fmt::format("/proc/{}/fd/{}", getpid(), file);
}

std::string library_path() {
    const fs::path folder = fs::canonical("/proc/self/exe").parent_path();
    for (const char* place : {MURAL_CAPTURE_INSTALLED, MURAL_CAPTURE_BUILT}) {
        std::string path = (folder / place).lexically_normal();
        if (!fs::exists(path)) continue;
        // LD_PRELOAD has no way to quote these.
        if (path.find_first_of(" :$") == std::string::npos) return path;
        return path_of(checked(open(path.c_str(), O_RDONLY | O_CLOEXEC), "cannot open the capture library"));
    }
    throw std::runtime_error(fmt::format("the capture library '{}' is missing: install mural again",
                                         (folder / MURAL_CAPTURE_INSTALLED).lexically_normal().string()));
}

capture::Channel* share_channel(const CaptureCommand& command) {
    constexpr const char* doing = "cannot share memory with the program";
    const int file = checked(memfd_create("mural capture", MFD_CLOEXEC), doing);
    checked(fchmod(file, S_IRUSR | S_IWUSR), doing);
    checked(ftruncate(file, sizeof(capture::Channel)), doing);
    void* memory = mmap(nullptr, sizeof(capture::Channel), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    checked(memory == MAP_FAILED ? -1 : 0, doing);
    setenv(capture::channel_variable, path_of(file).c_str(), 1);
    auto* channel =
        new (memory) capture::Channel({getpid(), command.scale, command.supersample, !command.preview.empty(),
                                       command.memory_limit * std::int64_t{1'000'000}});
    channel->trigger_frame = command.frame;
    return channel;
}

}  // namespace

bool is_descendant(pid_t process) {
    std::string status;
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status);
    char state = 0;
    pid_t parent = 0;
    std::istringstream(status.substr(status.rfind(')') + 1)) >> state >> parent;
    return state != 'Z' && parent > 0 && (parent == getpid() || is_descendant(parent));
}

Program::Program(const CaptureCommand& command)
    : name_(command.program.at(0)), channel_(share_channel(command)) {
    // First in line, so that another library's overlay is not in the shot.
    std::string preload = library_path();
    if (const char* others = std::getenv("LD_PRELOAD")) preload.append(":").append(others);
    setenv("LD_PRELOAD", preload.c_str(), 1);
    // What a launch script leaves running becomes a child of this process.
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    sigemptyset(&passed_on_);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&passed_on_, signal);
    pthread_sigmask(SIG_BLOCK, &passed_on_, nullptr);

    std::map<int, int> streams;
    // What the program prints must not get into the picture.
    if (command.output == "-") streams[STDOUT_FILENO] = STDERR_FILENO;
    id_ = spawn(command.program, fmt::format("cannot start '{}'", name_), streams);
}

bool Program::is_running() {
    siginfo_t signal{};
    for (const timespec at_once{}; sigtimedwait(&passed_on_, &signal, &at_once) > 0;) {
        // The terminal's own signals have reached the program already.
        if (signal.si_code != SI_KERNEL) send(signal.si_signo);
        was_interrupted_ = true;
    }
    const bool has_children = reap();
    if (!status_) return true;
    if (was_interrupted_ || !has_children) return false;
    return channel_->frames > 0 ? has_painter() : Clock::now() - ended_ < time_to_appear;
}

void Program::end() {
    const Clock::time_point asked = Clock::now();
    send(SIGTERM);
    for (reap(); !status_ || has_painter(); reap()) {
        if (Clock::now() - asked > time_to_end) send(SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

std::string Program::why_no_frame() const {
    if (channel_->loaded)
        return fmt::format("'{}' has shown no OpenGL frame: it may draw with Vulkan, or without a GPU",
                           name_);
    return fmt::format(
        "'{}' has shown no OpenGL frame, as it does not load the capture library: it may be "
        "static, setuid or 32-bit",
        name_);
}

bool Program::has_painter() const {
    return std::ranges::any_of(channel_->painters, is_descendant);
}

bool Program::reap() {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        if (ended != id_) continue;
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        ended_ = Clock::now();
    }
    return ended == 0;
}

void Program::send(int signal) const {
    std::set<pid_t> processes(channel_->painters.begin(), channel_->painters.end());
    if (!status_) processes.insert(id_);
    for (const pid_t process : processes) {
        if (is_descendant(process)) kill(process, signal);
    }
}

}  // namespace cli
