#pragma once

#include <tessera/sphere_parts.h>

#include <memory>

namespace tessera::ui {

struct SphereBuild {
    SphereOptions options;
    bool showsStruts = false;

    bool operator==(const SphereBuild&) const = default;
};

/// A sphere of radius 1 that has been built and measured.
struct MeasuredSphere {
    SphereOptions options;
    std::shared_ptr<const Mesh> mesh;
    SphereQuality quality;
    /// Without the cells. It has the struts only if they are shown, or for a dual or a dome.
    SphereParts parts;
    /// For SurfaceItem. Null unless it is a dual or shows its struts.
    std::shared_ptr<const Buffer<glm::vec3>> sideKinds;
};

MeasuredSphere buildSphere(const SphereBuild& build, const JobControl& job);

} // namespace tessera::ui
