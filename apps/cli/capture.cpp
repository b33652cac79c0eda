#include "capture/triggers.hpp"
#include "messages.hpp"

#include <unistd.h>

namespace cli {

ExitStatus run(const CaptureCommand& command) {
    // A GPU places a viewport to 1/256 of a pixel.
    constexpr int most_steps = 128;
    if (command.scale * command.supersample > most_steps)
        throw UsageError("--scale times --supersample is more than {}", most_steps);
    Desktop desktop(command.key);
    Shots shots(command);
    Program program(command);
    Triggers triggers(command, desktop, program, shots);
    if (command.frame == 0 && !command.after && isatty(STDERR_FILENO) != 0)
        say(fmt::format("for a shot, press {}Enter here",
                        command.key == "none" ? "" : command.key + " in the window, or "));

    for (bool is_running = true; is_running;) {
        is_running = program.is_running();
        if (is_running) triggers.poll();
        shots.receive(program.channel());
        if (command.exit && shots.made() + shots.refused() > 0) {
            program.end();
            return shots.refused() > 0 ? failed : done;
        }
        if (is_running) program.channel().for_command.wait();
    }
    triggers.close();
    return shots.refused() > 0 ? failed : static_cast<ExitStatus>(program.status());
}

}  // namespace cli
