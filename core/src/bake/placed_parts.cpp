#include "bake/placed_parts.h"

#include "base/parallel.h"
#include "measure/placed_surface.h"
#include "model/animation.h"
#include "model/bounds.h"
#include "model/deformation.h"

#include <tessera/inspect.h>

#include <glm/gtc/matrix_transform.hpp>

#include <map>

namespace tessera::inline baking {
namespace {

PlacedPart placePart(const Model& model, const PartPlace& place, const Placement& placement, const Pose& rest,
                     const glm::dmat4& frame, const JobControl& job)
{
    PlacedPart part{place, placement,
                    placedMesh(place.in(model).mesh, transformed(deformationOf(model, placement, rest), frame),
                               Placing::Attributes, withoutProgress(job))};
    if (!std::ranges::all_of(part.mesh.positions,
                             [](const glm::vec3& position) { return glm::length(position) < 1e9F; }))
        throw LimitError("A vertex lies too far from the rest of the posed model. Check its skin and its nodes.");
    for (const glm::uvec3& corners : place.in(model).mesh.triangles)
        part.isMirrored.push_back(corners != part.mesh.triangles[part.isMirrored.size()]);
    return part;
}

} // namespace

std::vector<PartPlace> findParts(const Model& model, std::span<const std::string> only,
                                 std::span<const std::string> except)
{
    const std::vector<bool> isChosen = chooseParts(model, only, except);
    std::vector<PartPlace> places;
    std::size_t number = 0;
    for (const Part& part : listParts(model)) {
        if (isChosen[number++])
            places.push_back({part.shape, part.primitive});
    }
    return places;
}

const Material& materialOf(const Model& model, const Primitive& primitive)
{
    static const Material plain;
    return primitive.material < 0 ? plain : model.materials[primitive.material];
}

glm::dmat4 unitFrameOf(const Model& model)
{
    const Box bounds = roughBounds(model);
    if (!(bounds.longestSide() > 0))
        return glm::dmat4(1);
    return glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(1 / bounds.longestSide())),
                          -(bounds.low + bounds.high) / 2.0);
}

std::vector<PlacedPart> placeOnce(const Model& model, std::span<const PartPlace> parts, const glm::dmat4& frame,
                                  const JobControl& job)
{
    std::map<std::size_t, Placement> largest;
    for (const std::vector<Placement>& appearances : {shownPlacements(model), placements(model)}) {
        for (const Placement& placement : largestOfEachShape(model, appearances))
            largest.emplace(placement.shape, placement);
    }
    const Pose rest = samplePose(model);
    std::vector<PlacedPart> placed;
    placed.reserve(parts.size());
    for (const PartPlace& place : parts)
        placed.push_back(placePart(model, place, largest.try_emplace(place.shape, Placement{place.shape}).first->second,
                                   rest, frame, job));
    return placed;
}

std::vector<PlacedPart> placeShown(const Model& model, const glm::dmat4& frame, const JobControl& job)
{
    const Pose rest = samplePose(model);
    std::vector<PlacedPart> placed;
    for (const Placement& placement : shownPlacements(model)) {
        for (PartPlace place{placement.shape, 0}; place.primitive < model.shapes[place.shape].primitives.size();
             ++place.primitive) {
            if (!place.in(model).mesh.triangles.empty())
                placed.push_back(placePart(model, place, placement, rest, frame, job));
        }
    }
    return placed;
}

JoinedMeshes::JoinedMeshes(std::span<const Mesh* const> meshes)
{
    for (const Mesh* mesh : meshes) {
        firstTriangles.push_back(std::uint32_t(triangles.size()));
        for (const glm::uvec3& corners : mesh->triangles)
            triangles.push_back(corners + std::uint32_t(positions.size()));
        std::ranges::copy(mesh->positions, std::back_inserter(positions));
    }
}

std::pair<std::size_t, std::uint32_t> JoinedMeshes::origin(std::uint32_t triangle) const
{
    const auto first = std::ranges::upper_bound(firstTriangles, triangle) - 1;
    return {first - firstTriangles.begin(), triangle - *first};
}

} // namespace tessera::inline baking
