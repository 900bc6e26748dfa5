#pragma once

#include "frame/frame.h"
#include "scene/mesh/morph_weights.h"
#include "scene/mesh/sample/sample_model.h"
#include "scene/mesh/surface_places.h"
#include "scene/settings.h"

#include <tessera/lod_chain.h>

namespace tessera::ui {

enum class MeshColoring { None, Occlusion, Weights, Error, Deviation, Checker };

/// The texture coordinates alone, or over a map.
enum class AtlasView { None, Charts, Color, Normal, MetalRoughness, Occlusion, Emission };

enum class LodView { Finest, Row, ByDistance };

enum class SelectTool { None, Pick, Skip, Facing, Paint, Erase };

/// As a share of the longest side.
inline constexpr double usualBrushRadius = 0.05;

/// The same one each time, so that equal settings make equal requests.
const HeightMap& mapOf(HeightPattern pattern);

class MeshSettings final : public Settings {
public:
    MeshSettings();

    [[nodiscard]] std::unique_ptr<Settings> clone() const override { return std::make_unique<MeshSettings>(*this); }
    [[nodiscard]] const SettingTable& table() const override;
    std::string perform(Command command) override;
    [[nodiscard]] bool isInForce(const Setting& setting) const override;
    void check(std::uint64_t maxTriangles) const override;
    void fitToModel(Diagnostics& warnings) override;
    void reloadModel(const ModelRef& changed, Diagnostics& warnings) override;
    void prepareForWindow(bool softwareRenderer) override;
    void forgetJob() override;
    /// Goes to level 1 if the model is still shown as it was opened, so that a scheme has something to show.
    void leaveAsOpened();

    /// The one that was opened, or else the sample.
    [[nodiscard]] const ModelRef& input() const { return model ? model : sampleModel(); }
    /// Whether an error, a budget or an engine's limits take the place of the level and the longest edge.
    [[nodiscard]] bool followsError() const
    {
        return simplifies() || tessera::followsError(refineOptions(defaultMaxTriangles));
    }
    /// Whether triangles are removed and not added, as for one budget that is below the input's count.
    [[nodiscard]] bool simplifies() const
    {
        return onlySimplifies ||
               (!makesChain && budget.size() == 1 && std::uint64_t(budget[0]) < input()->summary.triangles);
    }
    /// Whether any result has more triangles than the input, or may have.
    [[nodiscard]] bool addsTriangles() const
    {
        return makesChain ? !budget.empty() && std::uint64_t(budget[0]) > input()->summary.triangles : !simplifies();
    }
    [[nodiscard]] bool showsChain() const
    {
        return !showsSelection() && (makesChain || (lodView != LodView::Finest && input()->levels > 1));
    }
    /// Whether the input is shown at rest, with where the work would go, in place of the result.
    [[nodiscard]] bool showsSelection() const
    {
        return tool != SelectTool::None || (placesStamp && !places.stamps.empty());
    }
    [[nodiscard]] bool hasPattern() const { return displace || displacePattern; }
    [[nodiscard]] bool displaces() const
    {
        return hasPattern() ||
               std::ranges::any_of(places.stamps, [](const ImageRef& image) { return image->size.x > 0; });
    }
    /// The one that is picked for a relief, if any is.
    [[nodiscard]] std::optional<double> errorToSuit() const;
    /// Whether the scheme moves the old vertices too.
    [[nodiscard]] bool smooths() const
    {
        return subdivision.scheme == Scheme::Loop || subdivision.scheme == Scheme::CatmullClark;
    }
    [[nodiscard]] bool hasEngine() const { return refining.engine || usualEngine(input()->model); }
    [[nodiscard]] std::vector<std::string> clipChoices() const;
    [[nodiscard]] MorphWeights morphWeights() const { return parseMorphWeights(*input(), morphs); }
    [[nodiscard]] bool showsInput() const { return (compare || split) && !showsSelection(); }
    /// As near to that as the ranges allow.
    void placeCamera(const glm::dvec3& newPivot, const glm::dvec2& newPan, double newZoom);
    /// −1 for the rest pose.
    [[nodiscard]] int clipIndex() const;
    /// The node whose weights are shown, or −1.
    [[nodiscard]] int boneNode() const;
    /// The window and `tessera subdivide` both pass these to refine(), and so write the same bytes.
    [[nodiscard]] RefineOptions refineOptions(std::uint64_t maxTriangles) const;
    /// `forLevels` is what refineOptions() gave.
    [[nodiscard]] LodChainOptions chainOptions(RefineOptions forLevels, const Counts& budgets) const;
    /// With the frame rate, the engine and the encoding of colours filled in.
    [[nodiscard]] WriteOptions writeOptions(WriteOptions options) const;

    // The rules of its rows.
    /// Starts afresh for another file, and keeps what still applies for the same one.
    void adoptModel();
    /// Goes by the longest edge if `adaptive`, or else by the level, and drops all that would take their place.
    void dropErrorGoals();

    // Most rows are tied to members of these. refineOptions() puts them together.
    RefineOptions refining{.choosesError = true};
    SubdivideOptions subdivision;
    SimplifyOptions simplification;
    Displacement relief;
    OcclusionOptions occlusion;

    // The rest have no such member, or are kept while they are switched off.
    /// The scene starts with half its model's longest edge. A command uses it only if a flag has set it.
    double maxEdge = 1;
    /// Without `makesChain`, the window shows the first, and an export has a file for each.
    Counts budget;
    /// For `tessera simplify`, whatever the budget.
    bool onlySimplifies = false;
    bool makesChain = false;
    int levels = LodChainOptions().levels;
    std::optional<LodLayout> lodLayout;
    LodView lodView = LodView::Finest;
    std::optional<double> creaseSharpness;
    ImageRef displace;
    std::optional<HeightPattern> displacePattern;
    SurfacePlaces places;
    SelectTool tool = SelectTool::None;
    bool placesStamp = false;
    std::optional<double> brushRadius;
    ModelRef fineModel;
    bool unwraps = false;
    bool keepsTexCoords = false;
    bool ao = false;
    std::optional<double> aoTime;
    bool aoClip = false;
    bool aoAnimate = false;
    int aoTargets = 8;
    Lighting lighting = Lighting::Studio;
    bool ground = false;
    bool followsRoot = false;
    /// In the unit sphere that the model is framed in.
    glm::dvec3 pivot{0};
    bool compare = false;
    std::optional<double> split;
    bool errorPlot = false;
    bool skeleton = false;
    bool cage = false;
    bool edgeFaults = false;
    MeshColoring colorBy = MeshColoring::None;
    AtlasView atlas = AtlasView::None;
    Patterns morphs;
    Patterns hidden;
    /// For these two, empty is the first.
    std::string bone;
    std::string clip;
    double fps = 30;

protected:
    void settle() override;

private:
    void dropLostMorphs(Diagnostics& warnings);
    /// Multiplies the budget, or divides the error, by about that much.
    void scaleDetail(double factor);

    /// The sample is still shown as the window first showed it.
    bool m_showcase = false;
    /// The level is 0 because no job has been chosen, and not by the user's choice.
    bool m_isAsOpened = false;
    /// Of the model that the settings were last fitted to.
    std::string m_fittedPath;
};

/// From the front, a little to the side and above.
inline constexpr glm::dvec2 meshOrbit{25, 10};

} // namespace tessera::ui
