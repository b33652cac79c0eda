#pragma once

#include <string>
#include <vector>

namespace cli {

/// Ends a sentence about a word that is not known: ". Did you mean 'gold'?", or nothing if none comes close.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace cli
