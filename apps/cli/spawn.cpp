#include "spawn.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

namespace cli {

pid_t spawn(std::vector<std::string> arguments, const std::string& problem,
            const std::map<int, int>& streams) {
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const auto& [stream, file] : streams) posix_spawn_file_actions_adddup2(&actions, file, stream);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    for (const int ignored_here : {SIGPIPE, SIGXFSZ}) sigaddset(&signals, ignored_here);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    pid_t program = 0;
    const int error = posix_spawnp(&program, words[0], &actions, &attributes, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) throw std::system_error(error, std::generic_category(), problem);
    return program;
}

int wait_for(pid_t program) {
    int status = 0;
    while (waitpid(program, &status, 0) < 0) {
        if (errno != EINTR)
            throw std::system_error(errno, std::generic_category(), "cannot wait for a program");
    }
    return status;
}

}  // namespace cli
