#include "subdivide/adaptive/base_faces.h"

#include "base/parallel.h"
#include "mesh/faces.h"
#include "subdivide/options.h"

#include <algorithm>

namespace tessera::inline subdivision {

BaseFaces::BaseFaces(const Model& coarse, std::span<const MeshGroup> chosen, const SubdivideOptions& options,
                     const JobControl& job)
    : model(coarse), groups(chosen), edges(coarse, chosen)
{
    const int tableLevel = tableLevelFor(groups);
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        checkpoint(job, double(group) / double(groups.size()));
        surfaces.push_back(isSmoothing(options.scheme)
                               ? makeSmoothSurface(groups[group], options, tableLevel, withoutProgress(job))
                               : makePatchSurface(groups[group], options));
        m_domains.emplace_back(groups[group].meshes.size());
        for (std::uint32_t member = 0; member < groups[group].meshes.size(); ++member) {
            if (const Mesh& mesh = *groups[group].meshes[member];
                options.scheme == Scheme::CatmullClark && hasPolygons(mesh))
                m_domains[group][member] = std::make_unique<const PolygonDomains>(mesh);
            for (std::uint32_t index = 0; index < groups[group].meshes[member]->triangles.size(); ++index)
                m_faces.push_back({group, {member, index}});
        }
    }
}

bool BaseFaces::isCollapsed(std::size_t face) const
{
    return std::ranges::count(std::span(edges.edgeOf).subspan(3 * face, 3), SharedEdges::none) > 0;
}

bool BaseFaces::isHeld(std::size_t halfEdge) const
{
    const MemberFace& face = m_faces[halfEdge / 3].inGroup;
    return (groupOf(halfEdge / 3).heldEdgesOf(face.member, face.index) >> halfEdge % 3 & 1) != 0;
}

std::array<glm::vec3, 3> BaseFaces::flatCorners(std::size_t face) const
{
    const std::span<const glm::vec3> positions = meshOf(face).positions;
    const glm::uvec3 vertices = verticesOf(face);
    const glm::vec3 scale = groupOf(face).scale;
    return {glm::vec3(0), (positions[vertices.y] - positions[vertices.x]) * scale,
            (positions[vertices.z] - positions[vertices.x]) * scale};
}

} // namespace tessera::inline subdivision
