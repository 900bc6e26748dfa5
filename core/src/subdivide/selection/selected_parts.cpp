#include "subdivide/selection/selected_parts.h"

#include "base/parallel.h"
#include "mesh/faces.h"
#include "mesh/vertices.h"
#include "subdivide/selection/selected_surface.h"

#include <tessera/inspect.h>

#include <map>
#include <set>

namespace tessera::inline subdivision {
namespace {

using Place = std::pair<std::size_t, std::size_t>;

/// For each chosen primitive, a flag for each triangle. One that is covered by half counts.
std::map<Place, std::vector<bool>> findSelected(const Model& model, const SubdivideOptions& options,
                                                const JobControl& job)
{
    const SubdivideOptions flat = flatOptions(options);
    const SelectedSurface selected(model, flat, job);
    constexpr double hardRim = 1e-6;
    const FaceMask mask(selected.regions, chooseFaces(selected.regions, options.selection, job), {hardRim, 0, false},
                        job);
    const std::vector<FaceSample> samples =
        selected.regions.samplesOn(mask.activeFaces(), std::sqrt(selected.regions.area() / 1e5));
    std::vector<double> covered(selected.faces.size());
    for (const FaceSample& sample : samples)
        covered[sample.face] += sample.area * mask.at(sample.face, sample.weights).share();
    std::map<Place, std::vector<bool>> flags;
    for (std::size_t face = 0; face < covered.size(); ++face) {
        const auto [shape, primitive] = selected.faces.groupOf(face).members[selected.faces[face].inGroup.member];
        flags[{shape, primitive}].push_back(covered[face] > selected.surface[face].area / 2);
    }
    return flags;
}

/// A polygon goes whole to where its first triangle does.
std::array<Mesh, 2> divided(const Mesh& mesh, const std::vector<bool>& isSelected)
{
    const bool keepsPolygons = hasPolygons(mesh);
    std::array<Mesh, 2> marks;
    for (std::size_t triangle = 0, polygon = 0; triangle < mesh.triangles.size(); ++polygon) {
        Mesh& half = marks[isSelected[triangle] ? 0 : 1];
        const std::uint32_t corners = keepsPolygons ? mesh.polygonSizes[polygon] : 3;
        if (keepsPolygons)
            half.polygonSizes.push_back(corners);
        for (const std::size_t end = triangle + corners - 2; triangle < end; ++triangle) {
            half.triangles.push_back(mesh.triangles[triangle]);
            if (hasCreases(mesh))
                half.sharpness.push_back(mesh.sharpness[triangle]);
        }
    }
    std::array halves = {withTriangles(mesh, marks[0].triangles), withTriangles(mesh, marks[1].triangles)};
    for (std::size_t k = 0; k < 2; ++k) {
        halves[k].polygonSizes = std::move(marks[k].polygonSizes);
        halves[k].sharpness = std::move(marks[k].sharpness);
    }
    return halves;
}

bool haveSameArrays(const std::vector<Attribute>& a, const std::vector<Attribute>& b)
{
    const auto kindOf = [](const Attribute& array) { return std::pair(array.name, array.components); };
    return std::ranges::equal(a, b, {}, kindOf, kindOf);
}

void appendArrays(std::vector<Attribute>& to, const std::vector<Attribute>& from)
{
    for (std::size_t array = 0; array < to.size(); ++array)
        std::ranges::copy(from[array].values, std::back_inserter(to[array].values));
}

/// Nothing if they have different attributes.
std::optional<Mesh> joined(const Mesh& first, const Mesh& second, const JobControl& job)
{
    const auto haveSameDeltas = [](const MorphTarget& a, const MorphTarget& b) {
        return haveSameArrays(a.deltas, b.deltas);
    };
    if (!haveSameArrays(first.attributes, second.attributes) ||
        !std::ranges::equal(first.morphTargets, second.morphTargets, haveSameDeltas))
        return std::nullopt;
    Mesh both = first;
    both.influencesPerVertex = std::max(first.influencesPerVertex, second.influencesPerVertex);
    both.influences.clear();
    both.polygonSizes.clear();
    both.sharpness.clear();
    for (const Mesh* half : {&first, &second}) {
        for (std::size_t vertex = 0; both.influencesPerVertex > 0 && vertex < half->positions.size(); ++vertex) {
            const std::size_t end = both.influences.size() + both.influencesPerVertex;
            std::ranges::copy(influencesOf(*half, vertex), std::back_inserter(both.influences));
            both.influences.resize(end, {0, 0});
        }
        if (hasPolygons(*half))
            std::ranges::copy(half->polygonSizes, std::back_inserter(both.polygonSizes));
        else if (hasPolygons(first) || hasPolygons(second))
            both.polygonSizes.resize(both.polygonSizes.size() + half->triangles.size(), 3);
        if (hasCreases(*half))
            std::ranges::copy(half->sharpness, std::back_inserter(both.sharpness));
        else if (hasCreases(first) || hasCreases(second))
            both.sharpness.resize(both.sharpness.size() + half->triangles.size(), glm::vec3(0));
    }
    for (const glm::uvec3& triangle : second.triangles)
        both.triangles.push_back(triangle + std::uint32_t(first.positions.size()));
    std::ranges::copy(second.positions, std::back_inserter(both.positions));
    appendArrays(both.attributes, second.attributes);
    for (std::size_t target = 0; target < both.morphTargets.size(); ++target)
        appendArrays(both.morphTargets[target].deltas, second.morphTargets[target].deltas);
    Mesh merged = mergeEqualVertices(both, job);
    merged.polygonSizes = std::move(both.polygonSizes);
    merged.sharpness = std::move(both.sharpness);
    return merged;
}

} // namespace

bool SelectedParts::areNeeded(const SubdivideOptions& options)
{
    return options.selection != Selection() && (!options.displacement || options.scheme != Scheme::Linear);
}

SelectedParts::SelectedParts(const Model& input, const SubdivideOptions& options, const JobControl& job)
    : model(input), m_takenFrom(input.shapes.size())
{
    std::set<Place> selected;
    for (const auto& [place, isSelected] : findSelected(input, options, job)) {
        std::vector<Primitive>& primitives = model.shapes[place.first].primitives;
        auto [inside, outside] = divided(primitives[place.second].mesh, isSelected);
        if (!inside.triangles.empty())
            selected.insert(place);
        if (inside.triangles.empty() || outside.triangles.empty())
            continue;
        primitives[place.second].mesh = std::move(inside);
        primitives.emplace_back(Primitive(primitives[place.second])).mesh = std::move(outside);
        m_takenFrom[place.first].push_back(place.second);
    }
    if (selected.empty())
        throw OptionError("The selection holds no face. Pick or paint some, or clear it.");
    std::size_t number = 0;
    for (const Part& part : listParts(model)) {
        ++number;
        if (!selected.contains({part.shape, part.primitive}))
            except.push_back(std::string("#").append(std::to_string(number)));
    }
}

void SelectedParts::rejoin(Model& result, ErrorReport* errors, const JobControl& job) const
{
    std::size_t first = 0;
    for (std::size_t shape = 0; shape < m_takenFrom.size(); ++shape) {
        std::vector<Primitive>& primitives = result.shapes[shape].primitives;
        const std::size_t own = model.shapes[shape].primitives.size() - m_takenFrom[shape].size();
        for (std::size_t added =
                 std::min(m_takenFrom[shape].size(), primitives.size() - std::min(own, primitives.size()));
             added-- > 0;) {
            Primitive& whole = primitives[m_takenFrom[shape][added]];
            const Primitive& rest = primitives[own + added];
            // A bake gives the selected faces a material of their own.
            std::optional<Mesh> both =
                whole.material == rest.material ? joined(whole.mesh, rest.mesh, job) : std::nullopt;
            if (!both)
                continue;
            whole.mesh = std::move(*both);
            primitives.erase(primitives.begin() + std::ptrdiff_t(own + added));
            if (errors) {
                errors->ofTriangles[first + m_takenFrom[shape][added]].resize(whole.mesh.triangles.size(), 0);
                errors->ofTriangles.erase(errors->ofTriangles.begin() + std::ptrdiff_t(first + own + added));
            }
        }
        first += primitives.size();
    }
}

} // namespace tessera::inline subdivision
