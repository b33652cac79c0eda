#pragma once

#include <mural/view.hpp>

namespace mural {

using DrawFrame = std::function<void(const ViewFrame&)>;

// Each sets up the viewport and any black bars, completes `frame` and has it drawn. The context is current.

void draw_window(const Context& context, const Resolution& resolution, ViewFrame frame,
                 const DrawFrame& draw);

RenderReport draw_enlarged(const Context& context, const Resolution& resolution, ViewFrame frame,
                           const DrawFrame& draw, const Destination& destination, double scale,
                           RenderOptions options);

}  // namespace mural
