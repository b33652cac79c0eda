#pragma once

#include "support/process.hpp"

#include <gmock/gmock.h>

namespace mural::test {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Matches an outcome with this status whose messages hold `words`.
inline auto ends_with(int status, const std::string& words = "") {
    return testing::AllOf(testing::Field("status", &Outcome::status, status),
                          testing::Field("err", &Outcome::err, testing::HasSubstr(words)));
}

inline void PrintTo(const Outcome& outcome, std::ostream* stream) {
    *stream << "status " << outcome.status << ": " << outcome.err;
}

}  // namespace mural::test
