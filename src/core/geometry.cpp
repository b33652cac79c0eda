#include <mural/geometry.hpp>

#include "core/fail.hpp"

namespace mural {

void check_image_size(Size size) {
    if (size.empty()) {
        fail(ErrorCode::invalid_argument, "the size {} is empty: width and height must be at least 1", size);
    }
    if (size.width > max_image_side || size.height > max_image_side || size.area() > max_image_area) {
        fail(ErrorCode::too_large,
             "the size {} is too large: the limits are {} pixels a side and {} gigapixels", size,
             max_image_side, max_image_area / 1'000'000'000);
    }
}

}  // namespace mural
