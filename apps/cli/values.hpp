#pragma once

#include <mural/pixels.hpp>
#include <mural/scene/graph.hpp>

#include <string>
#include <string_view>

namespace cli {

std::string lower_case(std::string_view text);

// Each reads a flag's value, and throws `UsageError` with the form that it expects.

double parse_number(std::string_view text);
/// `count` whole numbers, with one of `separators` between them. `form` shows the user how.
std::vector<int> parse_integers(std::string_view text, std::string_view separators, std::size_t count,
                                std::string_view form);
mural::Size parse_size(std::string_view text);
mural::Rect parse_rect(std::string_view text);
mural::scene::Point parse_point(std::string_view text);
/// An axis such as `+Y`, or a point.
mural::scene::Point parse_direction(std::string_view text);
/// A name, `#RGB`, `#RRGGBB`, or three numbers from 0 to 1.
mural::Color parse_color(std::string_view text);

/// The flags that give exactly this camera.
std::string flags_for(const mural::scene::Camera& camera);

}  // namespace cli
