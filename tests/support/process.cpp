#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mural::test {

std::string built(const std::string& name) {
    return std::filesystem::canonical("/proc/self/exe").parent_path() / name;
}

Process::Process(const std::vector<std::string>& arguments, std::string_view input) {
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
    words.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams_.write("in", input).c_str(), O_RDONLY,
                                     0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.write("err", "").c_str(), O_WRONLY, 0);
    const int error = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
}

Outcome Process::wait() const {
    int status = 0;
    rusage usage{};
    wait4(id_, &status, 0, &usage);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(streams_ / "out"),
            read_file(streams_ / "err"), usage.ru_maxrss};
}

}  // namespace mural::test
