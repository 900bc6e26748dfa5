#pragma once

#include "frame/frame.h"
#include "scene/mesh/morph_weights.h"
#include "scene/mesh/sample_model.h"
#include "scene/settings.h"

#include <tessera/pipeline.h>

namespace tessera::ui {

enum class MeshColoring { None, Occlusion, Weights, Error };
/// After None, as HeightPattern.
enum class PatternChoice { None, Studs, Knurl, Bricks, Waves };
/// After Auto, as UpAxis.
enum class UpChoice { Auto, Y, Z };
enum class TargetChoice { Auto, Source, GoldSrc };

class MeshSettings final : public Settings {
public:
    MeshSettings();

    [[nodiscard]] std::unique_ptr<Settings> clone() const override { return std::make_unique<MeshSettings>(*this); }
    [[nodiscard]] const SettingTable& table() const override;
    std::string perform(Command command) override;
    void check(std::uint64_t maxTriangles) const override;
    void fitToModel(Diagnostics& warnings) override;
    void reloadModel(const ModelRef& changed, Diagnostics& warnings) override;
    void prepareForWindow(bool softwareRenderer) override;
    [[nodiscard]] ReadOptions readOptions() const override;

    /// The one that was opened, or else the sample.
    [[nodiscard]] const ModelRef& input() const { return model ? model : sampleModel(); }
    /// Whether an error, a budget or an engine's limits take the place of the level and the longest edge.
    [[nodiscard]] bool followsError() const
    {
        return maxError || !budget.empty() || fitLimits || (ao && aoError) || picksError();
    }
    [[nodiscard]] bool displaces() const { return displace || displacePattern != PatternChoice::None; }
    /// Whether the error is the one that suits the relief, as nothing else says how fine to go.
    [[nodiscard]] bool picksError() const
    {
        return displaces() && displaceAutoError && !maxError && budget.empty() && !fitLimits;
    }
    /// Whether the scheme moves the old vertices too.
    [[nodiscard]] bool smooths() const { return scheme == Scheme::Loop || scheme == Scheme::CatmullClark; }
    [[nodiscard]] std::vector<std::string> clipChoices() const;
    [[nodiscard]] MorphWeights morphWeights() const { return parseMorphWeights(*input(), morphs); }
    [[nodiscard]] bool showsInput() const { return compare || split; }
    /// As near to that as the ranges allow.
    void placeCamera(const glm::dvec3& newPivot, const glm::dvec2& newPan, double newZoom);
    /// −1 for the rest pose.
    [[nodiscard]] int clipIndex() const;
    /// The node whose weights are shown, or −1.
    [[nodiscard]] int boneNode() const;
    /// The window and `tessera subdivide` both pass these to refine(), and so write the same bytes.
    [[nodiscard]] RefineOptions refineOptions(std::uint64_t maxTriangles) const;
    /// With the frame rate, the engine and the encoding of colours filled in.
    [[nodiscard]] WriteOptions writeOptions(WriteOptions options) const;

    ModelRef model;
    UpChoice inputUp = UpChoice::Auto;
    ColorEncoding vertexColors = ColorEncoding::Srgb;
    bool confine = false;
    std::optional<double> weld;
    Scheme scheme = Scheme::Linear;
    int level = 1;
    /// The scene starts with half its model's longest edge. A command uses it only if a flag has set it.
    double maxEdge = 1;
    std::optional<double> maxError;
    /// The window shows the first. An export with several is a chain.
    Counts budget;
    std::optional<double> creaseAngle;
    std::optional<double> creaseSharpness;
    bool smoothUv = false;
    bool limit = false;
    bool joinTriangles = true;
    double strength = 1;
    ImageRef displace;
    PatternChoice displacePattern = PatternChoice::None;
    std::optional<double> displaceHeight;
    double displaceMid = 0;
    HeightMapping displaceMapping = HeightMapping::Uv;
    std::optional<double> displaceTile;
    bool keepBase = false;
    bool displaceAutoError = true;
    Patterns only;
    Patterns except;
    std::optional<int> maxInfluences;
    TargetChoice target = TargetChoice::Auto;
    bool fitLimits = false;
    Patterns bodies;
    bool ao = false;
    int aoRays = 256;
    std::optional<double> aoDistance;
    std::optional<double> aoTime;
    bool aoClip = false;
    std::optional<double> aoError;
    double aoStrength = 1;
    bool aoGround = false;
    Patterns aoIgnore;
    std::optional<int> aoTexture;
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
    Patterns morphs;
    /// For these two, empty is the first.
    std::string bone;
    std::string clip;
    double fps = 30;

protected:
    void follow(std::string_view changed) override;

private:
    [[nodiscard]] std::optional<Engine> engine() const;
    [[nodiscard]] OcclusionOptions occlusionOptions() const;
    [[nodiscard]] std::optional<Displacement> displacement() const;
    void dropLostMorphs(Diagnostics& warnings);
    void followRelief(std::string_view changed);
    /// Multiplies the budget, or divides the error, by about that much.
    void scaleDetail(double factor);

    /// The sample is still shown as the window first showed it.
    bool m_showcase = false;
    /// Of the model that the settings were last fitted to.
    std::string m_fittedPath;
    /// It takes a pass over the image, and is asked for at every frame.
    double m_suitableError = 0;
};

/// From the front, a little to the side and above.
inline constexpr glm::dvec2 meshOrbit{25, 10};

} // namespace tessera::ui
