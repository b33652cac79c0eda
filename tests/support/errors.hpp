#pragma once

#include <mural/error.hpp>

#include <gmock/gmock.h>

#include <string>

namespace mural::test {

/// Matches a function that throws a `mural::Error` with this code, whose message holds `words`.
inline auto fails_with(ErrorCode code, const std::string& words = "") {
    return testing::Throws<Error>(
        testing::AllOf(testing::Property("code", &Error::code, code),
                       testing::Property("what", &Error::what, testing::HasSubstr(words))));
}

}  // namespace mural::test
