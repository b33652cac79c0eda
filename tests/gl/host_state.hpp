#pragma once

#include "driver.hpp"

#include <map>
#include <string>

namespace mural::test {

/// The values of all the state that mural could touch, by name. What the context lacks is left out.
using HostState = std::map<std::string, std::array<float, 4>>;

HostState read_host_state();

/// The names, with both values, of what differs.
std::vector<std::string> differences(const HostState& before, const HostState& after);

/// Gives that state values that no default and nothing in mural has, and that would spoil any drawing,
/// upload or read that relied on a default. With `own_framebuffers`, two different ones are bound for
/// drawing and reading.
void set_odd_state(const Context& context, bool own_framebuffers);

/// A part of the above, which any `glViewport` or `glScissor` overwrites. mural restores only the first.
void set_odd_second_viewport(const Context& context);

}  // namespace mural::test
