#include "simplify/collapser.h"

#include "base/parallel.h"

#include <algorithm>

namespace tessera::inline simplifying {
namespace {

using Site = EditedSurface::Site;

std::uint64_t bitOf(Index vertex)
{
    return std::uint64_t{1} << (vertex * 0x9e3779b9U >> 26);
}

} // namespace

/// How far the piece is from another face that stays near it in every pose.
float Collapser::costOfVanishing(const Edit& edit) const
{
    const EditableMesh& mesh = m_surface.mesh;
    std::vector<Index> samples;
    std::vector<glm::vec3> points;
    for (const Index face : edit.removed) {
        for (int k = 0; k < 3; ++k) {
            if (m_surface.isLocked(mesh.faces[face].vertices[k]))
                return HUGE_VALF;
            points.push_back(mesh.cornersOf(mesh.faces[face])[k]);
        }
        if (m_surface.samples)
            m_surface.samples->gather(face, samples);
    }
    for (const Index sample : samples)
        points.push_back(m_surface.samples->positionOf(sample, 0));
    const glm::vec3 middle = mesh.cornersOf(mesh.faces[edit.removed[0]]) * glm::vec3(1.0F / 3);
    float radius = 1e-6F;
    for (const glm::vec3& point : points)
        radius = std::max(radius, glm::distance(point, middle));
    double nearest = HUGE_VAL;
    const auto furthestFrom = [&](const EditFace& other) {
        const FittingPoses& poses = m_surface.poses;
        double furthest = 0;
        for (std::size_t pose = 0; pose < poses.size() && furthest < nearest; ++pose) {
            const glm::vec3 posed = poses.cornersOf(mesh, mesh.faces[edit.removed[0]], pose) * glm::vec3(1.0F / 3);
            furthest = std::max(furthest, closestOnTriangle(posed, poses.cornersOf(mesh, other, pose)).distance);
        }
        return furthest;
    };
    constexpr int mostDoublings = 22;
    for (int doublings = 0; doublings < mostDoublings && nearest == HUGE_VAL; ++doublings) {
        const float reach = std::ldexp(radius, doublings);
        m_surface.search.forEachInBox(middle - reach, middle + reach, [&](Index other, const glm::dmat3&) {
            if (std::ranges::count(edit.removed, other) == 0)
                nearest = std::min(nearest, furthestFrom(mesh.faces[other]));
            return true;
        });
    }
    return float(nearest) + radius;
}

float Collapser::plan(Index a, Index b, Edit& edit, PatchError* error, Effort effort, float enough) const
{
    const Index gone = m_surface.wayOf({a, b}).x;
    const Index kept = m_surface.wayOf({a, b}).y;
    const EditableMesh& mesh = m_surface.mesh;
    if (m_surface.isLocked(gone) ||
        !planCollapse(mesh, gone, kept, m_surface.isSolid(gone) ? Topology::Keep : m_topology, edit))
        return HUGE_VALF;
    if (edit.added.empty())
        return error || removesPiecesEarly ? costOfVanishing(edit) : HUGE_VALF;
    const auto [estimate, first] = m_surface.placeByQuadrics(gone, kept);
    if (error)
        error->prepare(edit);
    const bool triesAll = error && (effort == Effort::Final || error->bends());
    std::pair best(HUGE_VALF, first);
    const std::array places = {first, mesh.vertices[kept], mesh.vertices[gone]};
    for (std::size_t index = 0; index < (m_surface.isLocked(kept) ? 1 : 3) && (triesAll || best.first == HUGE_VALF);
         ++index) {
        edit.placed = places[index];
        if ((index > 0 && edit.placed.position == first.position) || !keepsFacesSound(mesh, edit))
            continue;
        const float cost =
            error ? error->measure(edit, std::min(enough, best.first)).largest
            : index == 0
                ? estimate
                : std::max(estimate,
                           (m_surface.quadrics[gone] + m_surface.quadrics[kept]).distanceOf(edit.placed.position));
        if (cost < best.first && (effort == Effort::Estimate || !m_surface.crossesOldFaces(edit)))
            best = {cost, edit.placed};
    }
    edit.placed = best.second;
    if (!error || effort == Effort::Estimate || best.first == HUGE_VALF)
        return best.first;
    return m_surface.isLocked(kept) || m_surface.isOnAPlane(edit) ? error->verify(edit) : improvePlace(edit, *error);
}

float Collapser::improvePlace(Edit& edit, PatchError& error) const
{
    constexpr int steps = 3;
    const auto improve = [&] {
        const EditVertex before = edit.placed;
        const float hoped = error.improve(edit, steps).largest;
        if (m_surface.crossesOldFaces(edit))
            edit.placed = before;
        return hoped;
    };
    const float hoped = improve();
    if (const float found = error.verify(edit); found <= 1.05F * hoped)
        return found;
    improve();
    return error.verify(edit);
}

void Collapser::forgetRefusals()
{
    for (Candidate& candidate : m_candidates) {
        if (candidate.refused != 0)
            candidate = {.cost = -1};
    }
}

void Collapser::findCandidate(Index vertex, Edit& edit, PatchError* error)
{
    constexpr int mostMeasured = 2;
    Candidate& candidate = m_candidates[vertex];
    candidate.cost = HUGE_VALF;
    thread_local std::vector<Index> faces;
    thread_local std::vector<std::pair<float, Index>> neighbours;
    faces.clear();
    neighbours.clear();
    if (m_surface.isLocked(vertex) || !m_surface.mesh.gatherFaces(vertex, faces, largestFan))
        return;
    for (const Index face : faces) {
        for (int k = 0; k < 3; ++k) {
            const Index other = m_surface.mesh.faces[face].vertices[k];
            if (other != vertex && (candidate.refused & bitOf(other)) == 0 &&
                std::ranges::count(neighbours, other, &std::pair<float, Index>::second) == 0)
                neighbours.emplace_back(m_surface.placeByQuadrics(vertex, other).first, other);
        }
    }
    std::ranges::sort(neighbours);
    // Whether the mesh allows it is found out when its turn comes.
    if (!error && !neighbours.empty())
        std::tie(candidate.cost, candidate.neighbour) = neighbours[0];
    // Quadrics know nothing of looks or poses.
    int left =
        m_surface.poses.size() > 1 || (error && !m_surface.samples->channels.empty()) ? 2 * mostMeasured : mostMeasured;
    for (auto next = neighbours.begin(); error && next != neighbours.end() && left > 0; ++next) {
        const float cost = plan(vertex, next->second, edit, error, Effort::Estimate, candidate.cost);
        left -= cost < HUGE_VALF ? 1 : 0;
        if (cost < candidate.cost) {
            candidate.cost = cost;
            candidate.neighbour = next->second;
        }
    }
}

void Collapser::updateCandidates(const JobControl& job)
{
    m_candidates.resize(m_surface.mesh.vertices.size());
    std::vector<Index> changed;
    for (Index vertex = 0; vertex < m_candidates.size(); ++vertex) {
        if (m_surface.hasChanged[vertex] != 0)
            m_candidates[vertex].refused = 0;
        if (std::exchange(m_surface.hasChanged[vertex], 0) != 0 || m_candidates[vertex].cost < 0)
            changed.push_back(vertex);
    }
    parallelFor(changed.size(), m_surface.samples ? 16 : 1024, job, [&](std::size_t begin, std::size_t end) {
        std::optional<PatchError> error;
        if (m_surface.samples)
            error.emplace(*m_surface.samples, m_surface.negligible);
        Edit edit;
        for (const Index vertex : std::span(changed).subspan(begin, end - begin))
            findCandidate(vertex, edit, error ? &*error : nullptr);
    });
}

void Collapser::allowTopologyToChange()
{
    m_topology = Topology::MayChange;
    std::ranges::fill(m_surface.hasChanged, 1);
}

void Collapser::collapseTo(std::uint64_t budget, float mostCost, const JobControl& whole)
{
    const JobControl job = withoutProgress(whole);
    const std::uint64_t start = m_surface.count;
    std::uint64_t whenForgotten = start;
    // A better place lowers a cost by about this much.
    const float gain = m_surface.samples ? 0.8F : 1;
    while (m_surface.count > budget) {
        checkpoint(whole, double(start - m_surface.count) / double(start - budget));
        if (m_surface.count < whenForgotten - whenForgotten / 8) {
            whenForgotten = m_surface.count;
            forgetRefusals();
        }
        updateCandidates(job);
        std::vector<std::pair<float, Index>> cheapest;
        std::size_t possible = 0;
        for (Index vertex = 0; vertex < m_candidates.size(); ++vertex) {
            possible += m_candidates[vertex].cost < HUGE_VALF ? 1 : 0;
            if (m_candidates[vertex].cost < HUGE_VALF && gain * m_candidates[vertex].cost <= mostCost)
                cheapest.emplace_back(m_candidates[vertex].cost, vertex);
        }
        if (cheapest.empty()) {
            // It tries again for as long as that gains a hundredth.
            if (mostCost < HUGE_VALF || whenForgotten - m_surface.count <= whenForgotten / 100)
                return;
            whenForgotten = m_surface.count;
            forgetRefusals();
            continue;
        }
        // The rounds shrink as the budget comes near, so that the last collapses are the very cheapest.
        const std::size_t most = 1 + (m_surface.count - budget) / 6;
        const std::size_t offered = std::min({cheapest.size(), 1 + possible / (m_surface.samples ? 6 : 3), 2 * most});
        std::ranges::nth_element(cheapest, cheapest.begin() + std::ptrdiff_t(offered - 1));
        cheapest.resize(offered);
        std::ranges::sort(cheapest);
        const float allowed = std::min(mostCost, 1.05F * cheapest.back().first + 1e-7F);
        // The error of a smooth surface is inversely proportional to its triangles.
        m_surface.negligible = 0.7F * std::min(mostCost, allowed * float(m_surface.count) / float(budget + 1));
        std::vector<Site> sites;
        sites.reserve(offered);
        for (const auto& [cost, vertex] : cheapest)
            sites.emplace_back(vertex, m_candidates[vertex].neighbour);
        const auto refuse = [&](const Site& site) {
            m_candidates[site.x].refused |= bitOf(site.y);
            m_candidates[site.x].cost = -1;
        };
        const auto planSite = [&](const Site& site, Edit& edit, PatchError* error) {
            const float cost = plan(site.x, site.y, edit, error, Effort::Final);
            if (cost == HUGE_VALF || cost > mostCost)
                refuse(site);
            else if (cost > allowed)
                m_candidates[site.x].cost = cost;
            return cost <= allowed && cost < HUGE_VALF;
        };
        std::ranges::for_each(m_surface.editRound(sites, most, budget, planSite, job), refuse);
    }
}

} // namespace tessera::inline simplifying
