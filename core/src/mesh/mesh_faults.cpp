// The loops over vertices have no early exit, so that they compile to vector instructions.

#include "mesh/mesh_faults.h"

#include <tessera/error.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

namespace tessera {
namespace {

/// A morph target moves a tangent's direction, and not its handedness.
bool hasRightComponents(const Attribute& array, bool isMorph)
{
    if (array.name == attribute::position || array.name == attribute::normal)
        return array.components == 3;
    if (array.name == attribute::tangent)
        return array.components == (isMorph ? 3 : 4);
    return array.components > 0;
}

/// Divides, as a product could overflow.
bool hasForEach(std::size_t values, std::size_t width, std::size_t vertices)
{
    return width == 0 ? values == 0 : values % width == 0 && values / width == vertices;
}

std::optional<std::string> findArrayFault(std::span<const Attribute> arrays, std::size_t vertices, bool isMorph)
{
    for (const Attribute& array : arrays) {
        if (!hasRightComponents(array, isMorph))
            return array.name + " cannot have " + std::to_string(array.components) + " components";
        if (!hasForEach(array.values.size(), array.components, vertices))
            return array.name + " does not have the right number of values for its vertices";
    }
    return std::nullopt;
}

} // namespace

bool meshes::indicesAreBelow(std::span<const glm::uvec3> triangles, std::size_t vertices)
{
    const auto limit = std::uint32_t(std::min<std::size_t>(vertices, UINT32_MAX));
    unsigned others = 0;
    for (const std::uint32_t index :
         std::span(reinterpret_cast<const std::uint32_t*>(triangles.data()), 3 * triangles.size()))
        others |= index < limit ? 0U : 1U;
    return others == 0;
}

bool meshes::areFinite(std::span<const float> values)
{
    unsigned others = 0;
    for (const float value : values)
        others |= std::abs(value) <= FLT_MAX ? 0U : 1U;
    return others == 0;
}

std::size_t meshes::bonesNeeded(const Mesh& mesh)
{
    // Several at once, or each would wait for the one before.
    std::array<std::uint32_t, 4> highest{};
    const std::size_t count = mesh.influences.size();
    for (std::size_t first = 0; first < count; first += highest.size()) {
        for (std::size_t k = 0; k < highest.size(); ++k)
            highest[k] = std::max(highest[k], mesh.influences[std::min(first + k, count - 1)].bone);
    }
    return count == 0 ? 0 : std::size_t{std::ranges::max(highest)} + 1;
}

std::optional<std::string> meshes::findSizeFault(const Mesh& mesh)
{
    const std::size_t vertices = mesh.positions.size();
    if (const auto fault = findArrayFault(mesh.attributes, vertices, false))
        return "attributes: " + *fault;
    for (std::size_t target = 0; target < mesh.morphTargets.size(); ++target) {
        if (const auto fault = findArrayFault(mesh.morphTargets[target].deltas, vertices, true))
            return "morphTargets[" + std::to_string(target) + "]: " + *fault;
    }
    if (!hasForEach(mesh.influences.size(), mesh.influencesPerVertex, vertices))
        return "influences does not have influencesPerVertex entries for each vertex";
    return std::nullopt;
}

std::optional<std::string> meshes::findValueFault(const Mesh& mesh)
{
    if (!indicesAreBelow(mesh.triangles, mesh.positions.size()))
        return "triangles has an index that is out of range";
    if (!areFinite({reinterpret_cast<const float*>(mesh.positions.data()), 3 * mesh.positions.size()}))
        return "positions has a coordinate that is not finite";
    return std::nullopt;
}

std::optional<std::string> meshes::findConventionFault(const Mesh& mesh)
{
    for (const Attribute& array : mesh.attributes) {
        if (array.name.starts_with("TEXCOORD_") && array.components != 2)
            return "attributes: " + array.name + " must have 2 components";
        if (array.name.starts_with("COLOR_") && array.components != 3 && array.components != 4)
            return "attributes: " + array.name + " must have 3 or 4 components";
    }
    return std::nullopt;
}

void validate(const Mesh& mesh)
{
    for (const auto& fault : {findSizeFault(mesh), findValueFault(mesh)}) {
        if (fault)
            throw OptionError("The mesh is not valid: " + *fault + ".");
    }
}

} // namespace tessera
