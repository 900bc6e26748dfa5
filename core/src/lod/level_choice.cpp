#include <tessera/lod.h>

#include <tessera/error.h>

#include <algorithm>

namespace tessera {

LevelChoice chooseLevel(std::span<const double> errors, double allowed, int previous)
{
    if (errors.empty())
        throw OptionError("There are no levels to choose from.");
    const int last = int(errors.size()) - 1;
    int level = 0;
    while (level < last && errors[level] > allowed)
        ++level;
    if (previous == level + 1 && previous <= last && errors[level] * levelHysteresis > allowed)
        level = previous;
    if (level == 0)
        return {0, 1, errors[0]};

    const double coarse = errors[level - 1];
    const double fine = errors[level];
    const double fullyFine = std::sqrt(coarse * fine);
    const double morph = std::clamp((coarse - allowed) / (coarse - fullyFine), 0.0, 1.0);
    return {level, morph, glm::mix(coarse, fine, morph)};
}

Projection::Projection(double verticalFovDegrees, const glm::dvec2& sizeInPixels)
    : m_focalLength(sizeInPixels.y / 2 / std::tan(glm::radians(verticalFovDegrees) / 2)),
      m_halfExtent(sizeInPixels / (2 * m_focalLength)), m_sideScale(glm::sqrt(1.0 + m_halfExtent * m_halfExtent))
{
}

double Projection::pixelsPerUnit(const glm::dvec3& centre, double radius) const
{
    const double squaredDistance = glm::dot(centre, centre);
    const double toOutline = std::sqrt(std::max(squaredDistance - radius * radius, 1e-6 * radius * radius));
    // The cosine of the angle from the view axis to the outline's far side, which counts only as far as the corner.
    const double cosine = (-centre.z * toOutline - glm::length(glm::dvec2(centre)) * radius) / squaredDistance;
    const double cornerStretch = 1 + glm::dot(m_halfExtent, m_halfExtent);
    const double stretch = cosine > 0 ? std::clamp(1 / (cosine * cosine), 1.0, cornerStretch) : cornerStretch;
    return m_focalLength * stretch / toOutline;
}

double Projection::mostPixelsPerUnit(const glm::dvec3& centre, double radius) const
{
    // As for the outline, but from the nearest point.
    const double distance = std::max(glm::length(centre), radius * (1 + 1e-6));
    return pixelsPerUnit(centre, radius) * std::sqrt((distance + radius) / (distance - radius));
}

bool Projection::sees(const glm::dvec3& centre, double radius) const
{
    const glm::dvec2 beyondSides = glm::abs(glm::dvec2(centre)) + centre.z * m_halfExtent - radius * m_sideScale;
    return centre.z < radius && beyondSides.x < 0 && beyondSides.y < 0;
}

} // namespace tessera
