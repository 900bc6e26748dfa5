#include "scene/mesh/mesh_settings.h"

#include "base/limits.h"
#include "base/text.h"
#include "scene/mesh/framing.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <utility>

namespace tessera::ui {
namespace {

constexpr int showcaseLevel = 2;

int indexOf(const std::vector<std::string>& names, const std::string& name)
{
    const auto found = name.empty() ? names.begin() : std::ranges::find(names, name);
    return found == names.end() ? -1 : int(found - names.begin());
}

/// The same one each time, so that equal settings make equal requests.
const HeightMap& mapOf(PatternChoice pattern)
{
    static const std::array maps = {makeHeightMap(HeightPattern::Studs), makeHeightMap(HeightPattern::Knurl),
                                    makeHeightMap(HeightPattern::Bricks), makeHeightMap(HeightPattern::Waves)};
    return maps[std::size_t(pattern) - 1];
}

} // namespace

MeshSettings::MeshSettings()
{
    textured = true;
    orbit = meshOrbit;
    color = rgb(0xc9cdd6);
}

void MeshSettings::prepareForWindow(bool)
{
    m_showcase = compare = ground = followsRoot = true;
    scheme = Scheme::Curved;
    level = showcaseLevel;
}

ReadOptions MeshSettings::readOptions() const
{
    return {.up = inputUp == UpChoice::Auto ? std::nullopt : std::optional(UpAxis(int(inputUp) - 1)),
            .vertexColors = vertexColors,
            .confine = confine};
}

void MeshSettings::follow(std::string_view changed)
{
    Settings::follow(changed);
    if (changed == "model" || changed == "animation" || changed == "flex") {
        const LoadedModel& opened = *input();
        if (std::exchange(m_fittedPath, opened.path) != opened.path) {
            maxEdge = opened.longestEdge > 1e-12 ? std::min(opened.longestEdge / 2, 1e30) : 1;
            aoDistance = aoTime = aoError = maxError = displaceHeight = displaceTile = std::nullopt;
            aoIgnore.clear();
            budget.clear();
            only.clear();
            except.clear();
            bodies.clear();
            fitLimits = fitLimits && (engine() || usualEngine(opened.model));
            texture = nullptr;
            morphs.clear();
            placeCamera(glm::dvec3(0), glm::dvec2(0), 1);
        }
        if (m_showcase && compare && scheme == Scheme::Curved && level == showcaseLevel) {
            compare = false;
            scheme = Scheme::Linear;
            level = 1;
        }
        m_showcase = false;
        clip = changed == "animation" && !opened.options.animations.empty() ? opened.clipNames.back() : "";
        bone.clear();
        Diagnostics unheard;
        dropLostMorphs(unheard);
        colorBy = colorBy == MeshColoring::Weights && opened.summary.joints.empty() ? MeshColoring::None : colorBy;
    }
    if (changed == "level" || changed == "max-edge" || (changed == "scheme" && smooths()))
        adaptive = changed == "max-edge";
    if ((changed == "ao-error" && aoError) || (changed == "ao-texture" && aoTexture) ||
        (changed == "ao-animate" && aoAnimate))
        ao = true;
    if (changed == "level" || changed == "max-edge")
        fitLimits = false;
    if ((changed == "max-error" || changed == "budget" || changed == "fit-limits" || changed == "ao-error" ||
         changed == "ao") &&
        followsError())
        adaptive = false;
    if (changed == "adaptive" && adaptive) {
        maxError = aoError = std::nullopt;
        budget.clear();
        fitLimits = false;
    }
    if (changed == "split" && split)
        compare = false;
    if (changed == "bone" && !bone.empty())
        colorBy = MeshColoring::Weights;
    if ((changed == "color-by" && colorBy == MeshColoring::Occlusion) || (changed == "ao-clip" && aoClip))
        ao = true;
    if (!ao && colorBy == MeshColoring::Occlusion)
        colorBy = MeshColoring::None;
    followRelief(changed);
}

void MeshSettings::followRelief(std::string_view changed)
{
    const bool hasNewImage = changed == "displace" && displace;
    const bool hasNewPattern = changed == "displace-pattern" && displacePattern != PatternChoice::None;
    if (hasNewImage)
        displacePattern = PatternChoice::None;
    if (hasNewPattern)
        displace = nullptr;
    if (hasNewImage || hasNewPattern)
        displaceAutoError = true;
    if (changed == "level" || changed == "max-edge" || (changed == "adaptive" && adaptive))
        displaceAutoError = false;
    if (picksError())
        adaptive = false;
    if (displaces() && (changed.starts_with("displace") || changed == "model"))
        m_suitableError = suitableError(input()->model, *displacement());
}

void MeshSettings::scaleDetail(double factor)
{
    if (picksError())
        maxError = m_suitableError;
    if (budget.empty()) {
        if (maxError)
            setClamped("max-error", *maxError / factor);
        if (ao && aoError)
            setClamped("ao-error", *aoError / factor);
        return;
    }
    const double fewest = std::max(1.0, double(input()->summary.triangles));
    for (int& count : budget)
        count = int(std::min(std::max(std::round(count * factor), fewest), double(addressableTriangles)));
    budget.erase(std::unique(budget.begin(), budget.end()), budget.end());
}

std::string MeshSettings::perform(Command command)
{
    const bool changesDetail = command == Command::Finer || command == Command::Coarser || command == Command::More ||
                               command == Command::Less;
    if (changesDetail && fitLimits && !maxError && budget.empty())
        return "The engine's limits set the detail";
    if (followsError() && (command == Command::Finer || command == Command::Coarser))
        scaleDetail(command == Command::Finer ? 2 : 0.5);
    else if (followsError() && (command == Command::More || command == Command::Less))
        scaleDetail(command == Command::More ? 1 / 0.7 : 0.7);
    else if (command == Command::Finer || command == Command::Coarser)
        setClamped("level", level + (command == Command::Finer ? 1 : -1));
    else if (command == Command::More || command == Command::Less)
        setClamped("max-edge", maxEdge * (command == Command::More ? 0.7 : 1 / 0.7));
    else
        return Settings::perform(command);
    return {};
}

void MeshSettings::fitToModel(Diagnostics& warnings)
{
    const LoadedModel& opened = *input();
    const auto matchesNothing = [&](const std::string& pattern) {
        try {
            static_cast<void>(chooseParts(opened.model, {&pattern, 1}, {}));
            return false;
        } catch (const OptionError&) {
            warnings.emplace_back(DiagnosticCode::NoEffect,
                                  fmt::format("The model has no part '{}', so that name is left out.", pattern));
            return true;
        }
    };
    const auto isNoChoice = [&](const std::string& choice) {
        try {
            static_cast<void>(chooseBodies(opened.bodyGroups, {&choice, 1}));
            return false;
        } catch (const OptionError&) {
            warnings.emplace_back(DiagnosticCode::NoEffect,
                                  fmt::format("The model has no body '{}', so that choice is left out.", choice));
            return true;
        }
    };
    std::erase_if(bodies, isNoChoice);
    dropLostMorphs(warnings);
    if (fitLimits && !engine() && !usualEngine(opened.model)) {
        warnings.emplace_back(DiagnosticCode::NoEffect, "The model is for no engine, so it has no limits to fit.");
        fitLimits = false;
    }
    std::erase_if(only, matchesNothing);
    std::erase_if(except, matchesNothing);
    std::erase_if(aoIgnore, matchesNothing);
    if (!budget.empty() && std::uint64_t(budget.back()) < opened.summary.triangles) {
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
    followRelief("model");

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

void MeshSettings::check(std::uint64_t maxTriangles) const
{
    const LoadedModel& opened = *input();
    validate(refineOptions(maxTriangles).subdivision);
    static_cast<void>(chooseParts(opened.model, {}, aoIgnore));
    static_cast<void>(chooseBodies(opened.bodyGroups, bodies));
    static_cast<void>(morphWeights());
    if (aoTexture && (aoAnimate || aoError))
        throw OptionError(fmt::format("--ao-texture cannot be combined with {}.",
                                      aoAnimate ? "--ao-animate, as an image cannot move"
                                                : "--ao-error, as an image needs no triangles for its shadows"));
    const std::vector<bool> chosen = chooseParts(opened.model, only, except);
    if (!adaptive && !followsError()) {
        double triangles = 0;
        for (std::size_t part = 0; part < chosen.size(); ++part)
            triangles += std::ldexp(double(opened.parts[part].triangles), chosen[part] ? 2 * std::min(level, 100) : 0);
        requireTriangles(triangles, maxTriangles, fmt::format("Level {}", level));
    }
    for (const int count : budget)
        requireBudget(opened.summary.triangles, std::uint64_t(count), maxTriangles);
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
    return indexOf(input()->clipNames, clip);
}

int MeshSettings::boneNode() const
{
    const int index = indexOf(input()->jointNames, bone);
    return index < 0 ? -1 : input()->summary.joints[index];
}

std::optional<Engine> MeshSettings::engine() const
{
    return target == TargetChoice::Auto ? std::nullopt : std::optional(Engine(int(target) - 1));
}

OcclusionOptions MeshSettings::occlusionOptions() const
{
    return {.rays = aoRays,
            .distance = aoDistance,
            .clip = aoTime ? clipIndex() : -1,
            .seconds = aoTime.value_or(0),
            .strength = aoStrength,
            .ground = aoGround,
            .ignore = aoIgnore,
            .maxError = aoError,
            .textureSize = aoTexture,
            .motionTargets = aoAnimate ? std::optional(aoTargets) : std::nullopt};
}

std::optional<Displacement> MeshSettings::displacement() const
{
    if (!displaces())
        return std::nullopt;
    return Displacement{.map = displace ? displace->relief : mapOf(displacePattern),
                        .height = displaceHeight,
                        .mid = displaceMid,
                        .mapping = displaceMapping,
                        .tile = displaceTile,
                        .keepsBase = keepBase};
}

RefineOptions MeshSettings::refineOptions(std::uint64_t maxTriangles) const
{
    RefineOptions options{
        .subdivision = {.scheme = scheme,
                        .level = adaptive || followsError() ? 0 : level,
                        .maxEdge = adaptive && !followsError() ? std::optional(maxEdge) : std::nullopt,
                        .maxTriangles = maxTriangles,
                        .maxError = picksError() ? m_suitableError : maxError,
                        .budget = budget.empty() ? std::nullopt : std::optional<std::uint64_t>(budget[0]),
                        .creaseAngle = creaseAngle,
                        .strength = strength,
                        .only = only,
                        .except = except,
                        .creaseSharpness = creaseSharpness.value_or(infinitelySharp),
                        .smoothsTexCoords = smoothUv,
                        .atLimit = limit,
                        .joinsTriangles = joinTriangles,
                        .displacement = displacement()},
        .maxInfluences = maxInfluences,
        .engine = engine(),
        .fps = fps,
        .weld = weld,
        .fitsLimits = fitLimits,
        .bodies = bodies};
    if (ao)
        options.occlusion = occlusionOptions();
    return options;
}

WriteOptions MeshSettings::writeOptions(WriteOptions options) const
{
    options.fps = fps;
    options.engine = engine();
    options.vertexColors = vertexColors;
    return options;
}

} // namespace tessera::ui
