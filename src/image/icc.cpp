#include "image/icc.hpp"

#include <lcms2.h>

#include <algorithm>
#include <memory>

namespace mural {
namespace {

cmsHPROFILE create_linear_profile() {
    const cmsCIExyY white{0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}};
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> line(cmsBuildGamma(nullptr, 1),
                                                                          cmsFreeToneCurve);
    const std::array curves{line.get(), line.get(), line.get()};
    return line ? cmsCreateRGBProfile(&white, &primaries, curves.data()) : nullptr;
}

}  // namespace

Bytes icc_profile(PixelFormat pixels) {
    if (pixels.space == ColorSpace::data || pixels.channel_count() == 1) return {};

    const std::unique_ptr<void, decltype(&cmsCloseProfile)> profile(
        pixels.space == ColorSpace::srgb ? cmsCreate_sRGBProfile() : create_linear_profile(),
        cmsCloseProfile);
    cmsUInt32Number size = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) throw std::bad_alloc();
    Bytes bytes(size);
    if (cmsSaveProfileToMem(profile.get(), bytes.data(), &size) == 0) throw std::bad_alloc();

    // The header holds the time of making. A fixed one lets the same picture give the same file.
    constexpr std::array<std::uint8_t, 12> new_year_2000{0x07, 0xD0, 0, 1, 0, 1};
    std::ranges::copy(new_year_2000, bytes.begin() + 24);
    return bytes;
}

}  // namespace mural
