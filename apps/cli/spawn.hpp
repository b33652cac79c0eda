#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace cli {

/// Starts a program from the `PATH` without a shell, and with signals as a shell would leave them. `streams`
/// gives this process's open file for any of the program's standard ones.
/// Throws `std::system_error`, with `problem` as its message.
pid_t spawn(std::vector<std::string> arguments, const std::string& problem,
            const std::map<int, int>& streams = {});

/// Waits until the program has ended, and gives its status as `waitpid` does.
int wait_for(pid_t program);

}  // namespace cli
