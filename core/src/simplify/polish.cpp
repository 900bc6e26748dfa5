#include "simplify/polish.h"

#include "base/parallel.h"
#include "simplify/edits.h"

#include <algorithm>

namespace tessera::inline simplifying {
namespace {

using Site = EditedSurface::Site;

/// An edit must lower the score by more than rounding could.
constexpr float leastGain = 0.98F;

std::vector<Index> worstFaces(const EditedSurface& surface, double share)
{
    constexpr float rounding = 1e-6F;
    std::vector<Index> faces;
    for (Index face = 0; face < surface.mesh.faces.size(); ++face) {
        if (surface.mesh.faces[face].member != noIndex && surface.errors[face] > rounding)
            faces.push_back(face);
    }
    const auto count = std::ptrdiff_t(std::ceil(share * double(std::min(faces.size(), mostPolished))));
    std::ranges::partial_sort(faces, faces.begin() + count, std::greater(),
                              [&](Index face) { return std::pair(surface.errors[face], face); });
    faces.resize(std::size_t(count));
    return faces;
}

/// Sites that touch take several rounds. Each is tried once.
void editAll(EditedSurface& surface, std::vector<Site> sites, const EditedSurface::Planner& plan, const JobControl& job)
{
    constexpr int mostRounds = 6;
    const auto keyOf = [](const Site& site) { return std::uint64_t{site.x} << 32 | site.y; };
    for (int round = 0; round < mostRounds && !sites.empty(); ++round) {
        // No two sites of a round share a vertex.
        Buffer<std::uint64_t> tried(surface.mesh.vertices.size(), UINT64_MAX);
        const auto planAndNote = [&](const Site& site, Edit& edit, PatchError* error) {
            tried[site.x] = keyOf(site);
            return plan(site, edit, error);
        };
        surface.editRound(sites, SIZE_MAX, 0, planAndNote, job);
        std::erase_if(sites, [&](const Site& site) { return tried[site.x] == keyOf(site); });
    }
}

/// Tries the weights and morph offsets of the input's vertices that are nearest to the edit's.
void fitSource(const EditedSurface& surface, Edit& edit, PatchError& error)
{
    constexpr std::size_t mostTried = 5;
    std::vector<Index> samples;
    for (const Index face : edit.removed)
        surface.samples->gather(face, samples);
    std::vector<std::pair<float, Index>> near;
    for (const Index sample : samples) {
        const Index vertex = surface.samples->vertexOf(sample).source;
        // One of another part may have another skin.
        if (surface.input.origins[vertex].member == surface.input.origins[edit.placed.source].member &&
            !surface.input.isLocked[vertex])
            near.emplace_back(glm::distance(surface.input.mesh.vertices[vertex].position, edit.placed.position),
                              vertex);
    }
    std::ranges::sort(near);
    PatchError::Score best = error.measure(edit);
    std::vector<Index> kinds = {surface.poses.kindOf(edit.placed.source)};
    for (const auto& [distance, vertex] : near) {
        if (kinds.size() > mostTried || std::ranges::count(kinds, surface.poses.kindOf(vertex)) > 0)
            continue;
        kinds.push_back(surface.poses.kindOf(vertex));
        const Index before = std::exchange(edit.placed.source, vertex);
        if (const PatchError::Score score = error.measure(edit, best.largest);
            score.largest <= best.largest && score.sum < leastGain * best.sum)
            best = score;
        else
            edit.placed.source = before;
    }
}

} // namespace

void moveVertices(EditedSurface& surface, double share, const JobControl& job)
{
    std::vector<Site> sites;
    std::vector<bool> isListed(surface.mesh.vertices.size());
    for (const Index face : worstFaces(surface, share)) {
        for (int k = 0; k < 3; ++k) {
            if (const Index vertex = surface.mesh.faces[face].vertices[k];
                !isListed[vertex] && !surface.isLocked(vertex)) {
                isListed[vertex] = true;
                sites.emplace_back(vertex);
            }
        }
    }
    const float limit = errorAtShare(surface, 0.02);
    const auto planSite = [&](const Site& site, Edit& edit, PatchError* error) {
        if (!planMove(surface.mesh, site.x, edit) || surface.isOnAPlane(edit))
            return false;
        error->prepare(edit);
        // A sample may be nearer to a face outside in some pose, and so seem further now than it is.
        float known = limit;
        for (const Index face : edit.removed)
            known = std::max(known, surface.errors[face]);
        const float largest = std::min(error->verify(edit), known);
        const float sum = error->measure(edit).sum;
        if (error->bends())
            fitSource(surface, edit, *error);
        const PatchError::Score after = error->improve(edit, 4);
        return after.sum < leastGain * sum && after.largest <= largest && error->verify(edit) <= largest;
    };
    editAll(surface, std::move(sites), planSite, job);
}

void flipEdges(EditedSurface& surface, double share, const JobControl& job)
{
    std::vector<Site> sites;
    for (const Index face : worstFaces(surface, share)) {
        const glm::uvec3 corners = surface.mesh.faces[face].vertices;
        for (int k = 0; k < 3; ++k)
            sites.emplace_back(std::min(corners[k], corners[(k + 1) % 3]), std::max(corners[k], corners[(k + 1) % 3]));
    }
    const auto planSite = [&](const Site& site, Edit& edit, PatchError* error) {
        if (!planFlip(surface.mesh, site.x, site.y, edit) || !keepsFacesSound(surface.mesh, edit))
            return false;
        error->prepare(edit);
        const float before = std::max(surface.errors[edit.removed[0]], surface.errors[edit.removed[1]]);
        return error->measure(edit, before).largest < leastGain * before && error->verify(edit) < leastGain * before;
    };
    editAll(surface, std::move(sites), planSite, job);
}

float errorAtShare(const EditedSurface& surface, double share)
{
    const std::vector<Index> faces = worstFaces(surface, share);
    return faces.empty() ? 0 : surface.errors[faces.back()];
}

void splitEdges(EditedSurface& surface, std::uint64_t budget, const JobControl& job)
{
    std::vector<Site> sites;
    for (const Index face : worstFaces(surface, 1)) {
        const EditFace& worst = surface.mesh.faces[face];
        const glm::mat3 corners = surface.mesh.cornersOf(worst);
        const auto lengthOf = [&](int k) { return glm::distance(corners[k], corners[(k + 1) % 3]); };
        const int longest = std::ranges::max(std::array{0, 1, 2}, {}, lengthOf);
        sites.emplace_back(worst.vertices[longest], worst.vertices[(longest + 1) % 3]);
    }
    const auto planSite = [&](const Site& site, Edit& edit, PatchError* error) {
        // The new vertex takes after the start, and so that must not be locked.
        const Site ends = surface.wayOf(site);
        if (surface.isLocked(ends.x) || !planSplit(surface.mesh, ends.x, ends.y, edit))
            return false;
        float before = 0;
        for (const Index face : edit.removed)
            before = std::max(before, surface.errors[face]);
        error->prepare(edit);
        error->verify(edit);
        if (error->bends())
            fitSource(surface, edit, *error);
        return error->improve(edit, 6).largest <= before && error->verify(edit) <= before;
    };
    constexpr int mostRounds = 40;
    for (int round = 0; round < mostRounds && !sites.empty() && surface.count + 2 <= budget; ++round) {
        const std::size_t most = (budget - surface.count) / 2;
        surface.editRound(sites, most, 0, planSite, job);
        sites.erase(sites.begin(), sites.begin() + std::ptrdiff_t(std::min(most, sites.size())));
    }
}

} // namespace tessera::inline simplifying
