#pragma once

#include "scene/field/field_settings.h"
#include "scene/orbit_camera.h"

namespace tessera::ui {

/// Where the Field's spheres or models are. Each travels away along −Z and back.
class FieldLayout {
public:
    /// The clock's time for one round trip.
    static constexpr double period = 14;

    virtual ~FieldLayout() = default;

    [[nodiscard]] virtual glm::dvec3 position(int sphere, double clock) const = 0;
    /// Where on its way a sphere is nearest to an eye.
    [[nodiscard]] virtual glm::dvec3 nearestPosition(int sphere, const glm::dvec3& eye) const = 0;
    /// Without the zoom.
    [[nodiscard]] virtual OrbitTarget target() const = 0;
    /// The zoom that shows every sphere.
    [[nodiscard]] virtual double wholeZoom() const { return 1; }
    /// What is drawn besides the spheres.
    [[nodiscard]] virtual std::vector<Item> scenery(double /*clock*/) const { return {}; }
};

std::unique_ptr<FieldLayout> makeFieldLayout(const FieldSettings& settings, const glm::ivec2& size);

} // namespace tessera::ui
