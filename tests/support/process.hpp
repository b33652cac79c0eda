#pragma once

#include "support/files.hpp"

#include <cstdint>
#include <stdexcept>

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
#ifdef _WIN32
    using Id = std::intptr_t;  // A HANDLE.
#else
    using Id = int;
#endif

    explicit Process(const std::vector<std::string>& arguments, std::string_view input = "");

    [[nodiscard]] Id id() const { return id_; }
    [[nodiscard]] Outcome wait() const;

private:
    TempFolder streams_;
    Id id_ = 0;
};

/// A file of the build, from the folder of the tests' own program, which may have been moved.
std::string built(const std::string& name);

inline Outcome run(const std::vector<std::string>& arguments, std::string_view input = "") {
    return Process(arguments, input).wait();
}

/// What the program prints. Throws, with its messages, if it fails.
inline std::string output_of(const std::vector<std::string>& arguments) {
    Outcome outcome = run(arguments);
    if (outcome.status != 0)
        throw std::runtime_error(arguments[0] + " failed:\n" + outcome.out + outcome.err);
    return std::move(outcome.out);
}

}  // namespace mural::test
