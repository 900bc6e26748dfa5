#include "unwrap/unwrapper.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "base/text.h"
#include "mesh/disjoint_sets.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "model/validation.h"
#include "unwrap/charts.h"
#include "unwrap/packing.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// For each corner of the surface, the corner of a part's own mesh that it is, with those laid end to end.
Buffer<Index> ownCornersOf(std::span<const PlacedPart> parts)
{
    Buffer<Index> corners;
    for (const PlacedPart& part : parts) {
        for (const bool isMirrored : part.isMirrored) {
            const auto first = Index(corners.size());
            for (const Index k : {0, isMirrored ? 2 : 1, isMirrored ? 1 : 2})
                corners.push_back(first + k);
        }
    }
    return corners;
}

/// For each of the parts' own corners. Large faces count most, so that they stay flat.
Buffer<glm::vec3> findNormals(const Model& model, std::span<const PartPlace> parts, const CutSurface& surface,
                              const Charts& charts, std::span<const Index> ownCorners)
{
    DisjointSets fans(ownCorners.size());
    for (Index corner = 0; corner < ownCorners.size(); ++corner) {
        const CutSurface::HalfEdge& edge = surface.halfEdges[corner];
        if (edge.twin != noTwin &&
            (edge.fold < glm::radians(50.0F) || charts.ofFaces[corner / 3] == charts.ofFaces[edge.twin / 3]))
            fans.join(ownCorners[corner], ownCorners[nextHalfEdge(edge.twin)]);
    }
    Buffer<glm::dvec3> sums(ownCorners.size(), glm::dvec3(0));
    std::size_t next = 0;
    for (const PartPlace& part : parts) {
        const Mesh& mesh = part.in(model).mesh;
        for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner)
            sums[fans.leader(next++)] += areaNormal(mesh.positions, mesh.triangles[corner / 3]) *
                                         cornerAngle(mesh.positions, mesh.triangles, corner);
    }
    Buffer<glm::vec3> normals(sums.size());
    for (std::size_t corner = 0; corner < sums.size(); ++corner)
        normals[corner] = unitOr(unitOrZero(sums[fans.leader(corner)]), {0, 1, 0});
    return normals;
}

/// glTF lets no number be left out, so a missing set before it gets the same.
void setTexCoords(Mesh& mesh, int set, std::span<const glm::vec2> ofCorners)
{
    for (int number = set; number >= 0; --number) {
        const std::string name = fmt::format("TEXCOORD_{}", number);
        if (number < set && mesh.find(name))
            continue;
        std::erase_if(mesh.attributes, [&](const Attribute& old) { return old.name == name; });
        for (MorphTarget& target : mesh.morphTargets)
            std::erase_if(target.deltas, [&](const Attribute& old) { return old.name == name; });
        std::ranges::fill(addAttribute<glm::vec2>(mesh, name), glm::vec2(0));
        setAtCorners(mesh, name, {&ofCorners[0].x, 2 * ofCorners.size()});
    }
}

} // namespace

void unwrapping::requireMapSize(int size)
{
    if (size < smallestMap || size > largestMap)
        throw OptionError(fmt::format("The side of a map must be from {} to {} pixels.", smallestMap, largestMap));
}

AtlasReport unwrapping::unwrapParts(Model& model, std::span<const PartPlace> parts, int size, int texCoordSet,
                                    MissingNormals normals, const JobControl& job)
{
    double triangles = 0;
    for (const PartPlace& part : parts)
        triangles += double(part.in(model).mesh.triangles.size());
    if (triangles > mostUnwrapped)
        throw LimitError(fmt::format("At most {} triangles can be unwrapped, and there are {}. Simplify the model.",
                                     groupDigits(mostUnwrapped), groupDigits(triangles)));
    if (parts.empty())
        return {};
    const std::vector<PlacedPart> placed = placeOnce(model, parts, unitFrameOf(model), job);
    const CutSurface surface(placed, withoutProgress(job));
    const Charts charts = findCharts(surface, subJob(job, 0, 0.6));
    const std::vector<glm::dmat3x2> layout = packCharts(charts.outlines, size, subJob(job, 0.6, 1));

    const Buffer<Index> ownCorners = ownCornersOf(placed);
    Buffer<glm::vec2> texCoords(ownCorners.size());
    for (std::size_t corner = 0; corner < ownCorners.size(); ++corner) {
        const glm::dvec2 packed = layout[charts.ofFaces[corner / 3]] * glm::dvec3(charts.places[corner], 1);
        texCoords[ownCorners[corner]] = {packed.x, 1 - packed.y};
    }
    const Buffer<glm::vec3> cornerNormals = findNormals(model, parts, surface, charts, ownCorners);
    std::size_t first = 0;
    for (const PartPlace& part : parts) {
        Mesh& mesh = part.in(model).mesh;
        const std::size_t corners = 3 * mesh.triangles.size();
        setTexCoords(mesh, texCoordSet, std::span(texCoords).subspan(first, corners));
        if (normals == MissingNormals::Add && !hasNormals(&mesh))
            mesh = withCornerNormals(mesh, std::span(cornerNormals).subspan(first, corners));
        first += corners;
    }
    AtlasReport report{.charts = charts.outlines.size()};
    for (std::size_t chart = 0; chart < layout.size(); ++chart)
        report.usedShare += areaOf(charts.outlines[chart]) * glm::determinant(glm::dmat2(layout[chart]));
    return report;
}

AtlasReport unwrap(Model& model, const UnwrapOptions& options, const JobControl& job)
{
    validate(model);
    requireMapSize(options.size);
    if (options.texCoordSet < 0 || options.texCoordSet > 31)
        throw OptionError("The option texCoordSet must be from 0 to 31.");
    return unwrapParts(model, findParts(model, options.only, options.except), options.size, options.texCoordSet,
                       MissingNormals::Leave, job);
}

} // namespace tessera
