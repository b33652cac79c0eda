#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace cli {

/// Starts a program from the `PATH` without a shell, with the open file `input` as its standard input.
/// Returns 0, or the value for `errno`.
int spawn(std::vector<std::string> arguments, int input, pid_t& started);

}  // namespace cli
