#include "commands.hpp"
#include "messages.hpp"

#include <csignal>

namespace cli {

ExitStatus run(ExitStatus status) {
    return status;
}

}  // namespace cli

int main(int argc, char** argv) try {
    // A closed pipe and a limit on file size become errors, which leave no temporary file.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return std::visit([](const auto& command) { return cli::run(command); }, cli::parse(argc, argv));
} catch (const cli::UsageError& error) {
    cli::say(error.what());
    return cli::wrong_usage;
} catch (const std::exception& error) {
    cli::say(error.what());
    return cli::failed;
}
