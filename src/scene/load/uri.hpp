#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mural::scene {

/// Undoes percent-encoding. A percent sign that starts no code stays.
std::string unescape_uri(std::string_view uri);

/// The bytes in a `data:` URI, or nothing for any other. Throws `bad_model` if they are not in base 64.
std::optional<std::string> data_in_uri(std::string_view uri);

}  // namespace mural::scene
