#include "images/raw_image.h"
#include "images/shared_library.h"

#include <lcms2.h>

#include <algorithm>

namespace tessera::inline images {
namespace {

const SharedLibrary& littleCms()
{
    static const SharedLibrary library(TESSERA_LITTLE_CMS, "for an image with a colour profile");
    return library;
}

#define LCMS(name) TESSERA_FUNCTION_OF(littleCms(), name)

using OpenProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

cmsHPROFILE openProfile(const ColorProfile& profile)
{
    if (!profile.gamma)
        return LCMS(cmsOpenProfileFromMem)(profile.icc.data(), cmsUInt32Number(profile.icc.size()));
    const auto at = [&](int k) { return cmsCIExyY{profile.chromaticities[k].x, profile.chromaticities[k].y, 1}; };
    const cmsCIExyY white = at(0);
    const cmsCIExyYTRIPLE primaries{at(1), at(2), at(3)};
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(LCMS(cmsBuildGamma)(nullptr, *profile.gamma),
                                                                           LCMS(cmsFreeToneCurve));
    cmsToneCurve* const curves[] = {curve.get(), curve.get(), curve.get()};
    return LCMS(cmsCreateRGBProfile)(&white, &primaries, curves);
}

} // namespace

RgbaImage convertToSrgb(const RgbaImage& image, const ColorProfile& profile)
{
    if (profile.icc.empty() && !profile.gamma)
        return image;
    const OpenProfile from(openProfile(profile), LCMS(cmsCloseProfile));
    const OpenProfile srgb(LCMS(cmsCreate_sRGBProfile)(), LCMS(cmsCloseProfile));
    if (!from)
        return image;
    constexpr cmsUInt32Number greyInRed = TYPE_GRAY_8 | EXTRA_SH(3);
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
        LCMS(cmsCreateTransform)(from.get(),
                                 LCMS(cmsGetColorSpace)(from.get()) == cmsSigGrayData ? greyInRed : TYPE_RGBA_8,
                                 srgb.get(), TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC, 0),
        LCMS(cmsDeleteTransform));
    if (!transform)
        return image;
    // Alpha is not written, so it stays as it is copied here.
    Buffer<glm::u8vec4> pixels(image.all());
    LCMS(cmsDoTransform)(transform.get(), image.pixels.get(), pixels.data(), cmsUInt32Number(pixels.size()));
    // The many copies of the sRGB profile differ in their rounding.
    const auto isClose = [](const glm::ivec4& a, const glm::ivec4& b) {
        return glm::all(glm::lessThanEqual(glm::abs(a - b), glm::ivec4(1)));
    };
    return std::ranges::equal(pixels, image.all(), isClose) ? image : makeImage(image.size, std::move(pixels));
}

} // namespace tessera::inline images
