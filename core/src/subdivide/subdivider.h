#pragma once

#include "subdivide/adaptive/fine_meshes.h"
#include "subdivide/adaptive/refiner.h"
#include "subdivide/adaptive/shape_error.h"
#include "subdivide/options.h"
#include "subdivide/prepared_model.h"
#include "subdivide/relief/displaced_meshes.h"
#include "subdivide/relief/relief_error.h"
#include "subdivide/steering.h"

namespace tessera::inline subdivision {

/// What the use of a result asks of it, beyond the options.
struct Constraints {
    std::shared_ptr<Steering> steering = std::make_shared<Steering>();
    /// Do curveMorphs() in the curved scheme.
    bool curvesMorphs = false;
    /// For each shape: how often its triangles count against a budget. If it is empty, each counts once.
    std::vector<std::uint64_t> copies;
    /// The normals will shade something, so repair them even where they shape nothing.
    bool repairsNormals = false;
    HasGuessedNormals hasGuessedNormals = [](const MeshGroup::Member&) { return false; };
};

/// Subdivides a model in whichever way the options say.
class Subdivider {
public:
    enum class Measuring { Off, On };
    struct Result {
        Model model;
        /// For an error or a budget there always is one.
        std::optional<ErrorReport> error;
        /// Whether any vertex is off the input's faces, or any border has moved.
        bool changesShape = false;
        std::uint64_t pairedTriangles = 0;
        /// Whether a displacement has kept any face flat to stand on.
        bool keptBase = false;
        std::uint64_t repairedNormals = 0;
        ReliefReport relief;
    };

    /// The model and the options are valid, and the model outlives this. Throws LimitError before allocating.
    Subdivider(const Model& model, SubdivideOptions options, const JobControl& job, Constraints constraints = {});
    Subdivider(const Subdivider&) = delete;
    Subdivider& operator=(const Subdivider&) = delete;

    /// To the level, edge length, error or budget of the options.
    Result subdivide(Measuring measuring, const JobControl& job);

    /// With another budget. The surfaces and the measure of the last call are used again.
    Result refineTo(std::optional<std::uint64_t> budget, const JobControl& job);

    /// For `maxError`. It refines a little, to see how fast the error falls.
    double expectedTriangles(const JobControl& job);

private:
    void prepareModel(const Constraints& constraints, const JobControl& job);
    void prepareSurfaces(const JobControl& job);
    void prepareMeasure(const JobControl& job);
    /// Makes a new one each time.
    void prepareRefiner(const JobControl& job);
    /// Of the displaced surface, if it is.
    [[nodiscard]] const Measure& surfaceError() const;
    [[nodiscard]] std::vector<Buffer<float>> measureLevel(std::span<const FineMesh> meshes,
                                                          const JobControl& job) const;
    [[nodiscard]] std::vector<FineMesh> splitEvenly(Corners corners, const JobControl& job) const;
    [[nodiscard]] AssembledMeshes assemble(const Refiner& refiner, std::span<const float> errors,
                                           const JobControl& job) const;
    [[nodiscard]] Model makeTrial(const Refiner& refiner, const JobControl& job) const;
    /// Goes on until the error holds in every pose, and gives each triangle's in the poses that the measure passes
    /// over.
    Buffer<TriangleError> checkEveryPose(const Refiner::Goal& goal, ErrorReport::Stop& stop,
                                         ShapeError::OtherPoses found, const JobControl& job);
    [[nodiscard]] std::uint64_t untouchedTrianglesCounted() const;
    void curveMorphsOf(std::span<FineMesh> meshes, const JobControl& job) const;
    [[nodiscard]] Result gather(std::vector<FineMesh> meshes, std::vector<Buffer<float>> errors) const;

    SubdivideOptions m_options;
    PreparedModel m_input;
    std::uint64_t m_pairedTriangles = 0;
    std::uint64_t m_repairedNormals = 0;
    /// The triangles that each group will have.
    std::vector<double> m_counts;
    std::optional<BaseFaces> m_faces;
    std::optional<Relief> m_relief;
    std::optional<ShapeError> m_shapeError;
    std::optional<ReliefError> m_reliefError;
    std::shared_ptr<Steering> m_steering;
    Detail m_detail;
    bool m_curvesMorphs;
    std::vector<std::uint64_t> m_copies;
    const Measure* m_measure = nullptr;
    std::optional<Refiner> m_refiner;
};

/// Whether refining one mesh with these options takes nothing but splitGroup(), unless it has shells that touch.
bool isPlain(const Mesh& mesh, const SubdivideOptions& options);

/// The result's size for each group, once it is known to be allowed. Not for an error or a budget.
std::vector<double> requireRoom(std::span<const MeshGroup> groups, std::uint64_t untouched,
                                const SubdivideOptions& options);

/// By the level or the longest edge. `welded` is as for splitUniformly().
std::vector<FineMesh> splitGroup(const MeshGroup& group, const SubdivideOptions& options, Corners corners,
                                 const JobControl& job, const WeldedSurface* welded = nullptr);

} // namespace tessera::inline subdivision
