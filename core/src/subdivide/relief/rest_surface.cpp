#include "subdivide/relief/rest_surface.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/mesh_faults.h"
#include "mesh/normals.h"
#include "mesh/twin_faces.h"
#include "mesh/vertices.h"
#include "model/animation.h"
#include "model/axes.h"
#include "model/deformation.h"
#include "subdivide/options.h"
#include "subdivide/relief/displacement.h"

#include <glm/gtc/matrix_transform.hpp>

#include <utility>

namespace tessera::inline subdivision {
namespace {

constexpr std::array<FacePoint, 3> sideMiddles = {{{0.5F, 0}, {0.5F, 0.5F}, {0, 0.5F}}};

/// It stays on the outside under a mirroring matrix too.
glm::dvec3 normalUnder(const glm::dmat3& matrix, const glm::dvec3& normal)
{
    return glm::determinant(matrix) == 0 ? glm::dvec3(0) : unitOrZero(normal * glm::inverse(matrix));
}

} // namespace

RestSurface::RestSurface(const BaseFaces& base, const SubdivideOptions& options, const JobControl& job)
    : faces(base), m_isCurved(options.scheme != Scheme::Linear), m_faces(base.size())
{
    placeMeshes(options.displacement ? options.displacement->up.value_or(UpAxis::Y) : UpAxis::Y);
    linkSides();
    Buffer<OwnNormals> own(size());
    const auto prepareFace = [&](std::size_t face) {
        fillFace(face);
        own[face] = ownNormalsOf(face, !isSmoothing(options.scheme));
    };
    parallelForEach(size(), job, prepareFace, 1024);
    turnBackFaces(own);
    averageNormals(own, options.creaseAngle.value_or(facetAngle));
    for (Face& face : m_faces) {
        const auto strayAt = [&](int k) {
            return glm::distance(face.normals[k], face.normals[0]) + glm::length(face.normalBulges[k]);
        };
        face.hasOneNormal = strayAt(0) + strayAt(1) + strayAt(2) < 1e-5F;
    }
    for (std::size_t side = 0; side < 3 * size(); ++side) {
        if (side % 4096 == 0)
            checkpoint(job, 1);
        for (const double along : {0.0, 0.5})
            m_bounds.add(at(side / 3, weightsAlong(side, along)).position);
    }
}

void RestSurface::placeMeshes(UpAxis up)
{
    const Model& model = faces.model;
    const Pose rest = samplePose(model);
    const std::vector<Placement> placed = placements(model);
    m_placements.resize(model.shapes.size());
    for (std::size_t index = placed.size(); index-- > 0;)
        m_placements[placed[index].shape] = deformationOf(model, placed[index], rest);
    Box box;
    for (const MeshGroup& group : faces.groups) {
        for (const auto& [shape, primitive] : group.members) {
            const Mesh& mesh = model.shapes[shape].primitives[primitive].mesh;
            for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
                box.add(tessera::matrixAt(m_placements[shape], mesh, vertex) * glm::dvec4(mesh.positions[vertex], 1));
        }
    }
    m_unit = box.longestSide() > 0 ? box.longestSide() : 1;
    m_frame = glm::translate(glm::scale(up == UpAxis::Z ? zUpToYUp : glm::dmat4(1), glm::dvec3(1 / m_unit)),
                             -(box.low + box.high) / 2.0);
    for (Deformation& placement : m_placements)
        placement = transformed(std::move(placement), m_frame);
}

Model RestSurface::untouchedParts() const
{
    Model untouched = faces.model;
    for (const MeshGroup& group : faces.groups) {
        for (const auto& [shape, primitive] : group.members)
            untouched.shapes[shape].primitives[primitive].mesh = {};
    }
    return untouched;
}

const Deformation& RestSurface::placementOf(std::size_t face) const
{
    return m_placements[faces.groupOf(face).members[faces[face].inGroup.member].shape];
}

const Material* RestSurface::materialOf(std::size_t face) const
{
    const auto [shape, primitive] = faces.groupOf(face).members[faces[face].inGroup.member];
    const int material = faces.model.shapes[shape].primitives[primitive].material;
    return material >= 0 && material < std::ssize(faces.model.materials) ? &faces.model.materials[material] : nullptr;
}

std::optional<glm::dvec2> RestSurface::texCoordOf(std::size_t face, const Mesh& mesh, std::size_t vertex) const
{
    const Material* material = materialOf(face);
    const std::span<const glm::vec2> texCoords = texCoordsOf(mesh, material ? material->baseColorMap.texCoordSet : 0);
    if (texCoords.empty())
        return std::nullopt;
    const glm::vec2 laid =
        material ? material->baseColorMap.uvTransform * glm::vec3(texCoords[vertex], 1) : texCoords[vertex];
    return areFinite({&laid.x, 2}) ? std::optional<glm::dvec2>(laid) : std::nullopt;
}

void RestSurface::fillFace(std::size_t face)
{
    const Mesh& mesh = faces.meshOf(face);
    Face& filled = m_faces[face] = {.hasTexCoords = true};
    for (int k = 0; k < 3; ++k) {
        const std::uint32_t vertex = faces.verticesOf(face)[k];
        filled.corners[k] = tessera::matrixAt(placementOf(face), mesh, vertex) * glm::dvec4(mesh.positions[vertex], 1);
        const std::optional<glm::dvec2> texCoord = texCoordOf(face, mesh, vertex);
        filled.texCoords[k] = texCoord.value_or(glm::dvec2(0));
        filled.hasTexCoords &= texCoord.has_value();
    }
    filled.area = float(glm::length(areaNormal({&filled.corners[0], 3}, {0, 1, 2})) / 2);
}

void RestSurface::linkSides()
{
    m_around.resize(3 * size());
    Buffer<std::uint32_t> firstOnEdge(faces.edges.count, UINT32_MAX);
    for (std::uint32_t side = 0; side < m_around.size(); ++side) {
        m_around[side] = side;
        if (faces.isCollapsed(side / 3))
            continue;
        if (std::uint32_t& first = firstOnEdge[faces.edges.edgeOf[side]]; first == UINT32_MAX)
            first = side;
        else
            m_around[side] = std::exchange(m_around[first], side);
    }
}

std::size_t RestSurface::cornerAcross(std::size_t side, int end, std::size_t other) const
{
    return (faces.edges.isReversed[side] == faces.edges.isReversed[other]) == (end == 0) ? other : nextHalfEdge(other);
}

double RestSurface::angleAt(std::size_t corner) const
{
    const glm::dmat3 at = m_faces[corner / 3].corners;
    const int k = int(corner % 3);
    return angleBetween(at[(k + 1) % 3] - at[k], at[(k + 2) % 3] - at[k]);
}

glm::dmat4 RestSurface::matrixAt(std::size_t face, const glm::dvec3& weights) const
{
    const Deformation& placement = placementOf(face);
    if (placement.bones.empty())
        return placement.world;
    glm::dmat4 blend(0);
    for (int k = 0; k < 3; ++k)
        blend += tessera::matrixAt(placement, faces.meshOf(face), faces.verticesOf(face)[k]) * weights[k];
    return blend;
}

/// Each is that of a small copy of the face that has the point in it.
glm::mat3 RestSurface::shapeNormalsAt(std::size_t face, const std::array<FacePoint, 3>& points) const
{
    FacePoints probes{0, 0, 9};
    for (int lane = 0; lane < probes.count; ++lane) {
        const FacePoint probe = glm::mix(points[lane / 3], faceCorners[lane % 3], 1.0F / 64);
        probes.u[lane] = probe.x;
        probes.v[lane] = probe.y;
    }
    const Vectors found = faces.surfaceOf(face).locate(faces[face].inGroup, probes);
    glm::mat3 normals;
    for (int k = 0; k < 3; ++k) {
        const std::array copy = {found[3 * k], found[3 * k + 1], found[3 * k + 2]};
        normals[k] = normalUnder(matrixAt(face, weightsOf(points[k])), areaNormal(copy, {0, 1, 2}));
    }
    return normals;
}

RestSurface::OwnNormals RestSurface::ownNormalsOf(std::size_t face, bool takesGiven) const
{
    if (m_faces[face].area == 0)
        return {};
    const Mesh& mesh = faces.meshOf(face);
    OwnNormals own;
    if (m_isCurved) {
        own = {shapeNormalsAt(face, faceCorners), shapeNormalsAt(face, sideMiddles)};
    } else {
        const glm::vec3 flat =
            normalUnder(matrixAt(face, glm::dvec3(1.0 / 3)), areaNormal(mesh.positions, faces.verticesOf(face)));
        own.atCorners = own.atMiddles = {flat, flat, flat};
    }
    own.ofShape = own.atMiddles;
    const auto given = viewAs<glm::vec3>(mesh.find(attribute::normal));
    own.areGiven = takesGiven && !given.empty();
    for (int k = 0; own.areGiven && k < 3; ++k)
        own.atCorners[k] = normalUnder(matrixAt(face, weightsAlong(k, 0)), given[faces.verticesOf(face)[k]]);
    return own;
}

/// The two sides of a leaf then move together.
void RestSurface::turnBackFaces(std::span<OwnNormals> own) const
{
    for (const MeshGroup& group : faces.groups) {
        const WeldedSurface whole(group.meshes);
        const std::optional<SingleSidedSurface> single = mergeTwinFaces(whole);
        for (std::size_t face = 0; single && face < whole.triangles.size(); ++face) {
            if (!areWoundAlike(single->surface.triangles[single->faceOf[face]], whole.triangles[face]))
                own[face] = {-own[face].atCorners, -own[face].atMiddles, -own[face].ofShape, own[face].areGiven};
        }
        own = own.subspan(whole.triangles.size());
    }
}

bool RestSurface::goesOnAcross(std::size_t side, std::span<const OwnNormals> own, double leastCosine) const
{
    const std::size_t other = around(side);
    const OwnNormals& here = own[side / 3];
    const OwnNormals& there = own[other / 3];
    const auto agreeAt = [&](int end) {
        return glm::dot(here.atCorners[int((side + end) % 3)],
                        there.atCorners[int(cornerAcross(side, end, other) % 3)]) > 0.9999F;
    };
    return (here.areGiven && there.areGiven && agreeAt(0) && agreeAt(1)) ||
           glm::dot(here.ofShape[int(side % 3)], there.ofShape[int(other % 3)]) >= leastCosine;
}

void RestSurface::averageNormals(std::span<const OwnNormals> own, double creaseAngle)
{
    const double leastCosine = std::cos(glm::radians(creaseAngle)) - 1e-6;
    DisjointSets fans(3 * size());
    std::vector<bool> isHard(faces.edges.count);
    Buffer<glm::dvec3> atMiddles(faces.edges.count, glm::dvec3(0));
    Buffer<std::uint32_t> sides;
    for (std::uint32_t side = 0; side < 3 * size(); ++side) {
        if (faces.isCollapsed(side / 3))
            continue;
        sides.push_back(side);
        atMiddles[faces.edges.edgeOf[side]] += own[side / 3].atMiddles[int(side % 3)];
        if (!goesOnAcross(side, own, leastCosine))
            isHard[faces.edges.edgeOf[side]] = true;
    }
    for (const std::size_t side : sides) {
        const bool isSmooth = m_faces[side / 3].isSmooth[side % 3] = !isHard[faces.edges.edgeOf[side]];
        for (int end = 0; isSmooth && end < 2; ++end)
            fans.join(cornerAcross(side, end, side), cornerAcross(side, end, around(side)));
    }
    Buffer<glm::dvec3> sums(3 * size(), glm::dvec3(0));
    for (const std::size_t corner : sides)
        sums[fans.leader(corner)] += glm::dvec3(own[corner / 3].atCorners[int(corner % 3)]) * angleAt(corner);
    for (const std::size_t corner : sides)
        m_faces[corner / 3].normals[int(corner % 3)] = unitOrZero(sums[fans.leader(corner)]);
    for (const std::size_t side : sides) {
        if (!m_isCurved || own[side / 3].areGiven || own[around(side) / 3].areGiven)
            continue;
        Face& face = m_faces[side / 3];
        const int k = int(side % 3);
        const glm::vec3 middle =
            face.isSmooth[k] ? glm::vec3(unitOrZero(atMiddles[faces.edges.edgeOf[side]])) : own[side / 3].atMiddles[k];
        face.normalBulges[k] = middle - (face.normals[k] + face.normals[(k + 1) % 3]) / 2.0F;
    }
}

glm::dvec3 RestSurface::normalAt(std::size_t face, const glm::dvec3& weights) const
{
    const Face& own = m_faces[face];
    if (own.hasOneNormal)
        return own.normals[0];
    glm::dvec3 normal = glm::dmat3(own.normals) * weights;
    if (m_isCurved)
        normal += glm::dmat3(own.normalBulges) * (4.0 * weights * glm::dvec3(weights.y, weights.z, weights.x));
    const double length = glm::length(normal);
    return length > 0 ? normal * (1 / length) : normal;
}

RestPoint RestSurface::flatAt(std::size_t face, const glm::dvec3& weights) const
{
    const Face& own = m_faces[face];
    return {glm::dmat3(own.corners) * weights, normalAt(face, weights), glm::dmat3x2(own.texCoords) * weights};
}

void RestSurface::bend(std::size_t face, std::span<const glm::dvec3> points, std::span<RestPoint> restPoints) const
{
    FacePoints probes{0, 0, int(points.size())};
    for (int lane = 0; lane < probes.count; ++lane) {
        probes.u[lane] = float(points[lane].y);
        probes.v[lane] = float(points[lane].z);
    }
    const Vectors curved = faces.surfaceOf(face).locate(faces[face].inGroup, probes);
    const std::span<const glm::vec3> positions = faces.meshOf(face).positions;
    const glm::uvec3 vertices = faces.verticesOf(face);
    const glm::dvec3 first = positions[vertices.x];
    const glm::dmat3 flat(glm::dvec3(0), glm::dvec3(positions[vertices.y]) - first,
                          glm::dvec3(positions[vertices.z]) - first);
    for (int lane = 0; lane < probes.count; ++lane)
        restPoints[lane].position +=
            glm::dmat3(matrixAt(face, points[lane])) * (glm::dvec3(curved[lane]) - flat * points[lane]);
}

RestPoint RestSurface::at(std::size_t face, const glm::dvec3& weights) const
{
    RestPoint restPoint = flatAt(face, weights);
    if (m_isCurved)
        bend(face, {&weights, 1}, {&restPoint, 1});
    return restPoint;
}

std::array<RestPoint, 3> RestSurface::atEach(std::size_t face, const glm::dmat3& points) const
{
    std::array restPoints = {flatAt(face, points[0]), flatAt(face, points[1]), flatAt(face, points[2])};
    if (m_isCurved)
        bend(face, {&points[0], 3}, restPoints);
    return restPoints;
}

} // namespace tessera::inline subdivision
