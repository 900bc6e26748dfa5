// Each face has its own offsets: its normal times the height of the map and the stamps. Across a seam of the map, or a
// hard edge that has no margin, two faces
// differ. There they agree on the one point that is at each one's own height along its own normal, which is a mitre,
// and each fades the difference out. What is along its normal fades within half a texel, so the relief keeps its
// heights. What is across it fades more widely, and only stretches the face in its plane.

#include "subdivide/relief/relief.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "model/solid.h"
#include "subdivide/relief/displacement.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

/// How far above the lowest point a face may be, and still be stood on.
constexpr double floorTolerance = 1e-4;

/// The corner that is opposite an edge.
int apexOf(std::size_t halfEdge)
{
    return int((halfEdge + 2) % 3);
}

glm::dvec3 faded(const glm::dvec3& correction, const glm::dvec3& normal, double alongNormal, double across)
{
    return correction * across + normal * (glm::dot(normal, correction) * (alongNormal - across));
}

/// For each corner of each face, a number that all those in one place share.
DisjointSets joinCorners(const RestSurface& surface)
{
    const BaseFaces& faces = surface.faces;
    const auto positionOf = [&](std::size_t corner) {
        return faces.meshOf(corner / 3).positions[faces.verticesOf(corner / 3)[int(corner % 3)]];
    };
    const Groups places = groupEqual(
        3 * faces.size(),
        [&](std::size_t corner) { return mixHash(hashOf(positionOf(corner)), faces[corner / 3].group); },
        [&](std::size_t a, std::size_t b) {
            return positionOf(a) == positionOf(b) && faces[a / 3].group == faces[b / 3].group;
        });
    DisjointSets joined(3 * faces.size());
    for (std::size_t halfEdge = 0; halfEdge < 3 * faces.size(); ++halfEdge) {
        joined.join(halfEdge, places.first[places.groupOf[halfEdge]]);
        joined.join(halfEdge, surface.cornerAcross(halfEdge, 0, surface.around(halfEdge)));
    }
    return joined;
}

} // namespace

/// The offset that best gives each of some faces its own height.
class Relief::Mitre {
public:
    void add(const glm::dvec3& normal, const glm::dvec3& offset, double share)
    {
        m_spread += glm::outerProduct(normal, normal) * share;
        m_sum += offset * share;
        m_total += share;
    }

    /// By least squares. Faces within about 40° of parallel would need a far-off point to differ in height, or to be
    /// the two sides of a blade, so a filter leaves those directions at the mean.
    [[nodiscard]] glm::dvec3 solve() const
    {
        if (isHeld || m_sum == glm::dvec3(0))
            return glm::dvec3(0);
        const glm::dmat3 spread = m_spread / m_total;
        const glm::dvec3 mean = m_sum / m_total;
        // Between faces at right angles, or of one height, the answer is a multiple of the mean.
        const glm::dvec3 reached = spread * mean;
        const double gain = glm::dot(mean, mean) / glm::dot(reached, mean);
        if (gain < 4 && glm::distance(reached * gain, mean) < 1e-6 * glm::length(mean))
            return kept(mean * gain);
        const glm::dmat3 squared = spread * spread;
        const glm::dmat3 fourth = squared * squared;
        constexpr double cutOff = 4e-8; // sin(20°) to the 16th
        const glm::dmat3 filteredInverse =
            fourth * squared * spread * glm::inverse(fourth * fourth + glm::dmat3(cutOff));
        glm::dvec3 offset = mean;
        for (int round = 0; round < 2; ++round)
            offset += filteredInverse * (mean - spread * offset);
        return kept(offset);
    }

    /// An untouched part has the place too.
    bool isHeld = false;
    bool isOnBase = false;

private:
    [[nodiscard]] glm::dvec3 kept(const glm::dvec3& offset) const
    {
        return isOnBase ? offset * glm::dvec3(1, 0, 1) : offset;
    }

    glm::dmat3 m_spread{0};
    glm::dvec3 m_sum{0};
    double m_total = 0;
};

Relief::Relief(const BaseFaces& faces, const SubdivideOptions& options, const JobControl& job)
    : surface(faces, options, job), regions(surface, withoutProgress(job)),
      layout(regions, options, withoutProgress(job)), projection(surface, *options.displacement),
      m_height(layout.height), m_mid(options.displacement->mid), m_joins(faces.size(), Joins())
{
    m_depth = std::abs(m_height) * spanOfValues(*options.displacement);
    m_reach = std::abs(m_height) * furthestValueOf(*options.displacement);
    const double step = std::min(projection.usualTexelSize(), longestStep);
    m_narrow = step / 2;
    m_wide = std::max(2 * m_reach, 3 * step);
    for (std::size_t halfEdge = 0; halfEdge < 3 * faces.size(); ++halfEdge) {
        const RestSurface::Face& face = surface[halfEdge / 3];
        const float length = glm::distance(face.corners[int(halfEdge % 3)], face.corners[int((halfEdge + 1) % 3)]);
        m_joins[halfEdge / 3].hasRelief = layout.movesFace(halfEdge / 3);
        m_joins[halfEdge / 3].altitudes[int(halfEdge % 3)] = length > 0 ? 2 * face.area / length : 0;
    }
    if (options.displacement->keepsBase)
        findBase(withoutProgress(job));
    agreeOnCorners(withoutProgress(job));
    findSeams(withoutProgress(job));
    for (std::size_t face = 0; face < faces.size(); ++face)
        m_joins[face].isPlain = isPlain(face);
}

void Relief::findBase(const JobControl& job)
{
    // The parts that are left untouched may reach lower.
    m_floor = std::min(surface.bounds().low.y, sumSolid(surface.untouchedParts(), surface.frame(), job).box().low.y);
    const auto markFace = [&](std::size_t face) {
        double highest = -HUGE_VAL;
        for (std::size_t halfEdge = 0; halfEdge < 3; ++halfEdge) {
            for (const double along : {0.0, 0.5})
                highest = std::max(highest, surface.at(face, weightsAlong(halfEdge, along)).position.y);
        }
        m_joins[face].isBase =
            highest < *m_floor + floorTolerance && surface.flatAt(face, glm::dvec3(1.0 / 3)).normal.y < -0.5;
    };
    parallelForEach(surface.size(), job, markFace, 1024);
}

bool Relief::hasBase() const
{
    return std::ranges::any_of(m_joins, &Joins::isBase);
}

void Relief::addTo(Mitre& mitre, std::size_t face, const glm::dvec3& weights, double share) const
{
    if (surface[face].area == 0)
        return;
    const RestPoint restPoint = restPointAt(face, weights);
    mitre.add(m_joins[face].isBase ? glm::dvec3(0, -1, 0) : restPoint.normal, ownOffset(face, weights, restPoint),
              share);
    mitre.isOnBase |= m_joins[face].isBase;
}

void Relief::agreeOnCorners(const JobControl& job)
{
    const std::size_t corners = 3 * surface.size();
    DisjointSets joined = joinCorners(surface);
    const Groups places = groupEqual(
        corners, [&](std::size_t corner) { return mixHash(0, joined.leader(corner)); },
        [&](std::size_t a, std::size_t b) { return joined.leader(a) == joined.leader(b); });
    std::vector<Mitre> mitres(places.first.size());
    for (std::size_t corner = 0; corner < corners; ++corner) {
        if (corner % 4096 == 0)
            checkpoint(job, 0);
        addTo(mitres[places.groupOf[corner]], corner / 3, weightsAlong(corner, 0), surface.angleAt(corner));
        if (surface.faces.isHeld(corner))
            mitres[places.groupOf[corner]].isHeld = mitres[places.groupOf[nextHalfEdge(corner)]].isHeld = true;
    }
    const auto correctFace = [&](std::size_t face) {
        Joins& joins = m_joins[face];
        for (int k = 0; k < 3; ++k) {
            const glm::dvec3 agreed = mitres[places.groupOf[3 * face + k]].solve();
            const glm::dvec3 correction =
                agreed - ownOffset(face, weightsAlong(k, 0), restPointAt(face, weightsAlong(k, 0)));
            joins.agreedAtCorners[k] = agreed;
            if (glm::length(correction) > 1e-5 * m_reach) {
                joins.cornerCorrections[k] = correction;
                joins.hasAny = true;
            }
        }
    };
    parallelForEach(surface.size(), job, correctFace, 1024);
}

bool Relief::isSeam(std::size_t halfEdge) const
{
    const std::size_t face = halfEdge / 3;
    if (layout.stopsAt(halfEdge))
        return false;
    if (surface.faces.isHeld(halfEdge))
        return true;
    for (std::size_t other = surface.around(halfEdge); other != halfEdge; other = surface.around(other)) {
        const auto texCoordsDifferAt = [&](int end) {
            return surface[face].texCoords[int((halfEdge + end) % 3)] !=
                   surface[other / 3].texCoords[int(surface.cornerAcross(halfEdge, end, other) % 3)];
        };
        if (!surface[face].isSmooth[halfEdge % 3] || m_joins[face].isBase != m_joins[other / 3].isBase ||
            projection.usesTexCoords(face) != projection.usesTexCoords(other / 3) ||
            (projection.usesTexCoords(face) && (texCoordsDifferAt(0) || texCoordsDifferAt(1))))
            return true;
    }
    return false;
}

void Relief::findSeams(const JobControl& job)
{
    for (std::size_t halfEdge = 0; halfEdge < 3 * surface.size(); ++halfEdge) {
        if (halfEdge % 1024 == 0)
            checkpoint(job, 0);
        if (surface[halfEdge / 3].area == 0 || !isSeam(halfEdge))
            continue;
        Joins& joins = m_joins[halfEdge / 3];
        joins.seams[halfEdge % 3] = std::uint32_t(m_seamEnds.size());
        joins.hasAny = true;
        m_seamEnds.push_back({joins.agreedAtCorners[int(halfEdge % 3)] - glm::vec3(agreedOnEdge(halfEdge, 0)),
                              joins.agreedAtCorners[int((halfEdge + 1) % 3)] - glm::vec3(agreedOnEdge(halfEdge, 1))});
    }
}

RestPoint Relief::restPointAt(std::size_t face, const glm::dvec3& weights) const
{
    return projection.usesTexCoords(face) && !m_floor ? surface.flatAt(face, weights) : surface.at(face, weights);
}

glm::dvec3 Relief::ownOffset(std::size_t face, const glm::dvec3& weights, const RestPoint& restPoint,
                             const HeightProjection::Place& known) const
{
    if (m_joins[face].isBase || !m_joins[face].hasRelief)
        return glm::dvec3(0);
    PlacedStamp::Value stamped;
    for (const PlacedStamp& stamp : layout.stamps) {
        const PlacedStamp::Value own = stamp.at(face, weights);
        stamped = {std::abs(own.value) > std::abs(stamped.value) ? own.value : stamped.value,
                   std::max(stamped.clearing, own.clearing)};
    }
    const double share =
        layout.pattern && stamped.clearing < 1 ? layout.pattern->at(face, weights).share() * (1 - stamped.clearing) : 0;
    const double ofPattern = share > 0 ? share * heightFor(projection.valueAt(face, restPoint, known)) : 0;
    // A base may have a round rim, where a relief that only slid along the floor would fold over the base.
    const double fade = m_floor && layout.margin > 0
                            ? std::clamp((restPoint.position.y - *m_floor - floorTolerance) / layout.margin, 0.0, 1.0)
                            : 1;
    return restPoint.normal * (fade * (ofPattern + m_height * stamped.value));
}

bool Relief::isStillAt(std::size_t face, const glm::vec3& weights) const
{
    bool isStill = !m_joins[face].hasRelief ||
                   (m_floor && layout.margin > 0 && surface.at(face, weights).position.y < *m_floor + floorTolerance);
    for (std::size_t halfEdge = 3 * face; halfEdge < 3 * face + 3; ++halfEdge)
        isStill |= weights[apexOf(halfEdge)] == 0 && layout.stopsAt(halfEdge);
    return isStill;
}

glm::dvec3 Relief::agreedOnEdge(std::size_t halfEdge, double along) const
{
    Mitre mitre;
    mitre.isHeld = surface.faces.isHeld(halfEdge);
    std::size_t other = halfEdge;
    do {
        const bool runsAlike = surface.cornerAcross(halfEdge, 0, other) == other;
        addTo(mitre, other / 3, weightsAlong(other, runsAlike ? along : 1 - along), 1);
    } while ((other = surface.around(other)) != halfEdge);
    return mitre.solve();
}

/// Each is 1 at its corner, and 0 beyond `width` and on the opposite edge. Along an edge it depends on that alone.
glm::dvec3 Relief::fadesFromCorners(std::size_t face, const glm::dvec3& weights, double width) const
{
    const glm::dmat3 corners = surface[face].corners;
    const glm::dvec3 position = corners * weights;
    glm::dvec3 fades;
    for (int k = 0; k < 3; ++k)
        fades[k] = std::clamp(1 - glm::distance(position, corners[k]) / width, 0.0, std::max(weights[k], 0.0));
    return fades;
}

glm::dvec3 Relief::cornerCorrection(std::size_t face, const glm::dvec3& weights) const
{
    const glm::mat3& corrections = m_joins[face].cornerCorrections;
    const glm::vec3& altitudes = m_joins[face].altitudes;
    const glm::dvec3 atLeast = (1.0 - weights) * glm::dvec3(altitudes.y, altitudes.z, altitudes.x);
    if (std::min({atLeast.x, atLeast.y, atLeast.z}) >= m_wide)
        return glm::dvec3(0);
    const glm::dvec3 wide = fadesFromCorners(face, weights, m_wide);
    const glm::dvec3 narrow = fadesFromCorners(face, weights, m_narrow);
    glm::dvec3 sum(0);
    for (int k = 0; k < 3; ++k)
        sum += faded(corrections[k], surface[face].normals[k], narrow[k], wide[k]);
    return sum;
}

/// What is still missing on the edge is drawn straight into the face. Drawn at a slant, a step in it would fold over.
glm::dvec3 Relief::seamCorrection(std::size_t halfEdge, const glm::dvec3& weights) const
{
    const std::size_t face = halfEdge / 3;
    const Joins& joins = m_joins[face];
    const int start = int(halfEdge % 3);
    const int end = (start + 1) % 3;
    const double distance = weights[apexOf(halfEdge)] * joins.altitudes[start];
    const glm::dmat3 corners = surface[face].corners;
    const glm::dvec3 edge = corners[end] - corners[start];
    const double along = glm::dot(corners * weights - corners[start], edge) / glm::dot(edge, edge);
    if (!(along > 0 && along < 1))
        return glm::dvec3(0);
    const glm::dvec3 foot = weightsAlong(halfEdge, along);
    const RestPoint restPoint = restPointAt(face, foot);
    const glm::dvec3 fades = fadesFromCorners(face, foot, m_wide);
    const glm::dvec3 agreed = agreedOnEdge(halfEdge, along) +
                              glm::dmat2x3(m_seamEnds[joins.seams[start]]) * glm::dvec2(fades[start], fades[end]);
    // It must be gone by the face's other edges.
    const double room = std::max(0.0, std::min(weights[start] / (1 - along), weights[end] / along));
    return faded(agreed - ownOffset(face, foot, restPoint) - cornerCorrection(face, foot), restPoint.normal,
                 std::clamp(1 - distance / m_narrow, 0.0, room), std::min(1 - distance / m_wide, room));
}

glm::dvec3 Relief::offsetAt(std::size_t face, const glm::dvec3& weights, const RestPoint& restPoint,
                            const HeightProjection::Place& known) const
{
    const Joins& joins = m_joins[face];
    glm::dvec3 offset;
    if (weights.x == 1 || weights.y == 1 || weights.z == 1) {
        offset = glm::dmat3(joins.agreedAtCorners) * weights;
    } else {
        offset = ownOffset(face, weights, restPoint, known);
        if (joins.hasAny)
            offset += cornerCorrection(face, weights);
        for (int edge = 0; edge < 3; ++edge) {
            if (joins.seams[edge] != noSeam && weights[apexOf(edge)] * joins.altitudes[edge] < m_wide)
                offset += seamCorrection(3 * face + edge, weights);
        }
    }
    if (m_floor) {
        const double clearance = restPoint.position.y - *m_floor;
        const bool staysOnFloor = clearance < floorTolerance && offset.y < 1e-4 * m_reach;
        offset.y = joins.isBase || staysOnFloor ? 0 : std::max(offset.y, -clearance);
    }
    return offset;
}

bool Relief::isPlain(std::size_t face) const
{
    const RestSurface::Face& own = surface[face];
    const double lowest = std::min({own.corners[0].y, own.corners[1].y, own.corners[2].y});
    const bool mayReachFloor =
        m_floor && lowest - std::max(layout.margin, m_reach * std::abs(own.normals[0].y)) < *m_floor - 1e-6 * m_reach;
    const int chart = projection.onlyChartOf(face);
    return own.hasOneNormal && !m_joins[face].isBase && !mayReachFloor &&
           (chart == HeightProjection::Uv || (chart < HeightProjection::Round && !surface.isCurved()));
}

bool Relief::isPlainOver(const SubTriangle& subTriangle) const
{
    return m_joins[subTriangle.face].isPlain && !isNearJoin(subTriangle) && layout.pattern &&
           layout.pattern->over(subTriangle) == FaceMask::Cover::Full &&
           std::ranges::none_of(layout.stamps, [&](const PlacedStamp& stamp) { return stamp.reaches(subTriangle); });
}

bool Relief::isNearJoin(const SubTriangle& subTriangle) const
{
    const Joins& joins = m_joins[subTriangle.face];
    if (!joins.hasAny)
        return false;
    const glm::mat3 weights = cornerWeightsOf(subTriangle);
    const glm::vec3 least = glm::min(glm::min(weights[0], weights[1]), weights[2]);
    const glm::vec3 most = glm::max(glm::max(weights[0], weights[1]), weights[2]);
    for (int edge = 0; edge < 3; ++edge) {
        const int apex = apexOf(edge);
        if ((joins.seams[edge] != noSeam && least[apex] * joins.altitudes[edge] < m_wide) ||
            (joins.cornerCorrections[apex] != glm::vec3(0) && (1 - most[apex]) * joins.altitudes[edge] < m_wide))
            return true;
    }
    return false;
}

} // namespace tessera::inline subdivision
