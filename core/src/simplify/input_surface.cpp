#include "simplify/input_surface.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "measure/placed_surface.h"
#include "mesh/disjoint_sets.h"
#include "mesh/influences.h"
#include "mesh/normals.h"
#include "mesh/triangle_tree.h"
#include "mesh/vertices.h"
#include "model/animation.h"
#include "model/bounds.h"
#include "model/deformation.h"
#include "subdivide/chosen_parts.h"
#include "subdivide/curved/facets.h"

#include <map>
#include <utility>

namespace tessera::inline simplifying {
namespace {

/// Calls visit(array, isDelta) for each array of a mesh that its wedges hold, in their order.
template <class AnyMesh, class Visit>
void forEachWedgeArray(AnyMesh& mesh, Shading shading, const Visit& visit)
{
    const auto isHeld = [&](const Attribute& array) {
        return array.name != attribute::position && !(shading == Shading::Flat && array.name == attribute::normal);
    };
    for (auto& array : mesh.attributes) {
        if (isHeld(array))
            visit(array, false);
    }
    for (auto& target : mesh.morphTargets) {
        for (auto& array : target.deltas) {
            if (isHeld(array))
                visit(array, true);
        }
    }
}

glm::dvec3 morphOffsetIn(const Deformation& deformation, const Mesh& mesh, Index vertex)
{
    glm::dvec3 offset(0);
    for (std::size_t target = 0; target < deformation.morphWeights.size(); ++target) {
        if (deformation.morphWeights[target] != 0)
            offset += morphOffset(mesh, target, vertex) * deformation.morphWeights[target];
    }
    return offset;
}

} // namespace

InputSurface::InputSurface(const Model& input, const SimplifyOptions& options, std::span<const glm::vec3> pinned,
                           const JobControl& job)
    : model(input)
{
    // Under Loop's scheme too, a shape with morph targets is welded to no other.
    ChosenParts parts(model, {.scheme = Scheme::Loop, .only = options.only, .except = options.except});
    for (MeshGroup& group : parts.groups)
        group.pinned.insert(group.pinned.end(), pinned.begin(), pinned.end());
    std::map<std::size_t, Placement> placed;
    for (const Placement& placement : largestOfEachShape(model, placements(model)))
        placed.emplace(placement.shape, placement);
    const Pose rest = samplePose(model);
    for (const MeshGroup& group : parts.groups) {
        for (std::size_t index = 0; index < group.meshes.size(); ++index) {
            const Mesh& own = *group.meshes[index];
            const std::size_t shape = group.members[index].shape;
            const Placement placement = placed.try_emplace(shape, Placement{shape}).first->second;
            const Shading shading = shadingOf(own);
            members.push_back({group.members[index], &own, placement, deformationOf(model, placement, rest), shading});
            std::size_t width = 0;
            forEachWedgeArray(own, shading, [&](const Attribute& array, bool) { width += array.components; });
            mesh.stride = std::max(mesh.stride, width);
        }
    }
    if (const Box bounds = roughBounds(model); bounds.longestSide() > 0) {
        size = bounds.longestSide();
        m_middle = (bounds.low + bounds.high) / 2.0;
    }

    std::size_t triangles = 0;
    for (const Member& member : members)
        triangles += member.mesh->triangles.size();
    mesh.faces.reserve(triangles);
    Index firstMember = 0;
    for (const MeshGroup& group : parts.groups) {
        addGroup(group, firstMember, !options.isFast, job);
        firstMember += Index(group.meshes.size());
    }
    std::ranges::sort(onBorders);
    onBorders.erase(std::unique(onBorders.begin(), onBorders.end()), onBorders.end());
    findPieces();
    lockSharedBorders();
    for (const Index vertex : onBorders)
        isLocked[vertex] = isLocked[vertex] || options.locksBorders;
}

glm::dmat4 InputSurface::matrixOf(const Origin& origin, const Deformation& deformation) const
{
    const Mesh& own = *members[origin.member].mesh;
    glm::dmat4 matrix = matrixAt(deformation, own, origin.vertex);
    matrix[3] =
        glm::dvec4(glm::dvec3(matrix * glm::dvec4(morphOffsetIn(deformation, own, origin.vertex), 1)) - m_middle, 0);
    matrix /= size;
    matrix[3].w = 1;
    return matrix;
}

void InputSurface::addGroup(const MeshGroup& group, Index firstMember, bool marksPlanes, const JobControl& job)
{
    checkpoint(job, 0);
    const WeldedSurface surface(group.meshes, WeldedSurface::Key::AlsoMorphs);

    const auto firstVertex = Index(origins.size());
    const auto firstFace = Index(mesh.faces.size());
    const std::vector<bool> isPinned = surface.marked(group.pinned);
    glm::dmat4 matrix(0);
    bool canUndo = false;
    for (std::size_t place = 0; place < surface.positions.size(); ++place) {
        const auto [member, vertex] = surface.origin(place);
        const Origin origin{firstMember + Index(member), Index(vertex)};
        if (const Mesh& own = *group.meshes[member]; place == 0 || origin.member != origins.end()[-1].member ||
                                                     own.influencesPerVertex > 0 || !own.morphTargets.empty()) {
            matrix = matrixOf(origin, members[origin.member].atRest);
            canUndo = std::isnormal(glm::determinant(matrix));
        }
        const glm::vec3 position = matrix * glm::dvec4(surface.positions[place], 1);
        if (!(glm::length(position) < 1e9F))
            throw LimitError("A vertex lies too far from the rest of the posed model. Check its skin and its nodes.");
        mesh.vertices.push_back({position, Index(origins.size())});
        origins.push_back(origin);
        // There is no way back from a node that is scaled to nothing.
        isLocked.push_back(isPinned[place] || !canUndo);
    }
    for (Index member = 0; member < group.meshes.size(); ++member)
        addWedges(firstMember + member, std::span(surface.places.groupOf).subspan(surface.firstVertex[member]),
                  firstVertex, job);
    addOutlines(surface, firstFace);
    if (marksPlanes)
        markLargePlanes(surface, job);
}

void InputSurface::addOutlines(const WeldedSurface& surface, Index firstFace)
{
    Buffer<Index> faces(surface.triangles.size());
    for (std::size_t triangle = 0; triangle < faces.size(); ++triangle)
        faces[triangle] = std::exchange(firstFace, firstFace + (isCollapsed(surface.triangles[triangle]) ? 0 : 1));
    const auto faceAt = [&](std::size_t halfEdge) -> const EditFace& { return mesh.faces[faces[halfEdge / 3]]; };
    const auto wedgeAt = [&](std::size_t halfEdge) { return faceAt(halfEdge).wedges[int(halfEdge % 3)]; };
    for (const EdgeUse& use : surface.uses) {
        const auto [one, other] = use.halfEdges;
        if (use.count == 0 ||
            (use.isInner(surface.triangles) && faceAt(one).member == faceAt(other).member &&
             wedgeAt(one) == wedgeAt(nextHalfEdge(other)) && wedgeAt(other) == wedgeAt(nextHalfEdge(one))))
            continue;
        outlines.push_back(3 * faces[one / 3] + one % 3);
        if (use.count == 1)
            onBorders.insert(onBorders.end(),
                             {faceAt(one).vertices[int(one % 3)], faceAt(one).vertices[int((one + 1) % 3)]});
    }
}

void InputSurface::addWedges(Index member, std::span<const Index> places, Index firstVertex, const JobControl& job)
{
    const Mesh& own = *members[member].mesh;
    const std::size_t stride = mesh.stride;
    Buffer<float> values(own.positions.size() * stride, 0);
    std::size_t slot = 0;
    mesh.idSlots.resize(members.size());
    forEachWedgeArray(own, members[member].shading, [&](const Attribute& array, bool) {
        for (std::size_t k = 0; array.isDiscrete && k < array.components; ++k)
            mesh.idSlots[member].push_back(slot + k);
        for (std::size_t vertex = 0; vertex < own.positions.size(); ++vertex)
            std::copy_n(&array.values[vertex * array.components], array.components, &values[vertex * stride + slot]);
        slot += array.components;
    });
    const auto valuesOf = [&](std::size_t vertex) { return std::span(values).subspan(vertex * stride, stride); };
    const Groups wedges = groupEqual(
        stride == 0 ? 0 : own.positions.size(),
        [&](std::size_t vertex) {
            return std::accumulate(valuesOf(vertex).begin(), valuesOf(vertex).end(), mixHash(1, places[vertex]),
                                   mixFloat);
        },
        [&](std::size_t a, std::size_t b) {
            return places[a] == places[b] && std::ranges::equal(valuesOf(a), valuesOf(b));
        },
        job);
    const auto firstWedge = Index(stride == 0 ? 0 : mesh.wedgeValues.size() / stride);
    for (const Index vertex : wedges.first)
        std::ranges::copy(valuesOf(vertex), std::back_inserter(mesh.wedgeValues));
    for (const glm::uvec3& corners : own.triangles) {
        const glm::uvec3 vertices(places[corners.x], places[corners.y], places[corners.z]);
        const glm::uvec3 ofCorners =
            stride == 0 ? glm::uvec3(0)
                        : glm::uvec3(wedges.groupOf[corners.x], wedges.groupOf[corners.y], wedges.groupOf[corners.z]);
        if (!isCollapsed(vertices))
            mesh.faces.push_back({vertices + firstVertex, ofCorners + firstWedge, member});
    }
}

/// For the group that was added last.
void InputSurface::markLargePlanes(const WeldedSurface& surface, const JobControl& job)
{
    constexpr double leastShare = 0.005;
    const Facets facets(surface, job, Facets::Borders::Skip);
    std::vector<double> areas(facets.size());
    for (std::size_t face = 0; face < surface.triangles.size(); ++face)
        areas[facets.ofTriangles[face]] += glm::length(areaNormal(surface.positions, surface.triangles[face]));
    const double least = leastShare * std::accumulate(areas.begin(), areas.end(), 0.0);
    const std::size_t first = isOnLargePlane.size();
    isOnLargePlane.resize(origins.size());
    for (std::size_t corner = 0; corner < 3 * surface.triangles.size(); ++corner) {
        // A quad may be a facet of a coarse curve.
        if (const std::uint32_t facet = facets.ofTriangles[corner / 3];
            facets.triangleCounts[facet] > 2 && areas[facet] > least)
            isOnLargePlane[first + startOf(surface.triangles, corner)] = true;
    }
}

void InputSurface::findPieces()
{
    DisjointSets sets(origins.size());
    for (const EditFace& face : mesh.faces) {
        sets.join(face.vertices.x, face.vertices.y);
        sets.join(face.vertices.x, face.vertices.z);
    }
    pieces.resize(origins.size());
    for (Index vertex = 0; vertex < pieces.size(); ++vertex)
        pieces[vertex] = sets.leader(vertex);
}

/// Parts with different skins, origins or morph targets are not welded, yet may meet at rest. So may the copies
/// of one, such as mirrored halves or tiles.
void InputSurface::lockSharedBorders()
{
    constexpr float rounding = 2e-6F;
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> points;
    Buffer<Index> owners;
    const auto addPoint = [&](const glm::vec3& position, Index vertex) {
        points.push_back(glm::uvec3(Index(positions.size())));
        positions.push_back(position);
        owners.push_back(vertex);
    };
    std::vector<std::vector<Index>> ofShapes(model.shapes.size());
    for (const Index vertex : onBorders)
        ofShapes[members[origins[vertex].member].place.shape].push_back(vertex);
    const std::vector<Placement> shown = shownPlacements(model);
    const Pose rest = samplePose(model);
    for (const Index vertex : onBorders)
        addPoint(mesh.vertices[vertex].position, vertex);
    // Copies that meet do so in the same way again and again, so the first million points are enough.
    for (auto copy = shown.begin(); copy != shown.end() && positions.size() < onBorders.size() + 1'000'000; ++copy) {
        const std::vector<Index>& own = ofShapes[copy->shape];
        if (own.empty())
            continue;
        const Placement& first = members[origins[own[0]].member].placement;
        if (copy->node == first.node && copy->instance == first.instance)
            continue;
        const Deformation deformation = deformationOf(model, *copy, rest);
        for (const Index vertex : own) {
            const Origin& origin = origins[vertex];
            addPoint(matrixOf(origin, deformation) *
                         glm::dvec4(members[origin.member].mesh->positions[origin.vertex], 1),
                     vertex);
        }
    }
    const TriangleTree tree(positions, points, {});
    for (std::size_t index = 0; index < owners.size(); ++index) {
        const Index vertex = owners[index];
        tree.forEachInBox(positions[index] - rounding, positions[index] + rounding, [&](std::uint32_t other) {
            isLocked[vertex] = isLocked[vertex] || other != index;
            return !isLocked[vertex];
        });
    }
}

std::optional<std::size_t> InputSurface::slotOf(Index member, std::string_view attribute) const
{
    std::optional<std::size_t> found;
    std::size_t slot = 0;
    forEachWedgeArray(*members[member].mesh, members[member].shading, [&](const Attribute& array, bool isDelta) {
        found = !isDelta && array.name == attribute ? slot : found;
        slot += array.components;
    });
    return found;
}

Mesh InputSurface::meshWith(const EditableMesh& edited, Index member, std::span<const Index> faces) const
{
    const Member& own = members[member];
    const auto keyOf = [&](std::size_t corner) {
        const EditFace& face = edited.faces[faces[corner / 3]];
        return std::uint64_t{face.vertices[int(corner % 3)]} << 32 | face.wedges[int(corner % 3)];
    };
    const Groups kept = groupEqual(
        3 * faces.size(), [&](std::size_t corner) { return mixHash(mixHash(0, keyOf(corner)), 0); },
        [&](std::size_t a, std::size_t b) { return keyOf(a) == keyOf(b); });
    // Any vertex will do to give the arrays their sizes.
    Mesh result = gatherVertices(*own.mesh, Buffer<Index>(kept.first.size(), 0));
    for (std::size_t corner = 0; corner < kept.groupOf.size(); corner += 3)
        result.triangles.push_back({kept.groupOf[corner], kept.groupOf[corner + 1], kept.groupOf[corner + 2]});

    InfluenceCollector influences;
    for (std::size_t vertex = 0; vertex < kept.first.size(); ++vertex) {
        const EditVertex& placed = edited.vertices[keyOf(kept.first[vertex]) >> 32];
        const Origin& origin = origins[placed.source];
        const Mesh& from = *members[origin.member].mesh;
        const glm::dvec3 shift = glm::dvec3(placed.position) - glm::dvec3(mesh.vertices[placed.source].position);
        result.positions[vertex] = from.positions[origin.vertex];
        if (shift != glm::dvec3(0))
            result.positions[vertex] +=
                glm::inverse(glm::dmat3(matrixOf(origin, members[origin.member].atRest))) * shift;
        for (const Influence& influence : influencesOf(from, origin.vertex))
            influences.add(influence.bone, influence.weight);
        influences.endVertex(0);
        for (std::size_t target = 0; target < std::max(from.morphTargets.size(), result.morphTargets.size());
             ++target) {
            if (const glm::vec3 offset = morphOffset(from, target, origin.vertex);
                offset != glm::vec3(0) || findDeltas(result, target, attribute::position))
                positionDeltasOf(result, target)[vertex] = offset;
        }
    }
    if (own.mesh->influencesPerVertex > 0)
        influences.moveInto(result);

    std::size_t slot = 0;
    forEachWedgeArray(result, own.shading, [&](Attribute& array, bool) {
        for (std::size_t vertex = 0; vertex < kept.first.size(); ++vertex)
            std::copy_n(&edited.wedgeValues[Index(keyOf(kept.first[vertex])) * edited.stride + slot], array.components,
                        &array.values[vertex * array.components]);
        slot += array.components;
    });
    std::erase_if(result.attributes, [](const Attribute& array) { return array.name == attribute::vertexSharpness; });
    restoreShading(result, own.shading);
    return result;
}

Model InputSurface::modelWith(const EditableMesh& edited, const JobControl& job) const
{
    std::vector<std::vector<Index>> facesOf(members.size());
    for (Index face = 0; face < edited.faces.size(); ++face) {
        if (edited.faces[face].member != noIndex)
            facesOf[edited.faces[face].member].push_back(face);
    }
    Model result = model;
    const auto replaceMesh = [&](std::size_t member) {
        const auto [shape, primitive] = members[member].place;
        if (!facesOf[member].empty())
            result.shapes[shape].primitives[primitive].mesh = meshWith(edited, Index(member), facesOf[member]);
    };
    parallelForEach(members.size(), job, replaceMesh, 1);
    return result;
}

} // namespace tessera::inline simplifying
