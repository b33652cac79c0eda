#pragma once

#include <string>
#include <vector>

namespace cli {

struct FlagHelp {
    /// With their dashes.
    std::vector<std::string> names{};
    /// Such as `WxH` or `fast|small`. Empty if it takes no value.
    std::string form{};
    std::string section{};
    std::string help{};
};

struct CommandHelp {
    std::string name{};
    std::string help{};
    /// What it takes besides flags, and what that is.
    std::string operand{};
    std::string operand_help{};
    std::string footer{};
    std::vector<FlagHelp> flags{};
};

/// All that `--help` says.
struct Manual {
    std::string help{};
    std::vector<CommandHelp> commands{};
};

std::string man_page(const Manual& manual);
std::string bash_completion(const Manual& manual);
std::string zsh_completion(const Manual& manual);
std::string fish_completion(const Manual& manual);

}  // namespace cli
