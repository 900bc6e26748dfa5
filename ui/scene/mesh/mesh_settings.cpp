#include "scene/mesh/mesh_settings.h"

#include "base/limits.h"
#include "base/text.h"
#include "scene/mesh/framing.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <mutex>
#include <set>
#include <utility>

namespace tessera::ui {
namespace {

constexpr int showcaseLevel = 2;

int indexOf(const std::vector<std::string>& names, const std::string& name)
{
    const auto found = name.empty() ? names.begin() : std::ranges::find(names, name);
    return found == names.end() ? -1 : int(found - names.begin());
}

} // namespace

const HeightMap& mapOf(HeightPattern pattern)
{
    static std::mutex mutex;
    static std::map<HeightPattern, HeightMap> maps;
    const std::scoped_lock lock(mutex);
    HeightMap& map = maps[pattern];
    if (!map.pixels)
        map = makeHeightMap(pattern);
    return map;
}

MeshSettings::MeshSettings()
{
    textured = true;
    pixelError = LodChainOptions().pixelError;
    orbit = meshOrbit;
    color = rgb(0xc9cdd6);
}

void MeshSettings::prepareForWindow(bool)
{
    m_showcase = compare = ground = followsRoot = true;
    subdivision.scheme = Scheme::Curved;
    subdivision.level = showcaseLevel;
}

void MeshSettings::forgetJob()
{
    const MeshSettings usual;
    // These say which parts are worked on and what the file is for, and not what is done.
    const std::set<std::string> kept = {"Model", "Import", "Parts", "Selection"};
    for (const Setting& setting : table()) {
        if (setting.place == DockPlace::Left && !kept.contains(setting.group) && setting.name != "max-edge")
            setting.set(*this, setting.get(usual));
    }
    places.followStamps();
    refining.fitsLimits = compare = false;
    split.reset();
    subdivision.level = 0;
    m_isAsOpened = true;
    settle();
}

void MeshSettings::leaveAsOpened()
{
    if (std::exchange(m_isAsOpened, false) && subdivision.level == 0)
        subdivision.level = 1;
}

void MeshSettings::adoptModel()
{
    const LoadedModel& opened = *input();
    if (std::exchange(m_fittedPath, opened.path) != opened.path) {
        maxEdge = opened.longestEdge > 1e-12 ? std::min(opened.longestEdge / 2, 1e30) : 1;
        occlusion.distance = aoTime = occlusion.maxError = subdivision.maxError = subdivision.maxDeviation =
            relief.height = relief.tile = relief.margin = brushRadius = std::nullopt;
        places.forgetModel();
        occlusion.ignore = subdivision.only = subdivision.except = refining.bodies = morphs = hidden = Patterns();
        budget.clear();
        refining.fitsLimits = refining.fitsLimits && hasEngine();
        texture = nullptr;
        fineModel = nullptr;
        placeCamera(glm::dvec3(0), glm::dvec2(0), 1);
    }
    if (m_showcase && compare && subdivision.scheme == Scheme::Curved && subdivision.level == showcaseLevel) {
        compare = false;
        subdivision.scheme = Scheme::Linear;
        subdivision.level = 1;
    }
    m_showcase = false;
    makesChain &= opened.summary.triangles > 0;
    clip.clear();
    bone.clear();
    Diagnostics unheard;
    dropLostMorphs(unheard);
    colorBy = colorBy == MeshColoring::Weights && opened.summary.joints.empty() ? MeshColoring::None : colorBy;
}

void MeshSettings::dropErrorGoals()
{
    subdivision.maxError = occlusion.maxError = std::nullopt;
    budget.clear();
    refining.fitsLimits = refining.choosesError = false;
}

void MeshSettings::settle()
{
    adaptive = adaptive && !followsError();
    if (!ao && colorBy == MeshColoring::Occlusion)
        colorBy = MeshColoring::None;
}

std::optional<double> MeshSettings::errorToSuit() const
{
    return displaces() ? chosenError(input()->model, refineOptions(defaultMaxTriangles)) : std::nullopt;
}

void MeshSettings::scaleDetail(double factor)
{
    if (const std::optional<double> chosen = errorToSuit())
        subdivision.maxError = chosen;
    if (budget.empty()) {
        if (subdivision.maxError)
            setClamped("max-error", *subdivision.maxError / factor);
        if (ao && occlusion.maxError)
            setClamped("ao-error", *occlusion.maxError / factor);
        return;
    }
    // Without a chain, several budgets only refine.
    const double fewest = std::max(1.0, budget.size() > 1 && !makesChain ? double(input()->summary.triangles) : 0);
    for (int& count : budget)
        count = int(std::min(std::max(std::round(count * factor), fewest), double(addressableTriangles)));
    budget.erase(std::unique(budget.begin(), budget.end()), budget.end());
}

std::string MeshSettings::perform(Command command)
{
    const bool isStep = command == Command::Finer || command == Command::Coarser;
    if (!isStep && command != Command::More && command != Command::Less)
        return Settings::perform(command);
    if (refining.fitsLimits && !subdivision.maxError && budget.empty())
        return "The engine's limits set the detail";
    const bool isFiner = command == Command::Finer || command == Command::More;
    if (makesChain && budget.empty())
        budget = {int(std::max<std::uint64_t>(input()->summary.triangles, 1))};
    if (followsError())
        scaleDetail(isStep ? (isFiner ? 2 : 0.5) : (isFiner ? 1 / 0.7 : 0.7));
    else if (command == Command::Finer &&
             std::ldexp(double(input()->summary.triangles), 2 * subdivision.level + 2) > mostTrianglesByKey)
        return tooFineForKeys;
    else if (isStep)
        setClamped("level", subdivision.level + (isFiner ? 1 : -1));
    else
        setClamped("max-edge", maxEdge * (isFiner ? 0.7 : 1 / 0.7));
    return {};
}

void MeshSettings::fitToModel(Diagnostics& warnings)
{
    const LoadedModel& opened = *input();
    const auto dropUnless = [&](Patterns& given, const char* kind, const char* noun, const auto& choose) {
        std::erase_if(given, [&](const std::string& one) {
            try {
                static_cast<void>(choose(std::span(&one, 1)));
                return false;
            } catch (const OptionError&) {
                warnings.emplace_back(
                    DiagnosticCode::NoEffect,
                    fmt::format("The model has no {} '{}', so that {} is left out.", kind, one, noun));
                return true;
            }
        });
    };
    dropUnless(refining.bodies, "body", "choice", [&](auto one) { return chooseBodies(opened.bodyGroups, one); });
    dropLostMorphs(warnings);
    if (refining.fitsLimits && !hasEngine()) {
        warnings.emplace_back(DiagnosticCode::NoEffect, "The model is for no engine, so it has no limits to fit.");
        refining.fitsLimits = false;
    }
    for (Patterns* parts : {&subdivision.only, &subdivision.except, &occlusion.ignore, &hidden})
        dropUnless(*parts, "part", "name", [&](auto one) { return chooseParts(opened.model, one, {}); });
    if (budget.size() > 1 && !makesChain && std::uint64_t(budget.back()) < opened.summary.triangles) {
        warnings.emplace_back(
            DiagnosticCode::NoEffect,
            fmt::format("The model has more triangles than the budget of {}, which is raised.", budget.back()));
        scaleDetail(1);
    }
}

void MeshSettings::dropLostMorphs(Diagnostics& warnings)
{
    const auto isLost = [&](const std::string& given) {
        const std::string name = targetNamedIn(*input(), given);
        if (std::ranges::count(input()->morphNames, name) > 0)
            return false;
        warnings.emplace_back(DiagnosticCode::NoEffect,
                              fmt::format("The model has no morph target '{}', so its weight is left out.", name));
        return true;
    };
    std::erase_if(morphs, isLost);
}

void MeshSettings::reloadModel(const ModelRef& changed, Diagnostics& warnings)
{
    const Framing before = findFraming(input()->model, clipIndex(), followsRoot);
    model = changed;
    const auto dropUnless = [&](const std::vector<std::string>& names, std::string& name, const char* kind) {
        if (!name.empty() && indexOf(names, name) < 0)
            warnings.emplace_back(
                DiagnosticCode::NoEffect,
                fmt::format("The model has no {} '{}' any more, so the first is used.", kind, std::exchange(name, "")));
    };
    dropUnless(clipChoices(), clip, "clip");
    dropUnless(changed->jointNames, bone, "bone");
    if (colorBy == MeshColoring::Weights && boneNode() < 0)
        colorBy = MeshColoring::None;
    fitToModel(warnings);

    // The camera is given in the model's own size and place, so it must make up for a change of those.
    const Framing after = findFraming(changed->model, clipIndex(), followsRoot);
    if (const double shrinkage = before.radius / after.radius; after.root == before.root)
        placeCamera(pivot * shrinkage + (before.centre - after.centre) / after.radius, pan * shrinkage,
                    zoom / shrinkage);
}

void MeshSettings::placeCamera(const glm::dvec3& newPivot, const glm::dvec2& newPan, double newZoom)
{
    const auto clamped = [&](const char* name, const auto& value) {
        const Range range = table().find(name)->range;
        return glm::clamp(value, range.min, range.max);
    };
    pivot = clamped("pivot", newPivot);
    pan = clamped("pan", newPan);
    zoom = clamped("zoom", newZoom);
}

bool MeshSettings::isInForce(const Setting& setting) const
{
    if (setting.name == "level" || setting.name == "max-edge")
        return adaptive == (setting.name == "max-edge") && !followsError() && !makesChain;
    return Settings::isInForce(setting) && (setting.name != "clip" || (ao && aoTime));
}

void MeshSettings::check(std::uint64_t maxTriangles) const
{
    const LoadedModel& opened = *input();
    validate(refineOptions(maxTriangles).subdivision);
    static_cast<void>(chooseParts(opened.model, {}, occlusion.ignore));
    static_cast<void>(chooseParts(opened.model, {}, hidden));
    static_cast<void>(chooseBodies(opened.bodyGroups, refining.bodies));
    static_cast<void>(morphWeights());
    if (const std::size_t stamps = places.stamps.size();
        stamps > 0 &&
        std::max({places.stampPlaces.size(), places.stampSizes.size(), places.stampAngles.size()}) > stamps)
        throw OptionError("There are more places, sizes or angles than stamps. Give --stamp once for each.");
    if (occlusion.textureSize && (aoAnimate || occlusion.maxError))
        throw OptionError(fmt::format("--ao-texture cannot be combined with {}.",
                                      aoAnimate ? "--ao-animate, as an image cannot move"
                                                : "--ao-error, as an image needs no triangles for its shadows"));
    const std::vector<bool> chosen = chooseParts(opened.model, subdivision.only, subdivision.except);
    if (!adaptive && !followsError() && !makesChain) {
        double triangles = 0;
        for (std::size_t part = 0; part < chosen.size(); ++part)
            triangles += std::ldexp(double(opened.parts[part].triangles),
                                    chosen[part] ? 2 * std::min(subdivision.level, 100) : 0);
        requireTriangles(triangles, maxTriangles, fmt::format("Level {}", subdivision.level));
    }
    if (onlySimplifies && budget.size() > 1)
        throw OptionError("Simplifying takes one budget. Run it once for each.");
    if (makesChain && budget.size() > mostLevels)
        throw OptionError(fmt::format("A chain has from 2 to {} levels.", mostLevels));
    for (const int count : simplifies() ? Counts() : budget)
        requireBudget(makesChain ? 0 : opened.summary.triangles, std::uint64_t(count), maxTriangles);
    if (!clip.empty() && indexOf(clipChoices(), clip) < 0)
        throw OptionError(fmt::format("The model has no clip '{}'. It has: {}.", clip, listNames(clipChoices())));
    if ((!bone.empty() || colorBy == MeshColoring::Weights) && boneNode() < 0) {
        throw OptionError(opened.summary.joints.empty() ? "The model has no bones, so it has no weights to show."
                                                        : fmt::format("The model has no bone '{}'. It has: {}.", bone,
                                                                      listNames(opened.jointNames)));
    }
}

std::vector<std::string> MeshSettings::clipChoices() const
{
    std::vector<std::string> names = input()->clipNames;
    names.emplace_back("rest pose");
    return names;
}

int MeshSettings::clipIndex() const
{
    return showsSelection() ? -1 : indexOf(input()->clipNames, clip);
}

int MeshSettings::boneNode() const
{
    const int index = indexOf(input()->jointNames, bone);
    return index < 0 ? -1 : input()->summary.joints[index];
}

RefineOptions MeshSettings::refineOptions(std::uint64_t maxTriangles) const
{
    RefineOptions options = refining;
    options.fps = fps;
    if (unwraps || (keepsTexCoords && options.mapSize))
        options.unwraps = unwraps;
    if (fineModel && options.mapSize)
        options.fineModel = {fineModel, &fineModel->model};
    SubdivideOptions& surface = options.subdivision = subdivision;
    surface.maxTriangles = maxTriangles;
    surface.creaseSharpness = creaseSharpness.value_or(surface.creaseSharpness);
    if (!budget.empty())
        surface.budget = budget[0];
    surface.selection = places.selectionOn(*input());
    if (displaces())
        surface.displacement.emplace(relief).stamps = places.stampsOn(*input());
    if (hasPattern())
        surface.displacement->map = displace ? displace->relief : mapOf(*displacePattern);
    if (ao) {
        OcclusionOptions& bake = options.occlusion.emplace(occlusion);
        bake.clip = aoTime ? indexOf(input()->clipNames, clip) : -1;
        bake.seconds = aoTime.value_or(0);
        bake.motionTargets = aoAnimate ? std::optional(aoTargets) : std::nullopt;
    }
    if (simplifies()) {
        SimplifyOptions& fewer = options.simplification.emplace(simplification);
        fewer.budget = surface.budget;
        fewer.maxError = surface.maxError;
        fewer.only = surface.only;
        fewer.except = surface.except;
        surface = {.level = 0, .maxTriangles = maxTriangles, .selection = surface.selection};
        // The limits then take the place of the usual half.
        if (options.fitsLimits && !fewer.budget && !fewer.maxError)
            fewer.budget = addressableTriangles;
        if (options.occlusion)
            options.occlusion->maxError.reset();
        return options;
    }
    // An error or a budget goes before the longest edge, and that before the level.
    const bool hasErrorGoal = tessera::followsError(options);
    if (adaptive && !hasErrorGoal)
        surface.maxEdge = maxEdge;
    if (adaptive || hasErrorGoal)
        surface.level = 0;
    return options;
}

LodChainOptions MeshSettings::chainOptions(RefineOptions forLevels, const Counts& budgets) const
{
    forLevels.simplification = simplification;
    return {{budgets.begin(), budgets.end()}, levels, pixelError, std::move(forLevels)};
}

WriteOptions MeshSettings::writeOptions(WriteOptions options) const
{
    options.fps = fps;
    options.engine = refining.engine;
    options.vertexColors = reading.vertexColors;
    return options;
}

} // namespace tessera::ui
