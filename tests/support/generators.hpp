#pragma once

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace mural::test {

/// In a property test, any number from `low` to `high`, even in the first rounds.
inline int between(int low, int high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

}  // namespace mural::test
