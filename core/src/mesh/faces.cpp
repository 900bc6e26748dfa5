#include "mesh/faces.h"

#include "base/buffers.h"
#include "mesh/polygon.h"

#include <tessera/error.h>

#include <list>
#include <map>

namespace tessera {
namespace {

/// The usual case, without any search.
bool appendIfFan(std::span<const glm::uvec3> triangles, Buffer<std::uint32_t>& corners)
{
    for (std::size_t index = 1; index < triangles.size(); ++index) {
        if (triangles[index].x != triangles[0].x || triangles[index].y != triangles[index - 1].z)
            return false;
    }
    corners.push_back(triangles[0].x);
    corners.push_back(triangles[0].y);
    for (const glm::uvec3& triangle : triangles)
        corners.push_back(triangle.z);
    return true;
}

/// Starts with the last triangle, and puts each earlier one back on the outline as an ear.
bool appendOutline(std::span<const glm::uvec3> triangles, Buffer<std::uint32_t>& corners)
{
    const glm::uvec3 last = triangles.back();
    std::list<std::uint32_t> ring = {last.x, last.y, last.z};
    // Each half-edge of the outline, and the corner that it starts at.
    std::multimap<std::pair<std::uint32_t, std::uint32_t>, std::list<std::uint32_t>::iterator> halfEdges;
    int k = 0;
    for (auto corner = ring.begin(); corner != ring.end(); ++corner)
        halfEdges.emplace(std::pair(*corner, last[++k % 3]), corner);
    for (std::size_t index = triangles.size() - 1; index-- > 0;) {
        const glm::uvec3 ear = triangles[index];
        int tip = 0;
        while (tip < 3 && !halfEdges.contains({ear[(tip + 2) % 3], ear[(tip + 1) % 3]}))
            ++tip;
        if (tip == 3)
            return false;
        const auto base = halfEdges.extract({ear[(tip + 2) % 3], ear[(tip + 1) % 3]});
        halfEdges.emplace(std::pair(base.key().first, ear[tip]), base.mapped());
        halfEdges.emplace(std::pair(ear[tip], base.key().second), ring.insert(std::next(base.mapped()), ear[tip]));
    }
    std::vector<std::uint32_t> outline(ring.begin(), ring.end());
    std::rotate(outline.begin(), std::ranges::find(outline, triangles[0].x), outline.end());
    append(corners, outline);
    return true;
}

} // namespace

bool meshes::hasPolygons(const Mesh& mesh)
{
    std::uint64_t corners = 0;
    std::uint32_t fewest = UINT32_MAX;
    for (const std::uint32_t size : mesh.polygonSizes) {
        corners += size;
        fewest = std::min(fewest, size);
    }
    return corners > 0 && fewest >= 3 && corners - 2 * mesh.polygonSizes.size() == mesh.triangles.size();
}

bool meshes::hasCreases(const Mesh& mesh)
{
    return !mesh.sharpness.empty() && mesh.sharpness.size() == mesh.triangles.size();
}

Polygons meshes::outlinesOf(const Mesh& mesh)
{
    Polygons polygons;
    const bool isMarked = hasPolygons(mesh);
    const std::size_t faces = isMarked ? mesh.polygonSizes.size() : mesh.triangles.size();
    polygons.corners.reserve(mesh.triangles.size() + 2 * faces);
    polygons.starts.reserve(faces + 1);
    std::span<const glm::uvec3> rest = mesh.triangles;
    for (std::size_t face = 0; face < faces; ++face) {
        const std::span<const glm::uvec3> own = rest.first(isMarked ? mesh.polygonSizes[face] - 2 : 1);
        rest = rest.subspan(own.size());
        if (appendIfFan(own, polygons.corners) || appendOutline(own, polygons.corners)) {
            polygons.starts.push_back(std::uint32_t(polygons.corners.size()));
            continue;
        }
        for (const glm::uvec3& triangle : own) {
            appendIfFan({&triangle, 1}, polygons.corners);
            polygons.starts.push_back(std::uint32_t(polygons.corners.size()));
        }
    }
    return polygons;
}

Polygons polygonsOf(const Mesh& mesh)
{
    validate(mesh);
    return outlinesOf(mesh);
}

void meshes::addFace(Mesh& mesh, std::span<const std::uint32_t> corners, const JobControl& job)
{
    if (corners.size() > 3 && mesh.polygonSizes.empty())
        mesh.polygonSizes = Buffer<std::uint32_t>(mesh.triangles.size(), 3);
    if (corners.size() > 3 || !mesh.polygonSizes.empty())
        mesh.polygonSizes.push_back(std::uint32_t(corners.size()));
    triangulate(corners, mesh.positions, mesh.triangles, job);
}

void meshes::addFaces(Mesh& mesh, std::span<const std::uint32_t> corners, std::span<const std::uint32_t> sizes,
                      const JobControl& job)
{
    if (corners.size() == 3 * sizes.size() && mesh.polygonSizes.empty())
        return append(mesh.triangles, {reinterpret_cast<const glm::uvec3*>(corners.data()), sizes.size()});
    mesh.triangles.reserve(mesh.triangles.size() + corners.size() - 2 * sizes.size());
    for (const std::uint32_t size : sizes) {
        addFace(mesh, corners.first(size), job);
        corners = corners.subspan(size);
    }
}

void setPolygons(Mesh& mesh, const Polygons& polygons)
{
    const auto isTooShort = [](std::uint64_t start, std::uint64_t end) { return end < start + 3; };
    if (polygons.starts.empty() || polygons.starts[polygons.size()] > polygons.corners.size() ||
        std::ranges::adjacent_find(polygons.starts, isTooShort) != polygons.starts.end())
        throw OptionError("Every polygon must have three or more of the corners that are given.");
    if (!polygons.corners.empty() && std::ranges::max(polygons.corners) >= mesh.positions.size())
        throw OptionError("A polygon has an index that is out of range.");
    mesh.triangles = {};
    mesh.polygonSizes = {};
    mesh.sharpness = {};
    validate(mesh);
    for (std::size_t face = 0; face < polygons.size(); ++face)
        addFace(mesh, polygons[face], {});
}

void meshes::copyFaceMarks(const Mesh& from, Mesh& to)
{
    to.polygonSizes = from.polygonSizes;
    to.sharpness = from.sharpness;
}

void meshes::flipTriangle(Mesh& mesh, std::size_t triangle)
{
    std::swap(mesh.triangles[triangle].y, mesh.triangles[triangle].z);
    if (hasCreases(mesh))
        std::swap(mesh.sharpness[triangle].x, mesh.sharpness[triangle].z);
}

EdgeValues meshes::creasesOf(const Mesh& mesh)
{
    EdgeValues creases;
    for (std::size_t halfEdge = 0; hasCreases(mesh) && halfEdge < 3 * mesh.triangles.size(); ++halfEdge)
        creases.raise(endsOf(mesh.triangles, halfEdge), mesh.sharpness[halfEdge / 3][int(halfEdge % 3)]);
    return creases;
}

void meshes::addCreases(Mesh& mesh, const EdgeValues& creases, std::span<const std::uint32_t> placeOf)
{
    for (std::size_t halfEdge = 0; !creases.empty() && halfEdge < 3 * mesh.triangles.size(); ++halfEdge) {
        const float sharpness =
            creases.at(placeOf[startOf(mesh.triangles, halfEdge)], placeOf[endOf(mesh.triangles, halfEdge)]);
        if (sharpness == 0)
            continue;
        if (!hasCreases(mesh))
            mesh.sharpness = Buffer<glm::vec3>(mesh.triangles.size(), glm::vec3(0));
        float& own = mesh.sharpness[halfEdge / 3][int(halfEdge % 3)];
        own = std::max(sharpness, own);
    }
}

} // namespace tessera
