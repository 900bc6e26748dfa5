// The azimuthal equidistant projection. Its "chart" is the plane in which a point at angle θ from the decal's centre
// lies at distance θ from the origin. The antipode becomes the whole circle of radius π, so a straight edge near it
// cuts across the chart, and through the picture. Triangles where that happens get a chart of their own.

#include "base/attribute_view.h"
#include "sphere/corner_edits.h"
#include "sphere/mapping.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace tessera {
namespace {

using std::numbers::pi;

/// Directions in the decal's frame, where the centre is +Z.
using Directions = std::array<glm::dvec3, 3>;
using ChartTriangle = std::array<glm::dvec2, 3>;

double perpDot(const glm::dvec2& a, const glm::dvec2& b)
{
    return a.x * b.y - a.y * b.x;
}

double angleFromCentre(const glm::dvec3& direction)
{
    return std::atan2(glm::length(glm::dvec2(direction)), direction.z);
}

glm::dvec2 bearing(const glm::dvec2& offset)
{
    const double length = glm::length(offset);
    return length > 0 ? offset / length : glm::dvec2(1, 0);
}

/// The smallest angle between the centre and any point of a spherical triangle's outline.
double nearestAngle(const Directions& corners)
{
    double highest = -1;
    for (std::size_t k = 0; k < 3; ++k) {
        const glm::dvec3& from = corners[k];
        const glm::dvec3& to = corners[(k + 1) % 3];
        const glm::dvec3 axis = glm::normalize(glm::cross(from, to));
        const bool peaksBetween = glm::cross(axis, from).z > 0 && glm::cross(axis, to).z < 0;
        highest = std::max(highest, peaksBetween ? glm::length(glm::dvec2(axis)) : from.z);
    }
    return std::acos(std::min(highest, 1.0));
}

double nearestDistance(const ChartTriangle& corners)
{
    double nearest = pi;
    for (std::size_t k = 0; k < 3; ++k) {
        const glm::dvec2 edge = corners[(k + 1) % 3] - corners[k];
        const double along = std::clamp(-glm::dot(corners[k], edge) / glm::dot(edge, edge), 0.0, 1.0);
        nearest = std::min(nearest, glm::length(corners[k] + edge * along));
    }
    return nearest;
}

bool needsOwnChart(const Directions& directions, const ChartTriangle& chart, double pictureRadius)
{
    if (directions[0].z > 0 && directions[1].z > 0 && directions[2].z > 0)
        return false;
    if (!(perpDot(chart[1] - chart[0], chart[2] - chart[0]) > 0))
        return true;
    bool holdsAntipode = true;
    bool holdsCentre = true;
    for (std::size_t k = 0; k < 3; ++k) {
        const double turn = perpDot(directions[k], directions[(k + 1) % 3]);
        holdsAntipode = holdsAntipode && turn <= 1e-15;
        holdsCentre = holdsCentre && turn >= 0;
    }
    return holdsAntipode ||
           (!holdsCentre && nearestDistance(chart) < pictureRadius && nearestAngle(directions) > pictureRadius);
}

/// Flattens the triangle around the antipode and lays it on the chart's rim, on the side where it belongs. It keeps
/// its winding, and no part of it comes nearer to the picture than its nearest corner truly is.
ChartTriangle ownChart(const Directions& directions)
{
    ChartTriangle fromAntipode;
    double reach = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        fromAntipode[k] = bearing(directions[k]) * (pi - angleFromCentre(directions[k]));
        reach = std::max(reach, glm::length(fromAntipode[k]));
    }
    const glm::dvec2 outward = bearing(fromAntipode[0] + fromAntipode[1] + fromAntipode[2]);
    const glm::dvec2 sideways(-outward.y, outward.x);
    const double widening = std::max(1.0, (pi - reach) / reach);
    ChartTriangle chart;
    for (std::size_t k = 0; k < 3; ++k) {
        chart[k] = outward * (pi - glm::dot(fromAntipode[k], outward)) +
                   sideways * (widening * glm::dot(fromAntipode[k], sideways));
    }
    return chart;
}

/// The direction on the sphere in which the chart's x grows, in the decal's frame.
glm::dvec3 tangentAt(const glm::dvec3& direction)
{
    const double angle = angleFromCentre(direction);
    const glm::dvec2 out = bearing(direction);
    const double shrink = angle > 0 ? std::max(std::sin(angle) / angle, 1e-9) : 1;
    const glm::dvec3 radial(out * std::cos(angle), -std::sin(angle));
    return glm::normalize(radial * out.x - glm::dvec3(-out.y, out.x, 0) * (out.y * shrink));
}

} // namespace

glm::dmat3 decalFrame(const Decal& decal)
{
    const double latitude = glm::radians(decal.latitude);
    const double longitude = glm::radians(decal.longitude);
    const glm::dvec3 east(std::cos(longitude), 0, -std::sin(longitude));
    const glm::dvec3 centre(std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                            std::cos(latitude) * std::cos(longitude));
    return {east, glm::cross(centre, east), centre};
}

glm::dvec2 decalSpan(const Decal& decal)
{
    return glm::dvec2(decal.aspect, 1) * (glm::radians(decal.angle) / std::max(decal.aspect, 1.0));
}

void spheres::mapDecal(Mesh& mesh, const SphereOptions& options, const JobControl& job)
{
    const glm::dmat3 frame = decalFrame(options.decal);
    const glm::dvec2 span = decalSpan(options.decal) * glm::dvec2(1, -1);
    const auto uvs = addAttribute<glm::vec2>(mesh, attribute::texCoord, spareVertices(options));
    auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
    const auto direction = [&](std::size_t vertex) { return glm::dvec3(normals[vertex]) * frame; };
    const auto toUv = [&](const glm::dvec2& point) { return glm::vec2(point / span + 0.5); };

    parallelForEach(uvs.size(), subJob(job, 0, 0.4), [&](std::size_t vertex) {
        const glm::dvec3 local = direction(vertex);
        uvs[vertex] = toUv(bearing(local) * angleFromCentre(local));
    });

    const double pictureRadius = glm::length(span) / 2;
    const auto inspect = [&](std::size_t index, std::vector<CornerEdit>& edits) {
        Directions directions;
        ChartTriangle chart;
        for (int k = 0; k < 3; ++k) {
            directions[k] = direction(mesh.triangles[index][k]);
            chart[k] = (glm::dvec2(uvs[mesh.triangles[index][k]]) - 0.5) * span;
        }
        if (!needsOwnChart(directions, chart, pictureRadius))
            return;
        chart = ownChart(directions);
        for (int k = 0; k < 3; ++k)
            edits.push_back({index, k, toUv(chart[k])});
    };
    applyCornerEdits(mesh, findCornerEdits(mesh, subJob(job, 0.4, 0.8), inspect));

    if (!options.tangents)
        return;
    const auto tangents = addAttribute<glm::vec4>(mesh, attribute::tangent);
    normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
    parallelForEach(tangents.size(), subJob(job, 0.8, 1), [&](std::size_t vertex) {
        tangents[vertex] = {frame * tangentAt(direction(vertex)), 1};
    });
}

} // namespace tessera
