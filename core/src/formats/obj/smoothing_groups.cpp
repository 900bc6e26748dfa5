#include "base/text.h"
#include "formats/obj/parts.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <map>
#include <unordered_set>

namespace tessera::obj {
namespace {

glm::vec3 faceNormal(std::span<const Corner> face, std::span<const glm::vec3> positions)
{
    glm::dvec3 area(0);
    for (std::size_t k = 2; k < face.size(); ++k)
        area += areaNormal(positions, {face[0].x, face[k - 1].x, face[k].x});
    return area == glm::dvec3(0) ? area : glm::normalize(area);
}

float angleAt(std::span<const Corner> face, std::size_t k, std::span<const glm::vec3> positions)
{
    const glm::dvec3 corner = positions[face[k].x];
    const glm::dvec3 along = glm::dvec3(positions[face[(k + 1) % face.size()].x]) - corner;
    const glm::dvec3 back = glm::dvec3(positions[face[(k + face.size() - 1) % face.size()].x]) - corner;
    return float(angleBetween(along, back));
}

std::uint64_t hashInAnyOrder(std::span<const Corner> face, std::span<const glm::vec3> positions)
{
    std::uint64_t sum = 0;
    for (const Corner& corner : face)
        sum += mixHash(hashOf(positions[corner.x]), 1);
    return sum;
}

void shadeFlat(Part& part, std::span<const glm::vec3> positions, Buffer<glm::vec3>& normals)
{
    forEachFace(part, [&](std::span<Corner> face) {
        for (Corner& corner : face)
            corner.z = std::uint32_t(normals.size());
        normals.push_back(unitOr(faceNormal(face, positions), {0, 1, 0}));
    });
}

/// Each place gets the mean of its faces' normals, weighted by their angles there.
void shadeSmooth(std::span<Part* const> group, std::span<const glm::vec3> positions, Buffer<glm::vec3>& normals)
{
    std::vector<Corner*> corners;
    Buffer<glm::vec3> shares;
    // The second face with the same corners is the back of a two-sided one, and is smoothed apart from the front.
    std::vector<bool> isBack;
    std::unordered_set<std::uint64_t> seen;
    for (Part* part : group) {
        forEachFace(*part, [&](std::span<Corner> face) {
            const glm::vec3 normal = faceNormal(face, positions);
            isBack.insert(isBack.end(), face.size(), !seen.insert(hashInAnyOrder(face, positions)).second);
            for (std::size_t k = 0; k < face.size(); ++k) {
                corners.push_back(&face[k]);
                shares.push_back(normal * angleAt(face, k, positions));
            }
        });
    }
    const Groups places = groupEqual(
        corners.size(), [&](std::size_t k) { return hashOf(positions[corners[k]->x]); },
        [&](std::size_t a, std::size_t b) {
            return isBack[a] == isBack[b] && positions[corners[a]->x] == positions[corners[b]->x];
        });
    Buffer<glm::vec3> sums(places.first.size(), glm::vec3(0));
    for (std::size_t k = 0; k < corners.size(); ++k)
        sums[places.groupOf[k]] += shares[k];

    const auto first = std::uint32_t(normals.size());
    for (const glm::vec3& sum : sums)
        normals.push_back(unitOr(sum, {0, 1, 0}));
    for (std::size_t k = 0; k < corners.size(); ++k) {
        corners[k]->z = first + places.groupOf[k];
        // Where the surface folds right back, the faces cancel, and then each keeps its own.
        if (glm::length(sums[places.groupOf[k]]) < 1e-3F * glm::length(shares[k])) {
            corners[k]->z = std::uint32_t(normals.size());
            normals.push_back(glm::normalize(shares[k]));
        }
    }
}

} // namespace

void applySmoothingGroups(std::span<Part> parts, std::span<const glm::vec3> positions, Buffer<glm::vec3>& normals)
{
    std::map<std::pair<std::size_t, std::string>, std::vector<Part*>> groups;
    for (Part& part : parts) {
        if (part.key.hasNormals || part.key.smoothing.empty())
            continue;
        part.key.hasNormals = true;
        if (const std::string line = lowerCase(part.key.smoothing); line == "s off\n" || line == "s 0\n")
            shadeFlat(part, positions, normals);
        else
            groups[{part.key.object, line}].push_back(&part);
    }
    for (const auto& [key, group] : groups)
        shadeSmooth(group, positions, normals);
}

} // namespace tessera::obj
