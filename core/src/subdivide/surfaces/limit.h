#pragma once

#include "subdivide/fine_mesh.h"

#include <tessera/job.h>

#include <memory>

namespace tessera::inline subdivision {

/// The limit surface of a smoothing scheme, for one value at each vertex of a cage: its position, or a morph's offset.
/// Faces are the triangles of LoopCage::surface. Any thread may call it.
class Limit {
public:
    virtual ~Limit() = default;

    /// From the cage's value at the face's first corner. The face is not collapsed.
    [[nodiscard]] virtual glm::vec3 offsetAt(std::size_t face, const FacePoint& point) const = 0;

    /// For any face. Two parts that have the same border get the same bits along it.
    [[nodiscard]] virtual glm::dvec3 valueAt(std::size_t face, const FacePoint& point) const = 0;

    /// Whether the value is 0 all over the face.
    [[nodiscard]] virtual bool isZeroOn(std::size_t face) const = 0;

    [[nodiscard]] virtual const glm::vec3& cageAt(std::size_t vertex) const = 0;
};

/// Makes one for each set of values.
using LimitMaker = std::function<std::unique_ptr<const Limit>(Buffer<glm::vec3>, const JobControl&)>;

} // namespace tessera::inline subdivision
