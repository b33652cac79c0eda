#pragma once

#include "weave.hpp"

/// Questions that only drawing can answer.
namespace capture {

/// Throws if the current context lacks what twins need.
void check_abilities();
/// Throws unless a shifted viewport moves pixels by just the twin's offset, and loses none at its edges.
/// Drivers state their viewports' precision wrongly in both directions.
void check_fractional_viewports(Grid grid);

/// Moves a viewport so that the centre of each pixel sees what is at the twin's place.
void shift_viewport(GLuint index, std::array<float, 4> viewport, std::array<float, 2> offset);

/// The pixels that a draw touches.
struct Coverage {
    Rect box;
    bool fills_box = false;
};

Coverage find_coverage(const std::function<void()>& draw, Size target);

/// How a draw that copies the texture of one unit into `box` turns it over.
Mirror find_mirror(const std::function<void()>& draw, Size target, Rect box, int unit,
                   const Attachment& texture);

/// The share of a picture in which its twins, seen from afar, differ from `shown`, which has one twin.
int percent_unlike(const TwinReader& twins, const Image& shown);

}  // namespace capture
