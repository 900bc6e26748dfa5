#pragma once

#include <tessera/bake.h>
#include <tessera/formats.h>
#include <tessera/simplify.h>
#include <tessera/subdivide.h>

// Link with Tessera::pipeline.

namespace tessera {

struct RefineOptions {
    SubdivideOptions subdivision;
    /// With none, nothing is baked. With any, a budget is shared between the shape and the shadows.
    std::optional<OcclusionOptions> occlusion;
    /// The file that the result is for. Nothing is written: its format decides what is worth making, and whether the
    /// result would fit. If it writes a mesh again for each time that it is placed, a budget counts every copy.
    /// If it is empty, the result is for usualFormat(), or with occlusion for GLB.
    std::filesystem::path destination;
    /// By default the engine's. With no engine it is 4, or as many as the input has. With 1, an error, a budget and
    /// `fitsLimits` leave each edge between two bones whole, since a vertex on it could follow neither.
    std::optional<std::size_t> maxInfluences;
    /// Whose limits apply. By default there is one only for SMD and QC. Give writeModel() the same.
    std::optional<Engine> engine;
    /// Plays the frames of a model from SMD at this rate, in place of the one that it was read with.
    /// A clip whose keys have been edited keeps its times.
    std::optional<double> fps;
    /// The distance for weldSeams(); 0 joins only equal positions.
    std::optional<double> weld;
    /// Report the error of a level or a longest edge too, which takes longer than making it.
    bool measuresError = false;
    /// With false, `occlusion` only says where triangles go, and the bake is left to you.
    bool bakes = true;
    /// Give normals to the meshes that have none, as addMissingNormals() does. Those guessed afterwards would show the
    /// old triangles. A glTF destination gets them in any case. In a model from glTF, no normals mean flat faces.
    /// While the scheme is linear and nothing displaces it, that gets flat ones from this, and otherwise none.
    bool addsNormals = false;
    /// In place of the level: refine each sub-model until the engine's compiler takes no more. An error or a budget may
    /// end it sooner. Without `engine`, the destination or the model must be in an engine's format. A sub-model that is
    /// over
    /// the limits is simplified until it fits. With `simplification`, only that is done.
    bool fitsLimits = false;
    /// What to show, as chooseBodies() takes it. With any, or for a destination that can hide nothing, the other
    /// choices are left out. A QC keeps them all.
    std::vector<std::string> bodies;
    /// The WriteOptions::scale that the result will be written with, since GoldSrc's compiler joins vertices by
    /// distance.
    double writtenScale = 1;
    /// In place of the level: refine a displacement to its suitableError(), or for a print to suit `nozzle`. It applies
    /// only if there is no longest edge, error or budget, and `fitsLimits` is off.
    bool choosesError = false;
    /// Removes triangles after any subdividing, and before any bake. To only simplify, set `subdivision.level` to 0.
    std::optional<SimplifyOptions> simplification;
    /// Bakes maps with this side, as bakeMaps() does. A simplified model gets the look of what it was. Otherwise the
    /// result has the input's triangles, and the shape of what subdividing made, or the look of `fineModel`.
    std::optional<int> mapSize;
    /// As BakeOptions::unwraps. Without `mapSize`, true adds a set of texture coordinates, which an image of the
    /// occlusion then uses.
    std::optional<bool> unwraps;
    /// What to bake maps from, in place of the input. It is brought to the input's units and axes.
    std::shared_ptr<const Model> fineModel;
    /// In millimetres. It counts where `choosesError` applies to a destination that is for printing, or without one to
    /// a model from such a file. The error is then an eighth of it, or of a shallower relief's depth, the images lose
    /// their finer detail, and the result is simplified within that error.
    double nozzle = 0.4;

    bool operator==(const RefineOptions&) const = default;
};

/// Returns whether an error, a budget or an engine's limits say how fine to go, and not the level or a longest edge.
[[nodiscard]] bool followsError(const RefineOptions& options);

/// Returns the error that refine() takes for `choosesError`, or nothing if that does not apply. It makes a pass over
/// the height map. Throws OptionError if the model or the displacement is not valid.
[[nodiscard]] std::optional<double> chosenError(const Model& model, const RefineOptions& options);

/// Returns the displacement as refine() applies it, with its height filled in. For a model from a file for printing,
/// that is at most 1 mm by default, and on a plate the default sizes suit the largest part and not the whole plate.
[[nodiscard]] Displacement fittedRelief(const Model& model, const RefineOptions& options);

/// How near one sub-model is to what an engine's compiler takes.
struct SubModelUse {
    std::string name;
    std::uint64_t triangles = 0;
    /// What it is nearest to its limit of, such as "normals", counted as the compiler counts.
    std::string tightest;
    std::uint64_t count = 0;
    std::uint64_t limit = 0;
};

struct RefineReport {
    InfluenceReport influences;
    Diagnostics warnings;
    /// Before the influences were limited. There is one for an error or a budget, and with `measuresError`.
    std::optional<ErrorReport> error;
    /// If triangles followed the shadows: the most that interpolated occlusion is wrong by.
    std::optional<double> occlusionError;
    /// As Occlusion::motionError.
    std::optional<double> occlusionMotionError;
    /// How many of the input's triangles were joined into quads.
    std::uint64_t pairedTriangles = 0;
    /// Whether Displacement::keepsBase has found a face to keep.
    bool keptBase = false;
    /// These two are empty unless the result is for an engine.
    std::vector<SubModelUse> subModels;
    /// As in RefineForecast, but exact.
    std::vector<std::string> passedLimits;
    /// Whether edges between two bones were left whole, as a vertex may follow only one.
    bool keptJointsWhole = false;
    /// The error that was aimed for, if RefineOptions::choosesError applied.
    std::optional<double> chosenError;
    /// Before the influences were limited.
    std::optional<SimplifyReport> simplification;
    /// Its warnings are among the others.
    std::optional<BakeReport> bake;
    /// If texture coordinates were made, and which set they are.
    std::optional<AtlasReport> atlas;
    int atlasSet = 0;
};

struct RefineResult {
    Model model;
    RefineReport report;
};

/// All that `tessera subdivide` does between reading and writing: it welds seams, subdivides, limits the influences,
/// checks an engine's limits and bakes occlusion. Throws OptionError, or LimitError before allocating.
[[nodiscard]] RefineResult refine(const Model& model, const RefineOptions& options = {}, const JobControl& job = {});

/// Returns levels of detail from one run: for each budget, in the order given, what refine() makes with that as its
/// budget. Throws as refine() does.
[[nodiscard]] std::vector<RefineResult> refineChain(const Model& model, const RefineOptions& options,
                                                    std::span<const std::uint64_t> budgets, const JobControl& job = {});

/// Returns how far what refine() made with these options is from its input, at rest: the two-sided distance of
/// compare(), with each shape where it shows largest. For a level or a longest edge of more than 10,000 triangles it
/// is found from a sample, and may be a little low. Throws OptionError if a model is not valid.
[[nodiscard]] double measureDeviation(const Model& input, const Model& result, const RefineOptions& options,
                                      const JobControl& job = {});

/// Writes a single result to `path`, or several beside it as STEM_LOD0, STEM_LOD1 and so on. All the files are replaced
/// together, or none is. Returns a report for each level, and throws as writeModel() does.
std::vector<WriteReport> writeChain(std::span<const RefineResult> levels, const std::filesystem::path& path,
                                    const WriteOptions& options = {}, const JobControl& job = {});

/// Returns the warnings of refining and of writing a chain, each once. One that is not true of every level starts with
/// the name of its level. `written` is what writeChain() or writeLodChain() returned, or is empty.
[[nodiscard]] Diagnostics warningsOfChain(std::span<const RefineResult> levels, std::span<const WriteReport> written);

struct RefineForecast {
    Forecast size;
    /// Each limit of the engine that would be passed, as in "80,000 triangles pass Source's limit of 65,536".
    /// Vertices are estimated, and normals are not.
    std::vector<std::string> passedLimits;
};

/// Returns the size of what refine() would make, and the engine's limits that it would pass, in a time that depends
/// only on the input. Throws OptionError as refine() does.
[[nodiscard]] RefineForecast forecastRefinement(const Model& model, const RefineOptions& options);

/// Returns the format to offer first for a model: that of its file if that is a game engine's, and otherwise GLB.
[[nodiscard]] const FileFormat& usualFormat(const Model& model);

} // namespace tessera
