#include "subdivide/relief/round_axis.h"

namespace tessera::inline subdivision {
namespace {

struct AxisFit {
    RoundAxis axis;
    /// The mean square of how far the normals pass it by.
    double miss = 0;
};

/// By least squares: a normal n at p passes the line through c by (p − c) × n.
AxisFit fitAxis(const RestSurface& surface, const glm::dmat3& turn)
{
    const glm::dvec3 middle = (surface.bounds().low + surface.bounds().high) / 2.0;
    glm::dmat3 moments(0);
    double area = DBL_MIN;
    for (std::size_t face = 0; face < surface.size(); ++face) {
        const RestPoint restPoint = surface.flatAt(face, glm::dvec3(1.0 / 3));
        const glm::dvec3 position = turn * (restPoint.position - middle);
        const glm::dvec3 normal = turn * restPoint.normal;
        const glm::dvec3 row(normal.z, -normal.x, position.x * normal.z - position.z * normal.x);
        moments += glm::outerProduct(row, row) * double(surface[face].area);
        area += surface[face].area;
    }
    moments /= area;
    // Where the normals do not decide it, the line goes through the middle.
    const glm::dvec2 shift = glm::inverse(glm::dmat2(moments) + glm::dmat2(1e-6)) * glm::dvec2(moments[2]);
    return {{turn, middle + glm::dvec3(shift.x, 0, shift.y) * turn},
            moments[2].z - glm::dot(shift, glm::dvec2(moments[2]))};
}

} // namespace

RoundAxis findRoundAxis(const RestSurface& surface)
{
    AxisFit best = fitAxis(surface, glm::dmat3(1));
    for (const glm::dmat3& turn : {glm::dmat3(0, 1, 0, -1, 0, 0, 0, 0, 1), glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0)}) {
        if (const AxisFit fit = fitAxis(surface, turn); 4 * fit.miss + 1e-4 < best.miss)
            best = fit;
    }
    return best.axis;
}

} // namespace tessera::inline subdivision
