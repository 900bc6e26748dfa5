#include "maps/map_baker.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "maps/merged_parts.h"
#include "maps/pairing.h"
#include "maps/traced_occlusion.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "model/bounds.h"
#include "model/counts.h"
#include "model/missing_normals.h"
#include "model/validation.h"
#include "occlusion/options.h"
#include "unwrap/unwrapper.h"

#include <tessera/tangents.h>

#include <fmt/format.h>

#include <set>

namespace tessera {
namespace {

using Parts = std::vector<PartPlace>;

/// Exporters give a mesh without any a light grey material that is no polished metal.
bool hasOwnLook(const Model& model)
{
    std::set<std::array<float, 3>> colors;
    for (const PartPlace& part : findParts(model)) {
        const Material& material = materialOf(model, part.in(model));
        if (part.in(model).mesh.find(attribute::color) || material.baseColorMap.image ||
            material.metalRoughnessMap.image || material.emission != glm::vec3(0) || material.isUnlit ||
            material.color.a < 1 || material.color.r < 0.35F ||
            (material.metalness > 0.5F && material.roughness < 0.9F) || material.color.r != material.color.g ||
            material.color.g != material.color.b)
            return true;
        colors.insert({material.color.r, material.roughness, material.metalness});
    }
    return colors.size() > 1;
}

void requireSamePlace(const Model& coarse, const Model& fine)
{
    const std::uint64_t triangles = countShownMeshes(fine).triangles;
    if (triangles == 0)
        throw OptionError("The fine model shows no triangle, so there is nothing to bake from.");
    requireTriangles(double(triangles), defaultMaxTriangles, "The fine model");
    const Box own = roughBounds(coarse);
    const Box other = roughBounds(fine);
    const double size = own.longestSide();
    const glm::dvec3 beyond = glm::max(other.low - own.low, own.high - other.high);
    if (std::max({beyond.x, beyond.y, beyond.z}) > size / 3 || other.longestSide() > 8 * size)
        throw OptionError(
            fmt::format("The two models are not in the same place. The coarse one is {:.3g} long and the fine one "
                        "{:.3g}, and their middles are {:.3g} apart. Export both with the same units, axes and origin.",
                        size, other.longestSide(), glm::distance(own.low + own.high, other.low + other.high) / 2));
}

/// The parts that share each image, by their own texture coordinates. Nothing if those will not do.
std::optional<std::vector<Parts>> findOwnAtlases(const Model& model, const Parts& parts, std::optional<bool> unwraps,
                                                 const JobControl& job)
{
    const bool hasTexCoords =
        std::ranges::none_of(parts, [&](const PartPlace& part) { return texCoordsOf(part.in(model).mesh, 0).empty(); });
    if (unwraps == false && !hasTexCoords)
        throw OptionError("A part has no texture coordinates to bake by, so it has to be unwrapped.");
    if (unwraps == true || !hasTexCoords)
        return std::nullopt;
    const auto canHoldBake = [&](const Parts& some) {
        const std::vector<PlacedPart> placed = placeOnce(model, some, unitFrameOf(model), job);
        return AtlasLayout(meshesOf(placed)).canHoldBake(job);
    };
    if (canHoldBake(parts))
        return std::vector(1, parts);
    std::map<std::pair<SharedImageFile, int>, std::size_t> numbers;
    std::vector<Parts> atlases;
    for (const PartPlace& part : parts) {
        const SharedImageFile& image = materialOf(model, part.in(model)).baseColorMap.image;
        const std::size_t number =
            numbers.try_emplace({image, image ? -1 : part.in(model).material}, atlases.size()).first->second;
        atlases.resize(std::max(atlases.size(), number + 1));
        atlases[number].push_back(part);
    }
    // Each takes a whole set of maps.
    constexpr std::size_t mostAtlases = 16;
    if (unwraps == false && atlases.size() > mostAtlases)
        throw LimitError(
            fmt::format("The model's own texture coordinates would take {} sets of maps, and the limit is {}.",
                        atlases.size(), mostAtlases));
    const bool willDo = unwraps == false || (atlases.size() > 1 && atlases.size() <= mostAtlases &&
                                             std::ranges::all_of(atlases, canHoldBake));
    return willDo ? std::optional(atlases) : std::nullopt;
}

class MapBaker {
public:
    MapBaker(Model& coarse, const Model& fine, FineModel relation, const BakeOptions& options)
        : m_coarse(coarse), m_fine(fine), m_relation(relation), m_options(options),
          m_firstNewMaterial(coarse.materials.size()), m_isReplaced(m_firstNewMaterial)
    {
    }

    BakeReport run(Parts parts, const JobControl& job);

private:
    std::vector<Parts> prepareMeshes(Parts& parts, const JobControl& job);
    [[nodiscard]] Material templateFor(const Parts& parts, const std::string& name) const;
    void giveMaterials(const Parts& parts, const Material& baked, const std::string& name);
    void giveNormalMaps(const Parts& parts, const Material& baked);
    void noteMaps(const Material& baked);
    void addWarnings(double overlap);

    Model& m_coarse;
    const Model& m_fine;
    FineModel m_relation;
    const BakeOptions& m_options;
    /// What colours and the rest are baked from. Null if the coarse model's materials stay.
    const Model* m_looks = nullptr;
    std::optional<Model> m_coarseAsGiven;
    std::size_t m_firstNewMaterial;
    /// For each material before that.
    std::vector<bool> m_isReplaced;
    /// Whether several materials have become one.
    bool m_mixesMaterials = false;
    bool m_hadNormalMap = false;
    BakeReport m_report;
};

/// Returns the parts of each atlas.
std::vector<Parts> MapBaker::prepareMeshes(Parts& parts, const JobControl& job)
{
    std::optional<std::vector<Parts>> atlases = findOwnAtlases(m_coarse, parts, m_options.unwraps, job);
    const bool addsLook =
        m_relation == FineModel::Original || (m_relation == FineModel::Separate && hasOwnLook(m_fine));
    if (addsLook || (!atlases && m_relation == FineModel::Refinement))
        m_looks = &m_fine;
    else if (!atlases)
        m_looks = &m_coarseAsGiven.emplace(m_coarse);
    std::map<MaterialKind, int> materialsOfKinds;
    for (const PartPlace& part : parts) {
        const Primitive& primitive = part.in(m_coarse);
        const Material& material = materialOf(m_coarse, primitive);
        if (primitive.material >= 0)
            m_isReplaced[primitive.material] = true;
        m_mixesMaterials |= atlases && atlases->size() == 1 &&
                            materialsOfKinds.emplace(material, primitive.material).first->second != primitive.material;
        m_hadNormalMap |= material.normalMap.image != nullptr;
    }
    if (m_looks)
        stripParts(m_coarse, parts, !atlases);
    if (m_looks && (!atlases || atlases->size() == 1))
        parts = mergeParts(m_coarse, parts);
    if (!atlases)
        m_report.atlas = unwrapParts(m_coarse, parts, m_options.size, 0, MissingNormals::Add, job);
    for (const PartPlace& part : parts) {
        Mesh& mesh = part.in(m_coarse).mesh;
        if (!hasNormals(&mesh))
            mesh = withGuessedNormals(mesh);
        addTangents(mesh);
        for (MorphTarget& target : mesh.morphTargets)
            std::erase_if(target.deltas, [](const Attribute& deltas) { return deltas.name == attribute::tangent; });
    }
    return atlases && atlases->size() > 1 ? *atlases : std::vector(1, parts);
}

/// For parts of one kind. If they had one material and keep their texture coordinates, all else about it still holds.
Material MapBaker::templateFor(const Parts& parts, const std::string& name) const
{
    const Material& first = materialOf(m_coarse, parts[0].in(m_coarse));
    const auto hasFirst = [&](const PartPlace& part) {
        return part.in(m_coarse).material == parts[0].in(m_coarse).material;
    };
    Material material = !m_report.atlas && !m_mixesMaterials && parts[0].in(m_coarse).material >= 0 &&
                                std::ranges::all_of(parts, hasFirst)
                            ? first
                            : Material{.name = name,
                                       .color = first.color,

                                       .transmission = first.transmission,
                                       .specular = first.specularMap.image ? glm::vec3(1) : first.specular,
                                       .isDoubleSided = first.isDoubleSided,
                                       .isUnlit = first.isUnlit};
    material.blendsAlpha = false;
    const auto takeAlpha = [&](const Material& other) {
        material.imageHasAlpha |= other.imageHasAlpha || MaterialKind(other).blends;
        material.blendsAlpha |= MaterialKind(other).blends;
    };
    for (const PartPlace& part : parts)
        takeAlpha(materialOf(m_coarse, part.in(m_coarse)));
    if (m_relation == FineModel::Separate && m_looks == &m_fine) {
        material.isUnlit = true;
        for (const PartPlace& part : findParts(m_fine)) {
            const Material& other = materialOf(m_fine, part.in(m_fine));
            takeAlpha(other);
            material.isUnlit &= other.isUnlit;
            material.isDoubleSided = other.isDoubleSided == true ? true : material.isDoubleSided;
        }
    }
    if (material.blendsAlpha)
        material.alphaCutoff.reset();
    return material;
}

void MapBaker::giveMaterials(const Parts& parts, const Material& baked, const std::string& name)
{
    std::map<MaterialKind, Parts> kinds;
    for (const PartPlace& part : parts)
        kinds[MaterialKind(materialOf(m_coarse, part.in(m_coarse)))].push_back(part);
    for (const auto& [kind, own] : kinds) {
        const std::size_t number = m_coarse.materials.size() - m_firstNewMaterial;
        Material material = templateFor(own, kinds.size() == 1 ? name : fmt::format("{}_{}", name, number + 1));
        takeLook(material, baked);
        for (const PartPlace& part : own) {
            part.in(m_coarse).material = int(m_coarse.materials.size());
            // With it would come the materials of variants, which the new texture coordinates do not suit.
            part.in(m_coarse).sourceId = m_report.atlas ? 0 : part.in(m_coarse).sourceId;
        }
        m_coarse.materials.push_back(std::move(material));
    }
}

void MapBaker::giveNormalMaps(const Parts& parts, const Material& baked)
{
    std::map<int, int> copies;
    for (const PartPlace& part : parts) {
        Primitive& primitive = part.in(m_coarse);
        const auto [copy, isNew] = copies.try_emplace(primitive.material, int(m_coarse.materials.size()));
        if (isNew) {
            Material material =
                primitive.material < 0 ? Material{.name = "baked"} : m_coarse.materials[primitive.material];
            // A flat bake leaves any normal map that was there.
            if (baked.normalMap.image) {
                material.normalMap = baked.normalMap;
                material.normalScale = 1;
            }
            if (baked.bakedOcclusionMap.image)
                material.bakedOcclusionMap = baked.bakedOcclusionMap;
            m_coarse.materials.push_back(std::move(material));
        }
        primitive.material = copy->second;
    }
}

void MapBaker::noteMaps(const Material& baked)
{
    for (const auto& [map, name] : {std::pair(&Material::baseColorMap, "color"),
                                    {&Material::normalMap, "normal"},
                                    {&Material::metalRoughnessMap, "metal-roughness"},
                                    {&Material::occlusionMap, "occlusion"},
                                    {&Material::bakedOcclusionMap, "occlusion"},
                                    {&Material::emissionMap, "emission"}}) {
        if ((baked.*map).image && std::ranges::count(m_report.maps, name) == 0)
            m_report.maps.emplace_back(name);
    }
}

float brightestEmissionOf(const Model& model)
{
    float brightest = 1e-6F;
    for (const Material& material : model.materials)
        brightest = std::max({brightest, material.emission.r, material.emission.g, material.emission.b});
    return brightest;
}

BakeReport MapBaker::run(Parts parts, const JobControl& job)
{
    const JobControl silent = withoutProgress(job);
    const std::vector<Parts> atlases = prepareMeshes(parts, subJob(job, 0, 0.2));
    const glm::dmat4 frame = unitFrameOf(m_coarse);
    const std::vector<PlacedPart> placed = placeOnce(m_coarse, parts, frame, job);
    Textures textures;
    const Pairing ofShape(m_coarse, placed, m_fine, m_relation, frame, textures, silent);
    std::optional<Pairing> ofOwnLooks;
    if (m_coarseAsGiven)
        ofOwnLooks.emplace(m_coarse, placed, *m_coarseAsGiven, FineModel::Original, frame, textures, silent);
    std::optional<OcclusionTracer> tracer;
    if (m_options.occlusion)
        tracer.emplace(m_fine, *m_options.occlusion, silent);

    std::size_t missed = 0;
    std::size_t covered = 0;
    double overlap = 0;
    for (std::size_t number = 0; number < atlases.size(); ++number) {
        const JobControl part = subJob(job, 0.2 + 0.8 * double(number) / double(atlases.size()),
                                       0.2 + 0.8 * double(number + 1) / double(atlases.size()));
        std::vector<const Mesh*> meshes;
        std::vector<TexelSource> sources;
        for (const PartPlace& place : atlases[number]) {
            const auto index = std::size_t(std::ranges::lower_bound(parts, place) - parts.begin());
            meshes.push_back(&placed[index].mesh);
            sources.push_back(
                {ofShape.links[index], !m_looks ? PartLink() : (ofOwnLooks ? *ofOwnLooks : ofShape).links[index]});
        }
        const AtlasLayout layout(meshes);
        const double share = tracer ? 0.2 : 1;
        const BakedAtlas atlas = bakeAtlas(layout, sources, m_options.size, m_looks ? brightestEmissionOf(*m_looks) : 1,
                                           subJob(part, 0, 0.7 * share));
        const std::string name = atlases.size() == 1 ? "baked" : fmt::format("baked{}", number + 1);
        Material baked = materialFrom(atlas, m_looks != nullptr, name, subJob(part, 0.7 * share, share));
        if (tracer)
            baked.bakedOcclusionMap.image =
                tracer->trace(layout, sources, m_options.occlusion->textureSize.value_or(m_options.size / 2), name,
                              subJob(part, share, 1));
        m_looks ? giveMaterials(atlases[number], baked, name) : giveNormalMaps(atlases[number], baked);
        noteMaps(baked);
        missed += atlas.missed;
        covered += atlas.covered;
        overlap = std::max(overlap, atlas.overlap);
    }
    removeUnusedMaterials(m_coarse, m_isReplaced);

    m_report.missedShare = covered > 0 ? double(missed) / double(covered) : 0;
    addWarnings(overlap);
    return std::move(m_report);
}

void MapBaker::addWarnings(double overlap)
{
    if (m_relation == FineModel::Separate && m_hadNormalMap &&
        (m_looks || std::ranges::count(m_report.maps, "normal") > 0))
        m_report.warnings.emplace_back(DiagnosticCode::OutputLoss,
                                       "The coarse model's own normal map gives way to the fine model's shape.");
    if (m_report.missedShare > 0.05)
        m_report.warnings.emplace_back(DiagnosticCode::Bake,
                                       fmt::format("{:.0f}% of the texels found no surface on the fine model, which is "
                                                   "too far away there or faces the other way.",
                                                   100 * m_report.missedShare));
    if (!m_report.atlas && overlap > 0.02)
        m_report.warnings.emplace_back(DiagnosticCode::Bake,
                                       fmt::format("The texture coordinates overlap on about {:.0f}% of the surface, "
                                                   "where one place gets the maps of another.",
                                                   100 * overlap));
}

} // namespace

BakeReport maps::bakeOntoParts(Model& coarse, std::vector<PartPlace> parts, const Model& fine, FineModel relation,
                               const BakeOptions& options, const JobControl& job)
{
    if (parts.empty())
        throw OptionError("No part with triangles is chosen, so there is nothing to bake onto.");
    std::optional<Model> withNormals;
    if (relation == FineModel::Separate) {
        requireSamePlace(coarse, fine);
        if (std::ranges::any_of(findParts(fine),
                                [&](const PartPlace& part) { return !hasNormals(&part.in(fine).mesh); }))
            addMissingNormals(withNormals.emplace(fine), usualCreaseAngle);
    }
    return MapBaker(coarse, withNormals ? *withNormals : fine, relation, options).run(std::move(parts), job);
}

BakeReport bakeMaps(Model& coarse, const Model& fine, const BakeOptions& options, const JobControl& job)
{
    validate(coarse);
    validate(fine);
    requireMapSize(options.size);
    if (options.occlusion)
        validate(*options.occlusion, fine);
    Model baked = coarse;
    BakeReport report =
        bakeOntoParts(baked, findParts(coarse, options.only, options.except), fine, FineModel::Separate, options, job);
    coarse = std::move(baked);
    return report;
}

} // namespace tessera
