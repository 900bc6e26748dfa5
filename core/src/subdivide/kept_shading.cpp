#include "subdivide/kept_shading.h"

#include "base/attribute_view.h"
#include "mesh/vertices.h"

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

constexpr std::array<std::array<std::string_view, 2>, 2> shadingNames = {
    {{attribute::normal, keptNormal}, {attribute::tangent, keptTangent}}};

void keepIn(std::vector<Attribute>& attributes)
{
    for (const auto& [own, kept] : shadingNames) {
        if (const auto found = std::ranges::find(attributes, own, &Attribute::name); found != attributes.end())
            attributes.push_back({std::string(kept), found->components, found->values});
    }
}

void restoreIn(std::vector<Attribute>& attributes)
{
    for (const auto& [own, kept] : shadingNames) {
        if (const auto found = std::ranges::find(attributes, kept, &Attribute::name); found != attributes.end()) {
            std::ranges::find(attributes, own, &Attribute::name)->values = std::move(found->values);
            attributes.erase(found);
        }
    }
}

} // namespace

void keepShading(Mesh& mesh)
{
    keepIn(mesh.attributes);
    for (MorphTarget& target : mesh.morphTargets)
        keepIn(target.deltas);
}

void restoreShading(Mesh& mesh)
{
    if (!keepsShading(mesh))
        return;
    restoreIn(mesh.attributes);
    for (MorphTarget& target : mesh.morphTargets)
        restoreIn(target.deltas);
    for (glm::vec3& normal : editAs<glm::vec3>(*mesh.find(attribute::normal)))
        normal = unitOr(normal, {0, 1, 0});
    if (Attribute* tangents = mesh.find(attribute::tangent)) {
        for (glm::vec4& tangent : editAs<glm::vec4>(*tangents))
            tangent = {unitOr(tangent, {1, 0, 0}), tangent.w < 0 ? -1 : 1};
    }
}

} // namespace tessera::inline subdivision
