#include "suggestion.hpp"

#include "values.hpp"

#include <algorithm>

namespace cli {
namespace {

/// How many letters must be added, dropped, changed or swapped with a neighbour.
std::size_t edits_between(std::string_view a, std::string_view b) {
    std::vector edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            std::size_t& least = edits[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            least = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                              edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = std::min(least, edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a.size()][b.size()];
}

}  // namespace

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
    const std::string word = lower_case(typed);
    const std::size_t dashes = std::min(word.find_first_not_of('-'), word.size());
    const std::string letters = word.substr(dashes);
    std::size_t too_many = 2 + letters.size() / 5;
    std::string best;
    for (const std::string& name : known) {
        const std::string_view other = std::string_view(name).substr(name.find_first_not_of('-'));
        const bool is_part = letters.size() >= 4 && other.contains(letters);
        const std::size_t edits =
            std::min(edits_between(letters, other), is_part ? 1 + letters.size() / 5 : too_many);
        if (edits >= too_many) continue;
        too_many = edits;
        best = name;
    }
    return best.empty() ? "" : ". Did you mean '" + best + "'?";
}

}  // namespace cli
