#pragma once

#include "support/files.hpp"

#include <sys/types.h>

namespace mural::test {

struct Outcome {
    int status = 0;  ///< 128 plus the signal's number if one ended the program.
    std::string out;
    std::string err;
    long peak_kilobytes = 0;
};

/// Another program, started without a shell. Use `env` to change its environment or folder.
class Process {
public:
    explicit Process(const std::vector<std::string>& arguments, std::string_view input = "");

    [[nodiscard]] pid_t id() const { return id_; }
    [[nodiscard]] Outcome wait() const;

private:
    TempFolder streams_;
    pid_t id_ = 0;
};

inline Outcome run(const std::vector<std::string>& arguments, std::string_view input = "") {
    return Process(arguments, input).wait();
}

/// What the program prints. Throws, with its messages, if it fails.
std::string output_of(const std::vector<std::string>& arguments);

}  // namespace mural::test
