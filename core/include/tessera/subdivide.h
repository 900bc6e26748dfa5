#pragma once

#include <tessera/displace.h>
#include <tessera/job.h>
#include <tessera/model.h>
#include <tessera/selection.h>

namespace tessera {

enum class Scheme {
    /// New vertices lie on the flat triangles.
    Linear,
    /// Old vertices stay and new ones follow the normals (Vlachos et al., "Curved PN Triangles", 2001). Planes stay
    /// flat, and no face bulges through another.
    Curved,
    /// Every vertex is smoothed (Loop, "Smooth Subdivision Surfaces Based on Triangles", 1987).
    Loop,
    /// The same for polygons, and the result is quads (Catmull and Clark, "Recursively Generated B-Spline Surfaces on
    /// Arbitrary Topological Meshes", 1978).
    CatmullClark,
};

struct SubdivideOptions {
    Scheme scheme = Scheme::Linear;
    /// Each level turns one triangle into four, or with CatmullClark a polygon into a quad for each corner.
    int level = 1;
    /// In place of the level: halve only the edges that are longer than this, until none is. Not for the
    /// smoothing schemes, Loop and CatmullClark.
    std::optional<double> maxEdge;
    std::uint64_t maxTriangles = defaultMaxTriangles;

    /// In place of the level: add triangles where the mesh is furthest from the scheme's surface, until it is this
    /// near. The distance counts at rest, in the poses of the clips and at each morph target's full weight.
    std::optional<double> maxError;
    /// The same, until the result has this many triangles in all. With both, whichever comes first ends it.
    std::optional<std::uint64_t> budget;

    /// In degrees. Edges that fold by more are hard and all others smooth, whatever the normals say. Normals are made
    /// anew to suit, which renumbers the vertices. Without it, the smoothing schemes have only Mesh::sharpness.
    std::optional<double> creaseAngle;
    /// How far the surface rounds: 0 is flat, 1 is the scheme's surface, and the most is 2.
    double strength = 1;
    /// The parts to refine, as chooseParts() takes them. An edge that one shares with another part is left whole.
    std::vector<std::string> only;
    std::vector<std::string> except;

    // The next four are for the smoothing schemes.

    /// Of the edges that `creaseAngle` makes hard.
    double creaseSharpness = infinitelySharp;
    /// Smooth texture coordinates as the positions are, seams and borders included, as suits a modelling cage.
    /// Otherwise textures and normal maps stay where they were on the input.
    bool smoothsTexCoords = false;
    /// Put a level's vertices on the limit surface, where those of an error or a budget always are.
    bool atLimit = false;
    /// For CatmullClark: in a shape that has only triangles, first pair them into the quads that they were.
    bool joinsTriangles = true;

    /// Relief on top of any scheme's surface. Errors are then measured at each of its texels.
    std::optional<Displacement> displacement;

    /// The furthest that the scheme may move the surface from the input, at rest. It rounds less where it has to.
    /// A displacement comes on top.
    std::optional<double> maxDeviation;

    /// The faces to work on. A relief's map follows it exactly, and stamps do not. A scheme leaves the faces alone that
    /// are less than half selected, as it does those of a part in `except`.
    Selection selection;

    bool operator==(const SubdivideOptions&) const = default;
};

/// Throws OptionError if the options are out of range or contradict each other.
void validate(const SubdivideOptions& options);

/// Refines a mesh with all its attributes, morph targets and influences. Old vertices keep their numbers.
/// Every scheme but the linear one first makes anew the normals that contradict the surface.
/// Vertices of equal position and influences count as one, so seams stay closed. Any topology is allowed.
/// Throws OptionError for a mesh that is not valid, and LimitError before allocating.
[[nodiscard]] Mesh subdivide(const Mesh& mesh, const SubdivideOptions& options, const JobControl& job = {});

/// Refines every mesh of a model, and keeps the borders between them closed too. `maxEdge` and `maxError` are measured
/// as the nodes scale the meshes. Throws OptionError, or LimitError before allocating.
[[nodiscard]] Model subdivide(const Model& model, const SubdivideOptions& options, const JobControl& job = {});

/// How far a result is from the scheme's surface, in motion too, as the nodes scale it.
struct ErrorReport {
    /// What ended the refinement.
    enum class Stop {
        /// The level or the longest edge.
        Done,
        MaxError,
        Budget,
        NoErrorLeft,
        /// The worst place cannot be refined, as on an edge that is shared with an untouched part.
        Blocked,
        /// RefineOptions::fitsLimits.
        EngineLimits,
    };
    struct Step {
        std::uint64_t triangles = 0;
        double maxError = 0;
    };

    double maxError = 0;
    Stop stop = Stop::Done;
    /// For each primitive of each shape in turn, a value for each triangle. It is 0 in untouched parts.
    std::vector<Buffer<float>> ofTriangles;
    /// For `maxError` or `budget`: some of the states on the way, from the input to the result.
    std::vector<Step> history;
};

struct Subdivision {
    Model model;
    ErrorReport error;
};

/// Returns what subdivide() does, with the error that it reaches, and throws as that does. For a level or a longest
/// edge, measuring takes most of the time.
[[nodiscard]] Subdivision subdivideAndMeasure(const Model& model, const SubdivideOptions& options,
                                              const JobControl& job = {});

/// Pieces of a model's flat faces, in its world and at rest.
struct SelectionPicture {
    /// With a displacement, this is where its map has half its height or more.
    Mesh selected;
    /// Where stamps have.
    Mesh stamped;
};

/// Returns where the options would work, in much less time than the work takes. Throws OptionError or LimitError.
[[nodiscard]] SelectionPicture drawSelection(const Model& model, const SubdivideOptions& options,
                                             const JobControl& job = {});

/// The size of what subdivide() would make. Exact for a level, the most for a budget, and otherwise an estimate.
/// The counts are doubles, so that an absurd request does not overflow them.
struct Forecast {
    double triangles = 0;
    double vertices = 0;
    /// Of the meshes in memory.
    double bytes = 0;
};

/// Returns the size of what subdivide() would make, in a time that depends only on the input. For a longest edge, it
/// stops counting soon after `options.maxTriangles`. Throws OptionError if the model or the options are not valid.
[[nodiscard]] Forecast forecast(const Model& model, const SubdivideOptions& options);

struct InfluenceReport {
    /// The most influences that any vertex is left with.
    std::size_t maxInfluences = 0;
    std::uint64_t changedVertices = 0;
    /// The furthest that this moves a vertex, at rest or at any key of any clip, in the model's units.
    double poseError = 0;
};

/// Keeps each vertex's `most` largest influences, scaled to sum to 1. Subdivision loses none, so call this once, last.
InfluenceReport limitInfluences(Model& model, std::size_t most, const JobControl& job = {});

/// Closes the seams whose sides an exporter has rounded differently: vertices on open edges that have equal weights and
/// lie within `distance` get one position, unless they are corners of one triangle. By default the distance is a
/// millionth of the model's longest side. Returns nothing if no vertex has to move. Throws OptionError.
[[nodiscard]] std::optional<Model> weldSeams(const Model& model, std::optional<double> distance = {},
                                             const JobControl& job = {});

} // namespace tessera
