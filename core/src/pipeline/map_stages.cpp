#include "pipeline/map_stages.h"

#include "base/text.h"
#include "formats/edits.h"
#include "maps/atlas_layout.h"
#include "maps/map_baker.h"
#include "maps/merged_parts.h"
#include "mesh/vertices.h"
#include "simplify/shading.h"
#include "unwrap/unwrapper.h"

#include <fmt/format.h>

#include <set>

namespace tessera::inline pipeline {
namespace {

std::vector<PartPlace> chosenPartsOf(const Plan& plan, const Model& model)
{
    const std::optional<SimplifyOptions>& fewer = plan.options.simplification;
    return findParts(model, fewer ? fewer->only : plan.subdivision.only,
                     fewer ? fewer->except : plan.subdivision.except);
}

/// Whether they are one atlas, and have few enough charts to leave the simplifier free.
bool canKeepTexCoords(const Model& model, std::span<const PartPlace> parts, const SimplifyOptions& options,
                      const JobControl& job)
{
    constexpr double trianglesForAChart = 50;
    const std::vector<PlacedPart> placed = placeOnce(model, parts, unitFrameOf(model), job);
    const AtlasLayout layout(meshesOf(placed));
    const auto triangles = double(layout.joined.triangles.size());
    const double expected = options.budget ? std::min(double(*options.budget), triangles)
                                           : triangles * options.share.value_or(options.maxError ? 0.1 : 0.5);
    return layout.canHoldBake(job) && double(layout.countCharts()) <= std::max(1.0, expected / trianglesForAChart);
}

/// Normals are better made for the new charts, unless they were set by hand or a morph target changes them.
void dropPlainNormals(Mesh& mesh)
{
    const auto changesNormals = [](const MorphTarget& target) { return target.find(attribute::normal) != nullptr; };
    if (std::ranges::none_of(mesh.morphTargets, changesNormals) && shadingOf(mesh) != Shading::Custom)
        std::erase_if(mesh.attributes, [](const Attribute& array) { return array.name == attribute::normal; });
}

/// Of what the old parts' materials and colours had, and the baked ones do not.
void warnOfLosses(const Model& model, std::span<const PartPlace> parts, const Model& baked,
                  std::span<const PartPlace> bakedParts, Diagnostics& warnings)
{
    std::set<SourceId> kept;
    for (const PartPlace& part : bakedParts)
        kept.insert(materialOf(baked, part.in(baked)).sourceId);
    const Edits edits(model, model.source.get());
    std::set<std::string> lost;
    for (const PartPlace& part : parts) {
        const Primitive& primitive = part.in(model);
        const auto changesColors = [](const Mesh& mesh) {
            return std::ranges::any_of(mesh.morphTargets, [](const MorphTarget& target) {
                return target.find(attribute::color) || target.find(attribute::texCoord);
            });
        };
        if (changesColors(primitive.mesh) && !changesColors(part.in(baked).mesh))
            lost.emplace("what morph targets do to colours and texture coordinates");
        const Material& material = materialOf(model, primitive);
        if (material.specularMap.image && std::ranges::none_of(baked.materials, [&](const Material& other) {
                return other.specularMap == material.specularMap;
            }))
            lost.emplace("specular maps");
        if (material.sourceId == 0 || kept.contains(material.sourceId) || !model.source)
            continue;
        if (const auto entry = std::size_t(edits.materials.entryOf[primitive.material]);
            entry < model.source->beyondMaterials.size())
            lost.insert(model.source->beyondMaterials[entry].begin(), model.source->beyondMaterials[entry].end());
    }
    if (!lost.empty())
        warnings.emplace_back(DiagnosticCode::OutputLoss,
                              fmt::format("The baked materials leave out {}.", listNames({lost.begin(), lost.end()})));
}

} // namespace

void MapStages::prepare(const Plan& plan, Work& work, const JobControl& job)
{
    const RefineOptions& options = plan.options;
    if (!options.mapSize)
        return;
    m_unwraps = options.unwraps;
    m_parts = chosenPartsOf(plan, work.model());
    if (m_parts.empty()) {
        work.report.warnings.emplace_back(DiagnosticCode::Bake,
                                          "No part with triangles is chosen, so nothing is baked.");
        return;
    }
    if (options.fineModel) {
        matchUnitsAndAxes(m_fine.emplace(*options.fineModel), plan.input);
    } else if (options.simplification) {
        m_fine = work.model();
    } else {
        m_fine = std::move(work.edit());
        work.replace(m_cleaned);
        // That was of the fine model.
        work.report.error.reset();
    }
    if (!options.simplification)
        return;
    if (!m_unwraps && !canKeepTexCoords(work.model(), m_parts, *options.simplification, job))
        m_unwraps = true;
    // A separate fine model may have no look of its own, and the coarse one then needs what it has.
    if (options.fineModel)
        return;
    Model& model = work.edit();
    stripParts(model, m_parts, m_unwraps == true);
    if (m_unwraps != true)
        return;
    for (const PartPlace& part : m_parts)
        dropPlainNormals(part.in(model).mesh);
    m_parts = mergeParts(model, m_parts);
    work.chosenParts.emplace();
    if (const std::vector<PartPlace> all = findParts(model); all.size() > m_parts.size()) {
        for (const PartPlace& part : m_parts)
            work.chosenParts->push_back(fmt::format("#{}", std::ranges::lower_bound(all, part) - all.begin() + 1));
    }
}

void MapStages::bake(const Plan& plan, Work& work, const JobControl& job)
{
    if (!m_fine)
        return;
    const RefineOptions& options = plan.options;
    const FineModel relation = options.fineModel        ? FineModel::Separate
                               : options.simplification ? FineModel::Original
                                                        : FineModel::Refinement;
    RefineReport& report = work.report;
    report.bake =
        bakeOntoParts(work.edit(), m_parts, *m_fine, relation,
                      {.size = *options.mapSize, .unwraps = m_unwraps, .occlusion = plan.occlusionOfMaps}, job);
    report.atlas = report.bake->atlas;
    std::ranges::copy(report.bake->warnings, std::back_inserter(report.warnings));
    warnOfLosses(m_cleaned, chosenPartsOf(plan, m_cleaned), work.model(), m_parts, report.warnings);
    if (relation == FineModel::Refinement && plan.subdivision.scheme == Scheme::Linear &&
        !plan.subdivision.displacement && !report.atlas && !plan.occlusionOfMaps)
        report.warnings.push_back(
            Diagnostic(DiagnosticCode::ShapeUnchanged,
                       "The linear scheme changes no shape, so there is nothing new to bake.")
                .withAdvice("Set {} to curved or loop, or give {}.", {OptionId::Scheme, OptionId::Displacement}));
    m_fine.reset();
}

void addTexCoordSet(const Plan& plan, Work& work, const JobControl& job)
{
    if (plan.options.unwraps != true || plan.options.mapSize)
        return;
    Model& model = work.edit();
    const std::vector<PartPlace> parts = chosenPartsOf(plan, model);
    int& set = work.report.atlasSet;
    for (const PartPlace& part : findParts(model)) {
        while (!texCoordsOf(part.in(model).mesh, set).empty())
            ++set;
    }
    if (set > 0 && plan.format.occlusionMaps != OcclusionMaps::OfTheirOwn && !plan.options.destination.empty())
        throw OptionError(Diagnostic(DiagnosticCode::InvalidOption,
                                     fmt::format("{} holds one set of texture coordinates, and the model has one.",
                                                 plan.format.format.name))
                              .withAdvice("Give {} to replace it, or write glTF.", {OptionId::Bake}));
    const int size = plan.options.occlusion ? plan.options.occlusion->textureSize.value_or(1024) : 1024;
    work.report.atlas = unwrapParts(model, parts, std::max(size, smallestMap), set, MissingNormals::Leave, job);
}

} // namespace tessera::inline pipeline
