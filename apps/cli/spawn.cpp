#include "spawn.hpp"

#include <spawn.h>
#include <unistd.h>

#include <algorithm>

namespace cli {

int spawn(std::vector<std::string> arguments, int input, pid_t& started) {
    std::vector<char*> words(arguments.size() + 1);
    std::transform(arguments.begin(), arguments.end(), words.begin(),
                   [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input != STDIN_FILENO) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    const int error = posix_spawnp(&started, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace cli
