#include "simplify/edited_surface.h"

#include "base/parallel.h"
#include "measure/crossings.h"
#include "simplify/edits.h"

#include <algorithm>

namespace tessera::inline simplifying {
namespace {

/// Below the rounding of the coordinates that are written.
constexpr double touching = 1e-8;

glm::vec3 lowOf(const glm::mat3& corners)
{
    return glm::min(corners[0], glm::min(corners[1], corners[2]));
}

glm::vec3 highOf(const glm::mat3& corners)
{
    return glm::max(corners[0], glm::max(corners[1], corners[2]));
}

bool boxesOverlap(const glm::mat3& a, const glm::mat3& b)
{
    return glm::all(glm::lessThanEqual(lowOf(a), highOf(b))) && glm::all(glm::lessThanEqual(lowOf(b), highOf(a)));
}

} // namespace

EditedSurface::EditedSurface(QuadricMesh start, const Solids& solids)
    : QuadricMesh(std::move(start)), hasChanged(mesh.vertices.size(), 1), m_solids(solids),
      m_hasSolids(std::ranges::any_of(mesh.vertices, [&](const EditVertex& vertex) { return solids.has(vertex); }))
{
}

void EditedSurface::startMeasuring(const EditableMesh& fine, const Samples::Scale& scale, const JobControl& job)
{
    samples.emplace(input, poses, fine, mesh, scale, job);
    errors = Buffer<float>(mesh.faces.size(), 0);
    std::ranges::fill(hasChanged, 1);
    // A budget leaves at least this error on all but planes.
    negligible = scale.spacing / 100;
    parallelFor(errors.size(), 1024, job, [&](std::size_t begin, std::size_t end) {
        PatchError error(*samples, negligible);
        Edit unchanged;
        for (auto face = Index(begin); face < end; ++face) {
            if (mesh.faces[face].member == noIndex)
                continue;
            unchanged.removed = {face};
            unchanged.added = {mesh.faces[face]};
            error.prepare(unchanged);
            errors[face] = error.verify(unchanged);
        }
    });
}

std::vector<EditedSurface::Site> EditedSurface::chooseApart(std::span<const Site> sites, std::size_t most) const
{
    std::vector<bool> isTaken(mesh.vertices.size());
    std::vector<Site> chosen;
    std::vector<Index> faces;
    for (const Site& site : sites) {
        if (chosen.size() == most || isTaken[site.x] || isTaken[site.y])
            continue;
        chosen.push_back(site);
        faces.clear();
        mesh.gatherFaces(site.x, faces, SIZE_MAX);
        mesh.gatherFaces(site.y, faces, SIZE_MAX);
        for (const Index face : faces) {
            for (int k = 0; k < 3; ++k)
                isTaken[mesh.faces[face].vertices[k]] = true;
        }
    }
    return chosen;
}

bool EditedSurface::crossesOldFaces(const Edit& edit) const
{
    if (!isOfSolid(edit.removed[0]))
        return false;
    std::vector<glm::mat3> added;
    glm::vec3 low(HUGE_VALF);
    glm::vec3 high(-HUGE_VALF);
    const auto crossesAdded = [&](const glm::mat3& other) {
        return std::ranges::any_of(added, [&](const glm::mat3& own) {
            return boxesOverlap(own, other) && trianglesCross(own, other, touching);
        });
    };
    for (const EditFace& face : edit.added) {
        const glm::mat3 corners = mesh.cornersOf(face, &edit);
        if (crossesAdded(corners))
            return true;
        added.push_back(corners);
        low = glm::min(low, lowOf(corners));
        high = glm::max(high, highOf(corners));
    }
    bool crosses = false;
    search.forEachInBox(low, high, [&](Index other, const glm::dmat3& corners) {
        crosses = std::ranges::count(edit.removed, other) == 0 && isOfSolid(other) && crossesAdded(corners);
        return !crosses;
    });
    return crosses;
}

/// Of two edits of one round that would cross, the later gives way.
void EditedSurface::findCrossingsBetween(std::span<Planned> planned, const JobControl& job) const
{
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    Buffer<Index> owners;
    std::vector<Index> firstTriangles;
    for (const Planned& one : planned) {
        firstTriangles.push_back(Index(triangles.size()));
        for (const EditFace& face : one.isWanted && !one.crosses && isOfSolid(one.edit.removed[0])
                                        ? std::span(one.edit.added)
                                        : std::span<const EditFace>()) {
            triangles.push_back(glm::uvec3(0, 1, 2) + Index(positions.size()));
            owners.push_back(Index(firstTriangles.size() - 1));
            for (int k = 0; k < 3; ++k)
                positions.push_back(mesh.cornersOf(face, &one.edit)[k]);
        }
    }
    firstTriangles.push_back(Index(triangles.size()));
    const TriangleTree tree(positions, triangles, job);
    const auto checkEdit = [&](std::size_t index) {
        for (Index triangle = firstTriangles[index]; triangle < firstTriangles[index + 1]; ++triangle) {
            const glm::dmat3 own = tree.cornersOf(triangle);
            tree.forEachNear(triangle, [&](std::uint32_t other) {
                planned[index].crosses |= owners[other] < index && trianglesCross(own, tree.cornersOf(other), touching);
                return !planned[index].crosses;
            });
        }
    };
    parallelForEach(planned.size(), job, checkEdit, 64);
}

bool EditedSurface::carryOut(const Planned& planned)
{
    const Edit& edit = planned.edit;
    std::vector<Index> faces = edit.removed;
    std::vector<glm::uvec3> touched;
    touched.reserve(faces.size());
    for (const Index face : faces)
        touched.push_back(mesh.faces[face].vertices);
    while (faces.size() < edit.added.size())
        faces.push_back(Index(mesh.faces.size() + faces.size() - edit.removed.size()));
    if (!apply(edit))
        return false;
    for (const glm::uvec3& corners : touched)
        hasChanged[corners.x] = hasChanged[corners.y] = hasChanged[corners.z] = 1;
    if (edit.vertex == Edit::newVertex)
        hasChanged.push_back(1);
    for (const Index face : faces)
        search.markChanged(face);
    if (!samples)
        return true;
    errors.resize(mesh.faces.size());
    for (std::size_t index = 0; index < edit.added.size(); ++index) {
        samples->clear(faces[index]);
        errors[faces[index]] = planned.assignment.errors[index];
    }
    for (std::size_t index = planned.assignment.samples.size(); index-- > 0;)
        samples->put(planned.assignment.samples[index], faces[planned.assignment.faces[index]]);
    return true;
}

std::vector<EditedSurface::Site> EditedSurface::editRound(std::span<const Site> sites, std::size_t most,
                                                          std::uint64_t floor, const Planner& plan,
                                                          const JobControl& job)
{
    const std::vector<Site> chosen = chooseApart(sites, most);
    if (m_hasSolids)
        search.update(job);
    std::vector<Planned> planned(chosen.size());
    parallelFor(chosen.size(), samples ? 4 : 256, job, [&](std::size_t begin, std::size_t end) {
        std::optional<PatchError> error;
        if (samples)
            error.emplace(*samples, negligible);
        for (std::size_t index = begin; index < end; ++index) {
            auto& [edit, assignment, isWanted, crosses] = planned[index];
            isWanted = plan(chosen[index], edit, error ? &*error : nullptr);
            crosses = isWanted && crossesOldFaces(edit);
            if (error && isWanted && !crosses && !edit.added.empty())
                assignment = error->assignment(edit);
        }
    });
    if (m_hasSolids)
        findCrossingsBetween(planned, job);
    std::vector<Site> refused;
    for (std::size_t index = 0; index < planned.size() && count > floor; ++index) {
        if (planned[index].isWanted && (planned[index].crosses || !carryOut(planned[index])))
            refused.push_back(chosen[index]);
    }
    return refused;
}

} // namespace tessera::inline simplifying
