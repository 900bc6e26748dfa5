// Points that move along their normals stay apart as long as none passes the medial axis. The distance to that is the
// radius of the largest empty ball that touches the point, which is found by shrinking one (Ma, Bae and Choi, "3D
// medial axis point approximation using nearest neighbors and the normal field", 2012).

#include "subdivide/relief/headroom.h"

#include "base/parallel.h"

namespace tessera::inline subdivision {
namespace {

/// Of the ball's radius: how far a relief may go towards a face at an angle, and towards one that is opposite. With
/// both sides of a wall engraved, two fifths of it are then left.
constexpr double towardsCorner = 0.8;
constexpr double towardsWall = 0.6;

/// How far the sample may move one way, up to `wanted`. `way` is 1 along the normal, and −1 against it.
double roomAt(const SmoothRegions& regions, const FaceSample& sample, double way, double wanted, bool mitres)
{
    constexpr int mostSteps = 8;
    // Between the facets of something round, the axis comes right down to the surface, and means nothing.
    constexpr double facetCosine = 0.74;
    constexpr double wallCosine = -0.5;
    const glm::dvec3 position = regions.positionOf(sample.face, sample.weights);
    const glm::dvec3 direction = regions.flatNormalOf(sample.face) * way;
    // The layers of a model that is no solid, such as clothes, may well pass through each other.
    const TriangleTree::Filter counts = [&](std::uint32_t other) {
        return (regions.isSolid() && way > 0) || regions.pieceOf(other) == regions.pieceOf(sample.face);
    };
    double room = wanted;
    double radius = wanted / towardsWall;
    for (int step = 0; step < mostSteps && radius > 1e-3 * wanted; ++step) {
        const glm::dvec3 centre = position + direction * radius;
        const TriangleTree::Nearest nearest = regions.tree().nearest(centre, sample.face, 0, counts, 0.99 * radius);
        if (!(nearest.distance < 0.99 * radius))
            break;
        const glm::dvec3 contact = regions.tree().cornersOf(nearest.triangle) * nearest.weights;
        const glm::dvec3 chord = contact - position;
        radius = glm::dot(chord, chord) / (2 * glm::dot(chord, direction));
        // Of the angle between the two points, from the middle of the ball that touches both.
        const double cosine = 1 - glm::dot(chord, direction) / radius;
        if (cosine > facetCosine)
            break;
        // Before the ball has shrunk, a face at a right angle may seem to be opposite.
        const bool isWall = cosine < wallCosine && glm::dot(regions.flatNormalOf(nearest.triangle),
                                                            regions.flatNormalOf(sample.face)) < wallCosine;
        const bool isPastAnEdge = nearest.triangle >= regions.surface.size() ||
                                  regions.regionOf(nearest.triangle) != regions.regionOf(sample.face);
        if (isWall || !mitres || !isPastAnEdge)
            room = std::min(room, radius * (isWall ? towardsWall : towardsCorner));
    }
    return room;
}

} // namespace

double lowerToFit(const SmoothRegions& regions, const ReliefExtent& extent, const FaceMask::Margins& margins,
                  const std::function<bool(const FaceSample&)>& isUsed, FaceMask& mask, const JobControl& job)
{
    const std::vector<FaceSample> samples = regions.samplesOn(mask.activeFaces(), margins.spacing);
    Buffer<glm::dvec2> wantedAndMost(samples.size(), glm::dvec2(0, 1));
    const auto measure = [&](std::size_t index) {
        const FaceSample& sample = samples[index];
        const double wanted = wantedAndMost[index].x =
            isUsed(sample) ? mask.at(sample.face, sample.weights).share() : 0;
        for (const auto& [way, length] : {std::pair(1.0, extent.above), std::pair(-1.0, extent.below)}) {
            if (length > 0 && wanted > 0)
                wantedAndMost[index].y = std::min(wantedAndMost[index].y,
                                                  roomAt(regions, sample, way, length, !margins.stopsAtEdges) / length);
        }
    };
    parallelForEach(samples.size(), job, measure, 256);
    std::vector<FaceMask::Dip> dips;
    double lowered = 0;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const double loss = wantedAndMost[index].x - wantedAndMost[index].y;
        if (loss > 0.02)
            dips.push_back({samples[index], wantedAndMost[index].y});
        lowered += loss > 0.1 ? samples[index].area : 0;
    }
    mask.addDips(dips, job);
    return lowered;
}

} // namespace tessera::inline subdivision
