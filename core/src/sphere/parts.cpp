#include <tessera/sphere_parts.h>

#include "base/parallel.h"
#include "sphere/network.h"

#include <algorithm>

namespace tessera {
namespace {

/// Of the radius. It is well above the rounding of a vertex.
constexpr double sameLength = 1e-6;

std::vector<StrutType> sortStruts(const Network& network)
{
    std::vector<double> lengths;
    for (std::uint32_t side = 0; side < network.twins.size(); ++side) {
        if (side < network.twins[side])
            lengths.push_back(glm::distance(network.startOf(side), network.endOf(side)));
    }
    std::ranges::sort(lengths);
    std::vector<StrutType> types;
    double shortestOfType = -1;
    for (const double length : lengths) {
        if (length > shortestOfType + sameLength) {
            shortestOfType = length;
            types.emplace_back();
        }
        StrutType& type = types.back();
        type.chordFactor += (length - type.chordFactor) / double(++type.count);
    }
    return types;
}

Cell cellOf(const Network& network, std::size_t face, double radius)
{
    const std::uint32_t first = network.faces.starts[face];
    Cell cell{.sides = int(network.faces[face].size())};
    glm::dvec3 twiceArea(0);
    for (std::uint32_t side = first; side < network.faces.starts[face + 1]; ++side) {
        twiceArea += glm::cross(network.startOf(side), network.endOf(side));
        if (network.twins[side] != Network::none)
            cell.neighbours.push_back(network.faceOf[network.twins[side]]);
    }
    const glm::dvec3 normal = glm::normalize(twiceArea);
    cell.centre = normal * glm::dot(normal, network.startOf(first)) * radius;
    cell.area = glm::length(twiceArea) / 2 * radius * radius;
    return cell;
}

DomeBase baseOf(const Network& dome)
{
    std::vector<double> heights;
    double sum = 0;
    for (std::uint32_t side = 0; side < dome.twins.size(); ++side) {
        if (dome.twins[side] == Network::none)
            sum += heights.emplace_back(dome.startOf(side).y);
    }
    const auto [lowest, highest] = std::ranges::minmax(heights);
    return {(1 - sum / double(heights.size())) / 2, highest - lowest > sameLength ? (highest - lowest) / 2 : 0};
}

} // namespace

SphereParts listSphereParts(const SphereOptions& options, const JobControl& job)
{
    const Network network = makeNetwork(options, subJob(job, 0, 0.6));
    SphereParts parts{.vertices = network.points.size(), .faces = network.faces.size(), .struts = sortStruts(network)};
    for (const StrutType& type : parts.struts)
        parts.edges += type.count;
    parts.cells.resize(options.dual ? parts.faces : 0);
    parallelForEach(parts.cells.size(), subJob(job, 0.9, 1),
                    [&](std::size_t face) { parts.cells[face] = cellOf(network, face, options.radius); });
    if (options.dome < 1)
        parts.base = baseOf(network);
    return parts;
}

} // namespace tessera
