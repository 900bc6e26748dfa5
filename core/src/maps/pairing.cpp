#include "maps/pairing.h"

#include "base/parallel.h"
#include "base/text.h"
#include "maps/merged_parts.h"

#include <set>

namespace tessera::inline maps {
namespace {

/// In lower case, and without an ending that tells its detail.
std::string stemOf(const Model& model, const Placement& placement)
{
    const bool hasNamedNode = placement.node >= 0 && !model.nodes[placement.node].name.empty();
    std::string name = lowerCase(hasNamedNode ? model.nodes[placement.node].name : model.shapes[placement.shape].name);
    for (const std::string_view ending : {"_low", "_high", "_lo", "_hi", "_lp", "_hp"}) {
        if (name.ends_with(ending))
            return name.erase(name.size() - ending.size());
    }
    return {};
}

/// Parts with the same belong together.
using Key = std::pair<std::string, std::optional<PartKind>>;

} // namespace

Pairing::Pairing(const Model& coarse, std::span<const PlacedPart> parts, const Model& fine, FineModel relation,
                 const glm::dmat4& frame, Textures& textures, const JobControl& job)
    : links(parts.size())
{
    const bool isSeparate = relation == FineModel::Separate;
    std::vector<PlacedPart> fineParts =
        isSeparate ? placeShown(fine, frame, job) : placeOnce(fine, findParts(fine), frame, job);
    std::set<std::string> stems;
    for (const PlacedPart& part : fineParts)
        stems.insert(stemOf(fine, part.placement));
    stems.erase("");
    const bool goesByNames = std::ranges::all_of(
        parts, [&](const PlacedPart& part) { return stems.contains(stemOf(coarse, part.placement)); });
    const auto keyOf = [&](const Model& model, const PlacedPart& part) {
        return isSeparate ? Key(goesByNames ? stemOf(model, part.placement) : "", std::nullopt)
                          : Key("", PartKind(model, part.place));
    };

    std::map<Key, std::pair<std::vector<std::size_t>, std::vector<PlacedPart>>> groups;
    for (std::size_t part = 0; part < parts.size(); ++part)
        groups[keyOf(coarse, parts[part])].first.push_back(part);
    for (PlacedPart& part : fineParts) {
        if (const auto group = groups.find(keyOf(fine, part)); group != groups.end())
            group->second.second.push_back(std::move(part));
    }
    for (auto& [key, group] : groups) {
        checkpoint(job, 0);
        const FineSurface& surface = m_surfaces.emplace_back(fine, std::move(group.second), textures, job);
        std::vector<const Mesh*> meshes;
        for (const std::size_t part : group.first)
            meshes.push_back(&parts[part].mesh);
        const Projection& projection = m_projections.emplace_back(meshes, surface, job);
        for (std::size_t index = 0; index < meshes.size(); ++index)
            links[group.first[index]] = {&projection, projection.coarse.firstTriangles[index]};
    }
}

} // namespace tessera::inline maps
