#include "scene/draw/panorama.hpp"

#include <mural/sink.hpp>

#include "core/workers.hpp"
#include "scene/math.hpp"

namespace mural::scene {
namespace {

constexpr Size band_size{128, 64};
constexpr int bands = 4;
constexpr PixelFormat light_pixels{Channels::rgba, Sample::f32, Alpha::straight, ColorSpace::linear};

glm::vec3 direction_at(int x, int y, Size size) {
    const float around =
        glm::two_pi<float>() * (static_cast<float>(x) + 0.5F) / static_cast<float>(size.width);
    const float down = glm::pi<float>() * (static_cast<float>(y) + 0.5F) / static_cast<float>(size.height);
    return {std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around)};
}

struct Patch {
    glm::vec3 direction;
    /// Its light and 1, times its solid angle.
    glm::vec4 light;
};

std::vector<Patch> patches_of(ImageView image) {
    std::vector<Patch> patches;
    for (int y = 0; y < image.size.height; ++y) {
        for (int x = 0; x < image.size.width; ++x) {
            const auto* light = reinterpret_cast<const float*>(image.pixel(x, y));
            const glm::vec3 direction = direction_at(x, y, image.size);
            patches.push_back({direction, glm::vec4(light[0], light[1], light[2], 1) *
                                              std::hypot(direction.x, direction.z)});
        }
    }
    return patches;
}

/// The mean under the GGX lobe, for an eye that looks along the normal.
glm::vec4 reflected(const std::vector<Patch>& patches, const glm::vec3& direction, float roughness) {
    const float alpha2 = std::pow(roughness, 4.0F);
    glm::vec4 sum(0);
    for (const Patch& patch : patches) {
        const float cosine = glm::dot(direction, patch.direction);
        if (cosine <= 0) continue;
        const float spread = 0.5F * (1 + cosine) * (alpha2 - 1) + 1;
        sum += patch.light * (cosine / (spread * spread));
    }
    return sum.w > 0 ? sum / sum.w : patches[0].light / patches[0].light.w;
}

Size at_most(Size size, Size limit) {
    return Rect::of(size).intersected(Rect::of(limit)).size();
}

}  // namespace

Image resized(ImageView image, Size size, PixelFormat format) {
    if (size == image.size) return {image, format};
    MemorySink result(size, format);
    const std::unique_ptr<ImageSink> shrink = shrink_into(result, image.size);
    shrink->write(image);
    shrink->finish();
    return std::move(result).image();
}

Image blur_panorama(ImageView panorama) {
    const Image fine = resized(panorama, at_most(panorama.size, band_size), light_pixels);
    const std::vector<Patch> fine_patches = patches_of(fine.view());
    const std::vector<Patch> coarse_patches =
        patches_of(resized(fine.view(), at_most(fine.size(), {48, 24}), light_pixels).view());

    Image result({band_size.width, bands * band_size.height}, light_pixels);
    Workers().run(result.size().height, [&](int y, int) {
        const int band = y / band_size.height;
        auto* row = reinterpret_cast<Vec4*>(result.view().row(y));
        for (int x = 0; x < band_size.width; ++x) {
            row[x] = to_array(reflected(band == 0 ? fine_patches : coarse_patches,
                                        direction_at(x, y % band_size.height, band_size),
                                        static_cast<float>(band + 1) / bands));
        }
    });
    return result;
}

}  // namespace mural::scene
