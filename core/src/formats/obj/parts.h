#pragma once

#include <tessera/mesh.h>

namespace tessera::obj {

/// Indices of a position, a texture coordinate and a normal.
using Corner = glm::uvec3;
inline constexpr std::uint32_t none = UINT32_MAX;

/// What the faces of one primitive have in common.
struct PartKey {
    std::size_t object = 0;
    int material = -1;
    /// These two are the lines that set them, or empty.
    std::string group;
    std::string smoothing;
    bool hasUvs = false;
    bool hasNormals = false;

    auto operator<=>(const PartKey&) const = default;
};

struct Part {
    PartKey key;
    Buffer<Corner> corners;
    Buffer<std::uint32_t> faceSizes;
};

template <class Visit>
void forEachFace(Part& part, const Visit& visit)
{
    std::span<Corner> rest = part.corners;
    for (const std::uint32_t size : part.faceSizes) {
        visit(rest.first(size));
        rest = rest.subspan(size);
    }
}

/// Gives normals to the faces that have a smoothing group and no normals. They are smooth where faces of one group
/// meet, and those of their own faces in group `off` or 0.
void applySmoothingGroups(std::span<Part> parts, std::span<const glm::vec3> positions, Buffer<glm::vec3>& normals);

} // namespace tessera::obj
