#include "formats/engine_load.h"

#include "base/attribute_view.h"
#include "base/text.h"
#include "formats/edits.h"
#include "mesh/grouping.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "model/animation.h"
#include "model/counts.h"
#include "model/levels.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

namespace tessera::inline formats {
namespace {

/// Both compilers take a normal for the first earlier one that is within 2° of it.
bool addIfNew(std::vector<glm::vec3>& earlier, const glm::vec3& normal)
{
    constexpr float cosine = 0.99939083F;
    if (std::ranges::any_of(earlier, [&](const glm::vec3& other) { return glm::dot(other, normal) > cosine; }))
        return false;
    earlier.push_back(normal);
    return true;
}

/// In the order in which a file first lists them, which decides the normals that are kept.
std::vector<std::uint32_t> verticesInUse(const Mesh& mesh)
{
    std::vector<bool> isSeen(mesh.positions.size());
    std::vector<std::uint32_t> vertices;
    for (const glm::uvec3& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : {triangle.x, triangle.y, triangle.z}) {
            if (!isSeen[vertex])
                vertices.push_back(vertex);
            isSeen[vertex] = true;
        }
    }
    return vertices;
}

bool isFlexed(const Mesh& mesh, std::size_t vertex)
{
    for (const MorphTarget& target : mesh.morphTargets) {
        for (const Attribute& deltas : target.deltas) {
            const bool isInFile = deltas.name == attribute::position || deltas.name == attribute::normal;
            if (isInFile && viewAs<glm::vec3>(&deltas)[vertex] != glm::vec3(0))
                return true;
        }
    }
    return false;
}

/// A vertex is a position on a bone, and a normal is a direction on a bone in a material.
class GoldSrcCounter {
public:
    GoldSrcCounter(const Model& model, NearPositions near) : m_model(model), m_rest(samplePose(model)), m_near(near) {}

    void add(const Mesh& mesh, int material, int node)
    {
        const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
        for (const std::uint32_t vertex : verticesInUse(mesh)) {
            const auto [bone, toBone] = boneOf(mesh, vertex, node);
            glm::dvec3 place = toBone * glm::dvec4(mesh.positions[vertex], 1);
            place = m_near == NearPositions::Join ? glm::trunc(place * 100.0) : place;
            m_places.push_back({double(bone), place.x, place.y, place.z});
            // Far past the limit, the count matters less than the time that it would take.
            if (m_normalCount < 16 * limitsOf(Engine::GoldSrc).load.normals &&
                addIfNew(m_normals[{bone, material}], unitOr(glm::dmat3(toBone) * normals[vertex], {})))
                ++m_normalCount;
        }
    }

    EngineLoad finish()
    {
        std::ranges::sort(m_places);
        return {.vertices = double(std::unique(m_places.begin(), m_places.end()) - m_places.begin()),
                .normals = m_normalCount};
    }

private:
    /// The node, and what takes the mesh into its axes, at the world's scale.
    [[nodiscard]] std::pair<int, glm::dmat4> boneOf(const Mesh& mesh, std::size_t vertex, int node) const
    {
        if (node < 0 || m_model.nodes[node].skin < 0)
            return {node, node < 0 ? glm::dmat4(1) : m_rest.world[node]};
        const Skin& skin = m_model.skins[m_model.nodes[node].skin];
        const std::uint32_t bone = leadingBoneOf(mesh, vertex);
        return {skin.joints[bone], skin.inverseBindMatrices[bone] * glm::length(m_rest.world[skin.joints[bone]][0])};
    }

    const Model& m_model;
    Pose m_rest;
    NearPositions m_near;
    std::vector<std::array<double, 4>> m_places;
    std::map<std::pair<int, int>, std::vector<glm::vec3>> m_normals;
    double m_normalCount = 0;
};

/// A vertex is a position, a normal and a texture coordinate in a material. Returns how many it has added.
double addForSource(EngineLoad& load, const Mesh& mesh)
{
    const double before = load.vertices;
    const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
    const std::span<const glm::vec2> uvs = texCoordsOf(mesh, 0);
    const auto placeOf = [&](std::uint32_t vertex) {
        const glm::vec2 uv = uvs.empty() ? glm::vec2(0) : uvs[vertex];
        return std::array{mesh.positions[vertex].x, mesh.positions[vertex].y, mesh.positions[vertex].z, uv.x, uv.y};
    };
    const std::vector<std::uint32_t> vertices = verticesInUse(mesh);
    const Groups places = groupEqual(
        vertices.size(),
        [&](std::size_t index) {
            const std::array place = placeOf(vertices[index]);
            return std::accumulate(place.begin(), place.end(), std::uint64_t{0}, mixFloat);
        },
        [&](std::size_t a, std::size_t b) { return placeOf(vertices[a]) == placeOf(vertices[b]); });
    // Only for the places that have several vertices.
    std::unordered_map<std::uint32_t, std::vector<glm::vec3>> normalsAt;
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        const std::uint32_t first = places.first[places.groupOf[index]];
        if (first == index || addIfNew(normalsAt.try_emplace(first, 1, normals[vertices[first]]).first->second,
                                       normals[vertices[index]])) {
            ++load.vertices;
            load.flexedVertices += isFlexed(mesh, vertices[index]) ? 1 : 0;
        }
    }
    return load.vertices - before;
}

/// The compilers leave out a bone unless a vertex follows it or one below it.
std::size_t countUsedBones(const Model& model)
{
    std::vector<bool> isUsed(model.nodes.size());
    const auto use = [&](int node) {
        for (; node >= 0 && !isUsed[node]; node = model.nodes[node].parent)
            isUsed[node] = true;
    };
    const std::vector<int> movers = findAnimatedAncestors(model);
    std::set<int> bones;
    for (const auto& [shape, node, instance] : placements(model)) {
        if (const int skin = node < 0 ? -1 : model.nodes[node].skin; skin >= 0) {
            for (const Primitive& primitive : model.shapes[shape].primitives) {
                for (const Influence& influence : primitive.mesh.influences)
                    use(influence.weight > 0 ? model.skins[skin].joints[influence.bone] : -1);
            }
        } else if (node >= 0 && movers[node] >= 0) {
            use(*bones.insert(movers[node]).first);
        }
    }
    for (const int joint : jointNodes(model)) {
        if (isUsed[joint])
            bones.insert(joint);
    }
    return bones.size();
}

void noteIfPassed(std::vector<std::string>& passed, Engine engine, const Tally& tally, const std::string& subModel = {})
{
    if (tally.count > tally.limit)
        passed.push_back(describePassed(engine, tally, subModel));
}

} // namespace

std::vector<SubModel> subModelsOf(const Model& model, const FormatRow& row)
{
    const bool merges = row.usualEngine && !row.format.isScript;
    if (!model.source || !model.source->format->format.isScript || merges)
        return {{.placements = shownPlacements(model)}};
    const Edits edits(model, model.source.get());
    std::vector<SubModel> subModels;
    std::vector<bool> isListed(model.shapes.size());
    for (const Placement& placement : placements(model)) {
        if (isListed[placement.shape] || (placement.node >= 0 && model.nodes[placement.node].lod))
            continue;
        isListed[placement.shape] = true;
        const int entry = edits.shapes.entryOf[placement.shape];
        // The model's own levels take the place of the script's.
        const double ofLevels = verticesOfLevels(model, placement.node);
        subModels.push_back({model.shapes[placement.shape].name,
                             {placement},
                             entry < 0 || ofLevels > 0 ? ofLevels : model.source->lodVertices[entry]});
    }
    return subModels;
}

EngineLoad countLoad(Engine engine, const Model& model, const SubModel& subModel, NearPositions near)
{
    GoldSrcCounter forGoldSrc(model, near);
    EngineLoad load;
    double triangles = 0;
    std::map<int, double> ofMaterials;
    for (const auto& [shape, node, instance] : subModel.placements) {
        for (const Primitive& primitive : model.shapes[shape].primitives) {
            const bool hasNormals = primitive.mesh.triangles.empty() || primitive.mesh.find(attribute::normal);
            const std::optional<Mesh> shaded =
                hasNormals ? std::nullopt : std::optional(withGuessedNormals(primitive.mesh));
            const Mesh& mesh = shaded ? *shaded : primitive.mesh;
            triangles += double(mesh.triangles.size());
            if (engine == Engine::GoldSrc) {
                forGoldSrc.add(mesh, primitive.material, node);
            } else {
                const double inMaterial = ofMaterials[primitive.material] += addForSource(load, mesh);
                load.materialVertices = std::max(load.materialVertices, inMaterial);
            }
        }
    }
    load = engine == Engine::GoldSrc ? forGoldSrc.finish() : load;
    load.triangles = triangles;
    return load;
}

std::vector<std::string> passedByRig(Engine engine, const Model& model)
{
    std::set<int> materials;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives)
            materials.insert(primitive.material);
    }
    std::vector<std::string> passed;
    noteIfPassed(passed, engine, {"bones", double(countUsedBones(model)), double(limitsOf(engine).bones)});
    noteIfPassed(passed, engine, {"materials", double(materials.size()), double(limitsOf(engine).materials)});
    return passed;
}

EngineCheck checkForEngine(Engine engine, const Model& model, std::span<const SubModel> subModels)
{
    const EngineLimits& limits = limitsOf(engine);
    EngineCheck check;
    double mostVertices = 0;
    for (const SubModel& subModel : subModels) {
        const EngineLoad& load = check.loads.emplace_back(countLoad(engine, model, subModel, NearPositions::Join));
        for (const Tally& tally : talliesOf(load, limits.load))
            noteIfPassed(check.passedLimits, engine, tally, subModel.name);
        mostVertices = std::max(mostVertices, load.vertices);
    }
    const bool isTooFine = !check.passedLimits.empty();
    std::ranges::copy(passedByRig(engine, model), std::back_inserter(check.passedLimits));
    noteIfPassed(check.passedLimits, engine,
                 {"influences on a vertex", double(mostInfluences(model)), double(limits.influences)});
    for (const std::string& passed : check.passedLimits)
        check.warnings.emplace_back(DiagnosticCode::EngineLimit, passed + ".");
    if (isTooFine)
        check.warnings.push_back(
            Diagnostic(DiagnosticCode::EngineLimit,
                       fmt::format("{}'s compiler will refuse a mesh this large.", nameOf(engine)))
                .withAdvice("If it takes the input, {} refines as far as it allows.", {OptionId::FitsLimits}));
    else if (mostVertices > limits.safeVertices)
        check.warnings.emplace_back(
            DiagnosticCode::EngineLimit,
            fmt::format("{} vertices are within {}'s limit, but its compiler is reported to crash above {}.",
                        groupDigits(mostVertices), nameOf(engine), groupDigits(limits.safeVertices)));
    return check;
}

} // namespace tessera::inline formats
