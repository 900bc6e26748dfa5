#include "maps/pairing.h"

#include "base/parallel.h"
#include "base/text.h"
#include "maps/merged_parts.h"

#include <set>

namespace tessera::inline maps {
namespace {

/// What comes before a word that tells its detail, in lower case: "lid" for "Lid_high.001". Empty without one.
std::string stemOf(const Model& model, const Placement& placement)
{
    const bool hasNamedNode = placement.node >= 0 && !model.nodes[placement.node].name.empty();
    std::string name =
        lowerCase(hasNamedNode ? model.nodes[placement.node].name : model.shapes[placement.shape].name) + '_';
    std::ranges::replace(name, '.', '_');
    for (const std::string_view word : {"_low_", "_high_", "_lo_", "_hi_", "_lp_", "_hp_"}) {
        if (const std::size_t found = name.rfind(word); found != std::string::npos)
            return name.erase(found);
    }
    return {};
}

/// In a fine model with the same primitives: those of the parts, and those that were merged into them.
std::vector<PartPlace> originalsOf(std::span<const PlacedPart> parts, const Model& coarse, const Model& fine)
{
    std::vector<PartPlace> places = findParts(fine);
    std::erase_if(places, [&](const PartPlace& place) {
        return !place.in(coarse).mesh.triangles.empty() &&
               !std::ranges::binary_search(parts, place, {}, &PlacedPart::place);
    });
    return places;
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
        isSeparate ? placeShown(fine, frame, job) : placeOnce(fine, originalsOf(parts, coarse, fine), frame, job);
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
        if (const auto group = groups.find(keyOf(fine, part)); group != groups.end()) {
            group->second.second.push_back(std::move(part));
        } else if (isSeparate && stemOf(fine, part.placement).empty()) {
            for (auto& [key, any] : groups)
                any.second.push_back(part);
        }
    }
    for (auto& [key, group] : groups) {
        checkpoint(job, 0);
        const FineSurface& surface = m_surfaces.emplace_back(fine, std::move(group.second), textures, job);
        std::vector<const Mesh*> meshes;
        for (const std::size_t part : group.first)
            meshes.push_back(&parts[part].mesh);
        // Smoothing may shrink a cage by any amount.
        const Projection& projection =
            m_projections.emplace_back(meshes, surface, relation == FineModel::Refinement ? 1 : 0.1F, job);
        for (std::size_t index = 0; index < meshes.size(); ++index)
            links[group.first[index]] = {&projection, projection.coarse.firstTriangles[index]};
    }
}

} // namespace tessera::inline maps
