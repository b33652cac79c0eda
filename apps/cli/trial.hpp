#pragma once

#include <mural/scene/load.hpp>

namespace cli {

/// `mural::scene::load`, safe from Assimp: a damaged FBX or COLLADA file can make that library crash, hang or
/// take all memory, so another process tries such a file first.
mural::scene::Scene load_safely(const std::filesystem::path& model, const mural::scene::LoadOptions& options);

/// That process has this word and the model as its arguments.
inline constexpr std::string_view trial_word = "--try-model";

/// What that process does. Returns its status.
int run_trial(const std::filesystem::path& model);

}  // namespace cli
