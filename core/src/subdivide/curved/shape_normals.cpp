#include "subdivide/curved/shape_normals.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/normals.h"
#include "mesh/twin_faces.h"
#include "mesh/vertices.h"
#include "subdivide/curved/planes.h"

namespace tessera::inline subdivision {
namespace {

using Joint = Planes::Joint;

/// In degrees, for a model without normals that looks machined. It keeps chamfers and hexagonal pockets.
constexpr double machinedCreaseAngle = 35;

/// For each corner, one of those around its vertex that it is joined to by edges that pass the test.
template <class Test>
Buffer<std::uint32_t> joinCorners(const Facets& facets, const Planes& planes, const Test& joins)
{
    DisjointSets sets(facets.ofHalfEdges.size());
    for (std::uint32_t halfEdge = 0; halfEdge < facets.ofHalfEdges.size(); ++halfEdge) {
        const std::uint32_t twin = facets.twinOf(halfEdge);
        if (twin == Facets::none)
            continue;
        const std::uint32_t border = facets.ofHalfEdges[halfEdge];
        if (border == Facets::none || (joins(planes.joints[border]) && joins(planes.joints[facets.ofHalfEdges[twin]])))
            sets.join(halfEdge, nextHalfEdge(twin));
    }
    Buffer<std::uint32_t> leaders(facets.ofHalfEdges.size());
    for (std::size_t corner = 0; corner < leaders.size(); ++corner)
        leaders[corner] = sets.leader(corner);
    return leaders;
}

/// The normal of an arc, at a point of one of its facets that no other facet of it has.
glm::vec3 normalOnArc(const Facets& facets, const Planes& planes, std::uint32_t facet, const glm::dvec3& point)
{
    const Facets::Border* longest = nullptr;
    const std::span<const Facets::Border> borders = facets.bordersOf(facet);
    for (const Facets::Border& border : borders.first(std::min<std::size_t>(borders.size(), 64))) {
        if (planes.joints[facets.indexOf(border)] >= Joint::Smooth && planes.isPlane[border.other] == 0 &&
            (!longest || border.length > longest->length))
            longest = &border;
    }
    if (!longest)
        return facets.normals[facet];
    const glm::dvec3 outward = facets.outwardOf(*longest);
    const double across = glm::dot(facets.startOf(longest->halfEdge) - point, outward) /
                          std::max({longest->width, facets.opposite(*longest).width, FLT_MIN});
    const double tilt = longest->fold * (0.5 - std::clamp(across, 0.0, 1.0));
    return glm::dvec3(facets.normals[facet]) * std::cos(tilt) + outward * std::sin(tilt);
}

/// The corners around a vertex that share a normal.
struct Fan {
    void addFacet(std::uint32_t facet)
    {
        if (facet != facets[0] && facet != facets[1] && facetCount < 3)
            facets[std::min<std::size_t>(facetCount++, 1)] = facet;
    }

    // Sums of normals, weighted by angle.
    glm::vec3 ofAll{0};
    glm::vec3 ofPlanes{0};
    glm::vec3 ofAllButBevels{0};
    std::array<std::uint32_t, 2> facets = {Facets::none, Facets::none};
    /// Up to 3.
    std::uint8_t facetCount = 0;
    bool hasBevel = false;
    bool isCut = false;
    /// Whether it has, or was cut from, a plane of several triangles.
    bool isAtPolygon = false;
};

class NormalChooser {
public:
    NormalChooser(const Facets& facets, const Planes& planes, std::span<const glm::vec3> given)
        : m_facets(facets), m_planes(planes), m_given(given),
          m_fanOf(joinCorners(facets, planes, [](Joint joint) { return joint >= Joint::Smooth; }))
    {
        Buffer<std::uint32_t> numbers(m_fanOf.size(), Facets::none);
        std::uint32_t count = 0;
        for (std::uint32_t& fan : m_fanOf)
            fan = numbers[fan] = numbers[fan] == Facets::none ? count++ : numbers[fan];
        m_fans.resize(count);
        sumFans();
    }

    [[nodiscard]] bool shades(std::size_t corner) const
    {
        return m_given.empty() || m_fans[m_fanOf[corner]].isAtPolygon;
    }

    [[nodiscard]] glm::vec3 normalAt(std::size_t corner) const
    {
        const std::uint32_t facet = m_facets.ofTriangles[corner / 3];
        const glm::vec3& own = m_facets.normals[facet];
        const Fan& fan = m_fans[m_fanOf[corner]];
        if (own == glm::vec3(0))
            return m_given.empty() ? unitOr(fan.ofAll, {0, 1, 0}) : m_given[corner];
        if (m_planes.isPlane[facet] != 0)
            return own;
        if (fan.ofPlanes != glm::vec3(0))
            return unitOr(fan.ofPlanes, own);
        if (fan.hasBevel && fan.ofAllButBevels != glm::vec3(0))
            return unitOr(fan.ofAllButBevels, own);
        if (!m_given.empty())
            return fan.isCut ? unitOr(fan.ofAll, own) : m_given[corner];
        // The angles at which a cut crosses a cylinder say nothing of its curve.
        if (fan.facetCount == 2 && m_facets.isPolygon(fan.facets[0]) && m_facets.isPolygon(fan.facets[1]))
            return unitOr(m_facets.normals[fan.facets[0]] + m_facets.normals[fan.facets[1]], own);
        if (fan.facetCount == 1 && m_facets.isPolygon(facet))
            return normalOnArc(m_facets, m_planes, facet, m_facets.startOf(corner));
        return unitOr(fan.ofAll, own);
    }

    /// The tip of a cone has no one normal. It is told by edges that all arrive straight, and then turn sharply.
    void sharpenTips(std::span<glm::vec3> normals) const
    {
        constexpr double straight = 0.025;
        constexpr double sharp = 0.17;
        std::vector<bool> isTip(m_fans.size(), true);
        for (std::size_t corner = 0; corner < normals.size(); ++corner) {
            if (!isTip[m_fanOf[corner]])
                continue;
            const glm::dvec3 edge = unitOrZero(m_facets.startOf(nextHalfEdge(corner)) - m_facets.startOf(corner));
            isTip[m_fanOf[corner]] = m_fans[m_fanOf[corner]].facetCount == 3 &&
                                     std::abs(glm::dot(edge, glm::dvec3(normals[nextHalfEdge(corner)]))) < straight &&
                                     std::abs(glm::dot(edge, glm::dvec3(normals[corner]))) > sharp;
        }
        for (std::size_t corner = 0; corner < normals.size(); ++corner) {
            if (isTip[m_fanOf[corner]])
                normals[corner] = m_facets.normals[m_facets.ofTriangles[corner / 3]];
        }
    }

private:
    void sumFans()
    {
        const Buffer<std::uint32_t> sectorOf =
            joinCorners(m_facets, m_planes, [](Joint joint) { return joint == Joint::Smooth; });
        std::vector<bool> isBevel(sectorOf.size());
        for (std::uint32_t halfEdge = 0; halfEdge < sectorOf.size(); ++halfEdge) {
            const std::uint32_t index = m_facets.ofHalfEdges[halfEdge];
            const Joint joint = index == Facets::none ? Joint::Smooth : m_planes.joints[index];
            for (const std::size_t corner : {std::size_t(halfEdge), nextHalfEdge(halfEdge)}) {
                if (joint == Joint::Bevel)
                    isBevel[sectorOf[corner]] = true;
                if (joint == Joint::Hardened) {
                    m_fans[m_fanOf[corner]].isCut = true;
                    m_fans[m_fanOf[corner]].isAtPolygon |= isPlanePolygon(m_facets.borders[index].other);
                }
            }
        }
        for (std::size_t corner = 0; corner < sectorOf.size(); ++corner) {
            const std::uint32_t facet = m_facets.ofTriangles[corner / 3];
            const glm::vec3 weighted = m_facets.normals[facet] * float(cornerAngle(m_facets.surface.positions,
                                                                                   m_facets.surface.triangles, corner));
            Fan& fan = m_fans[m_fanOf[corner]];
            fan.addFacet(facet);
            fan.ofAll += weighted;
            fan.ofPlanes += weighted * float(m_planes.isPlane[facet]);
            fan.ofAllButBevels += isBevel[sectorOf[corner]] ? glm::vec3(0) : weighted;
            fan.hasBevel |= isBevel[sectorOf[corner]];
            fan.isAtPolygon |= isPlanePolygon(facet);
        }
    }

    [[nodiscard]] bool isPlanePolygon(std::uint32_t facet) const
    {
        return m_planes.isPlane[facet] != 0 && m_facets.isPolygon(facet);
    }

    const Facets& m_facets;
    const Planes& m_planes;
    std::span<const glm::vec3> m_given;
    Buffer<std::uint32_t> m_fanOf;
    std::vector<Fan> m_fans;
};

/// Whether it looks made in a CAD program: it is mostly planes, or it has some and many polygons, with holes or
/// with finely divided curves.
bool looksMachined(const Facets& facets, const Planes& planes)
{
    double whole = 0;
    double ofPlanes = 0;
    double ofPolygons = 0;
    for (std::size_t triangle = 0; triangle < facets.ofTriangles.size(); ++triangle) {
        const double area = glm::length(areaNormal(facets.surface.positions, facets.surface.triangles[triangle]));
        whole += area;
        ofPlanes += planes.isPlane[facets.ofTriangles[triangle]] != 0 ? area : 0;
        ofPolygons += facets.isPolygon(facets.ofTriangles[triangle]) ? area : 0;
    }
    double fineLessCoarse = 0;
    for (const Facets::Border& border : facets.borders) {
        if (planes.joints[facets.indexOf(border)] != Joint::Hard)
            fineLessCoarse += std::abs(border.fold) < glm::radians(25.0) ? border.length : -border.length;
    }
    return ofPlanes > 0.5 * whole || (ofPolygons > 0.7 * whole && facets.hasConcaveOutlines) ||
           (ofPolygons > 0.5 * whole && ofPlanes > 0.05 * whole && fineLessCoarse > 0);
}

bool mayCurve(const Facets& facets, const Planes& planes, std::size_t facet)
{
    return planes.isPlane[facet] == 0 || std::ranges::any_of(facets.bordersOf(facet), [&](const auto& border) {
               return border.other != Facets::none && planes.isPlane[border.other] == 0;
           });
}

} // namespace

ShapeNormals::ShapeNormals(MeshList meshes, bool makesAnew, std::optional<double> creaseAngle, const JobControl& job)
{
    const WeldedSurface whole(meshes);
    const std::optional<SingleSidedSurface> single = mergeTwinFaces(whole);
    const WeldedSurface& surface = single ? single->surface : whole;
    const Buffer<glm::vec3> own = makesAnew ? Buffer<glm::vec3>() : cornerNormalsOf(meshes, whole, job);
    // The first of some twins stands for them.
    Buffer<glm::vec3> ofFronts;
    for (std::size_t corner = 0; single && corner < own.size(); ++corner) {
        if (single->faceOf[corner / 3] == ofFronts.size() / 3)
            ofFronts.push_back(own[corner]);
    }
    const std::span<const glm::vec3> given = single ? ofFronts : own;

    const Facets facets(surface, job);
    Planes planes(facets, {given, creaseAngle.value_or(usualCreaseAngle)}, job);
    if (makesAnew && looksMachined(facets, planes))
        planes = Planes(facets,
                        {.creaseAngle = creaseAngle.value_or(machinedCreaseAngle),
                         .roundsOnlyArcs = true,
                         .roundsPrisms = !creaseAngle},
                        job);
    const NormalChooser chooser(facets, planes, given);
    Buffer<glm::vec3> chosen(3 * surface.triangles.size());
    parallelForEach(chosen.size(), job, [&](std::size_t corner) { chosen[corner] = chooser.normalAt(corner); });
    chooser.sharpenTips(chosen);

    std::vector<bool> isCurved(facets.size());
    for (std::size_t facet = 0; facet < facets.size(); ++facet)
        isCurved[facet] = facets.isPolygon(facet) && mayCurve(facets, planes, facet);
    ofCorners.reserve(3 * whole.triangles.size());
    for (std::size_t face = 0; face < whole.triangles.size(); ++face) {
        const std::size_t front = single ? single->faceOf[face] : face;
        const float sign = !single || areWoundAlike(surface.triangles[front], whole.triangles[face]) ? 1 : -1;
        for (int k = 0; k < 3; ++k) {
            const std::size_t corner =
                3 * front + (single ? cornerOf(surface.triangles[front], whole.triangles[face][k]) : k);
            ofCorners.push_back(sign * chosen[corner]);
            shades.push_back(chooser.shades(corner));
        }
        const std::uint32_t facet = facets.ofTriangles[front];
        curvedFacets.push_back(isCurved[facet] && !single ? facet : Facets::none);
    }
}

} // namespace tessera::inline subdivision
