#include "commands.hpp"
#include "messages.hpp"
#include "trial.hpp"

#include <csignal>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace cli {

ExitStatus run(ExitStatus status) {
    return status;
}

}  // namespace cli

int main(int argc, char** argv) try {
    if (argc == 3 && argv[1] == cli::trial_word) return cli::run_trial(argv[2]);
    // A closed pipe and a limit on file size become errors, which leave no temporary file.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // A parent may have left this ignored, and the exit statuses of children would be lost.
    std::signal(SIGCHLD, SIG_DFL);
#ifdef __GLIBC__
    // One model after another reuses the same memory. Handing it back and faulting it in again would take a
    // third of a textured model's time.
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 512 << 20);
#endif
    return std::visit([](const auto& command) { return cli::run(command); }, cli::parse(argc, argv));
} catch (const cli::UsageError& error) {
    cli::say(error.what());
    return cli::wrong_usage;
} catch (const std::exception& error) {
    cli::say(error.what());
    return cli::failed;
}
