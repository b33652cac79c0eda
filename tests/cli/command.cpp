#include "command.hpp"

#include <csignal>
#include <fstream>
#include <thread>

namespace mural::test {

Outcome Command::interrupt(const Words& arguments) const {
    const Process process(in_folder(Words{"env", "--default-signal=INT"} + render_words(arguments)));
    // Linux counts the bytes that a process has written.
    constexpr long enough = 1'000'000;
    long written = 0;
    for (int tries = 0; tries < 3000 && written < enough; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        std::ifstream counts("/proc/" + std::to_string(process.id()) + "/io");
        std::string label;
        counts >> label >> written >> label >> written;
    }
    kill(process.id(), SIGINT);
    return process.wait();
}

}  // namespace mural::test
