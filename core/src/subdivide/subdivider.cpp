#include "subdivide/subdivider.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "mesh/faces.h"
#include "mesh/normals.h"
#include "model/counts.h"
#include "subdivide/bisection/bisection.h"
#include "subdivide/curved/curved_morphs.h"
#include "subdivide/curved/edge_strengths.h"
#include "subdivide/curved/prepare_curves.h"
#include "subdivide/forecast.h"
#include "subdivide/kept_shading.h"
#include "subdivide/prepare_normals.h"
#include "subdivide/quads/polygons_ready.h"
#include "subdivide/relief/displaced_meshes.h"
#include "subdivide/smoothing/creases.h"
#include "subdivide/smoothing/seam_creases.h"
#include "subdivide/smoothing/smooth_tex_coords.h"
#include "subdivide/smoothing/touching_shells.h"
#include "subdivide/smoothing/vertex_strengths.h"
#include "subdivide/uniform.h"

#include <tessera/error.h>

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <set>

namespace tessera::inline subdivision {
namespace {

/// Beyond this, adding coordinates up could overflow a float.
void requireModestCoordinates(const Mesh& mesh)
{
    unsigned others = 0;
    for (const float value :
         std::span(reinterpret_cast<const float*>(mesh.positions.data()), 3 * mesh.positions.size()))
        others |= std::abs(value) < 1e30F ? 0U : 1U;
    if (others != 0)
        throw LimitError("A coordinate passes the limit of 1e30. Scale the model down.");
}

/// It returns at the first face that has left its plane, or has grown or shrunk in it.
bool changesShape(const Mesh& coarse, const FineMesh& fine)
{
    constexpr double unnoticed = 2e-4;
    double areaBefore = 0;
    double areaAfter = 0;
    for (std::size_t face = 0; face < coarse.triangles.size(); ++face) {
        const glm::dvec3 area = areaNormal(coarse.positions, coarse.triangles[face]);
        const glm::dvec3 origin = coarse.positions[coarse.triangles[face].x];
        const double size = glm::length(area);
        const double tolerance = size * (unnoticed * std::sqrt(size) + 4 * FLT_EPSILON * glm::length(origin));
        areaBefore += size;
        for (std::size_t index = fine.faceStarts[face]; index < fine.faceStarts[face + 1]; ++index) {
            const glm::uvec3 triangle = fine.mesh.triangles[index];
            areaAfter += glm::length(areaNormal(fine.mesh.positions, triangle));
            for (int k = 0; k < 3; ++k) {
                if (std::abs(glm::dot(glm::dvec3(fine.mesh.positions[triangle[k]]) - origin, area)) > tolerance)
                    return true;
            }
        }
    }
    return std::abs(areaAfter - areaBefore) > unnoticed * areaBefore;
}

/// A quad's triangle may reach past the face that it is put down to.
std::array<FacePoint, 3> withinFace(std::array<FacePoint, 3> corners)
{
    for (FacePoint& corner : corners) {
        corner = glm::max(corner, 0.0F);
        corner /= std::max(corner.x + corner.y, 1.0F);
    }
    return corners;
}

/// For each triangle of one mesh, whose first face is `firstFace`.
Buffer<float> measureMesh(const BaseFaces& faces, const ShapeError& shapeError, const ReliefError* reliefError,
                          std::size_t firstFace, const FineMesh& fine, const JobControl& job)
{
    Buffer<float> errors(fine.mesh.triangles.size());
    const auto measureTriangle = [&](std::size_t index) {
        const std::size_t own =
            fine.faces.empty()
                ? std::size_t(std::ranges::upper_bound(fine.faceStarts, index) - fine.faceStarts.begin() - 1)
                : fine.faces[index];
        const auto face = std::uint32_t(firstFace + own);
        const glm::vec3 origin = faces.meshOf(face).positions[faces.verticesOf(face).x];
        const glm::uvec3 triangle = fine.mesh.triangles[index];
        const std::span<const glm::vec3> positions = fine.mesh.positions;
        const ShapeError::Positions corners = {positions[triangle.x] - origin, positions[triangle.y] - origin,
                                               positions[triangle.z] - origin};
        errors[index] = faces.isCollapsed(face) ? 0 : shapeError.measure({face, fine.corners[index]}, &corners).error;
        if (reliefError)
            errors[index] += reliefError->ofRelief({face, withinFace(fine.corners[index])}).error;
    };
    parallelForEach(errors.size(), job, measureTriangle, 1024);
    return errors;
}

/// The meshes of those groups are left empty.
Model copyWithout(const Model& model, std::span<const MeshGroup> groups)
{
    std::set<const Mesh*> leftOut;
    for (const MeshGroup& group : groups)
        leftOut.insert(group.meshes.begin(), group.meshes.end());
    Model copy{{}, model.nodes, model.skins, model.clips, model.materials, model.source};
    for (const Shape& shape : model.shapes) {
        Shape& added = copy.shapes.emplace_back(Shape{shape.name, {}, shape.sourceId});
        for (const auto& [mesh, material, sourceId, name] : shape.primitives)
            added.primitives.push_back({leftOut.contains(&mesh) ? Mesh() : mesh, material, sourceId, name});
    }
    return copy;
}

} // namespace

bool isPlain(const Mesh& mesh, const SubdivideOptions& options)
{
    const bool isPlainLoop = options.scheme == Scheme::Loop && !mesh.triangles.empty() && !mesh.find(shellAttribute) &&
                             !hasNormals(&mesh) && !options.maxDeviation;
    return (isPlainLoop || options.scheme == Scheme::Linear) && !hasCreases(mesh) &&
           !mesh.find(attribute::vertexSharpness) && !isAdaptive(options) && !options.creaseAngle &&
           !options.displacement && options.only.empty() && options.except.empty() && options.selection == Selection();
}

std::vector<double> requireRoom(std::span<const MeshGroup> groups, std::uint64_t untouched,
                                const SubdivideOptions& options)
{
    std::vector<double> counts;
    auto total = double(untouched);
    for (const MeshGroup& group : groups) {
        double& count = counts.emplace_back();
        for (std::size_t member = 0; member < group.meshes.size(); ++member) {
            requireModestCoordinates(*group.meshes[member]);
            count += forecastTriangles(group, member, options);
            if (options.maxEdge)
                requireTrianglesSoFar(total + count, options.maxTriangles, "That longest edge");
        }
        total += count;
    }
    requireTriangles(total, options.maxTriangles, "Level " + std::to_string(options.level));
    return counts;
}

std::vector<FineMesh> splitGroup(const MeshGroup& group, const SubdivideOptions& options, Corners corners,
                                 const JobControl& job, const WeldedSurface* welded)
{
    if (options.maxEdge)
        return splitLongEdges(group, options, corners, job);
    std::vector<FineMesh> fine = splitUniformly(group, options, corners, job, welded);
    placeTexCoords(group, options, TexCoordsOf::Level, fine, withoutProgress(job));
    return fine;
}

Subdivider::Subdivider(const Model& model, SubdivideOptions options, const JobControl& job, Constraints constraints)
    : m_options(std::move(options)), m_input(model, m_options), m_steering(std::move(constraints.steering)),
      m_detail(m_steering->hasGoal() ? Detail::Adaptive : detailOf(m_options)),
      m_curvesMorphs(constraints.curvesMorphs && m_options.scheme == Scheme::Curved), m_copies(constraints.copies)
{
    m_copies.resize(model.shapes.size(), 1);
    if (m_options.budget)
        requireBudget(countMeshes(model).triangles, *m_options.budget, m_options.maxTriangles);
    if (isSmoothing(m_options.scheme)) {
        m_input.welded = weldEach(m_input.parts.groups, withoutProgress(job));
        if (std::optional<Model> apart =
                withShellsApart(model, m_input.parts.groups, m_input.welded, withoutProgress(job)))
            m_input.replace(std::move(*apart));
        if (m_detail == Detail::Adaptive)
            m_input.welded.clear();
    }
    ReadyPolygons ready = readyPolygons(m_input.model(), m_input.parts.groups, m_options, withoutProgress(job));
    m_pairedTriangles = ready.pairedTriangles;
    if (ready.model)
        m_input.replace(std::move(*ready.model));
    const auto countFor = [&](Detail counted) {
        const SubdivideOptions unrefined{.level = 0, .maxTriangles = m_options.maxTriangles};
        m_counts = requireRoom(m_input.parts.groups, m_input.parts.untouchedTriangles(),
                               m_detail == counted ? m_options : unrefined);
    };
    countFor(Detail::Level);
    prepareModel(constraints, withoutProgress(job));
    // Only now, as preparing may flip long edges away.
    if (m_detail == Detail::EdgeLength)
        countFor(Detail::EdgeLength);
}

void Subdivider::prepareModel(const Constraints& constraints, const JobControl& job)
{
    const bool smooths = isSmoothing(m_options.scheme);
    const bool movesVertices =
        m_options.level > 0 || (smooths && m_options.atLimit) || m_options.displacement || m_detail != Detail::Level;
    const bool rounds = movesVertices && m_options.scheme != Scheme::Linear && m_options.strength > 0;
    if (rounds || m_options.displacement || constraints.repairsNormals)
        m_repairedNormals = repairNormals(m_input, !m_options.displacement, job);
    // A relief is meant to change the shading, and a cage's maps are made for its smooth surface.
    if ((rounds || m_options.creaseAngle) && !m_options.displacement && !(smooths && m_options.smoothsTexCoords))
        keepShadingUnderMaps(m_input, constraints.hasGuessedNormals);
    if (rounds && holdsTextures(m_options))
        creaseSlidingSeams(m_input, m_options, job);
    std::vector<MeshGroup>& groups = m_input.parts.groups;
    if (m_options.creaseAngle || (smooths && movesVertices && anyHasCreases(groups)))
        m_input.replace(withCreases(m_input.model(), groups, m_options, job));
    if (rounds && !smooths)
        prepareCurves(m_input, m_options, constraints.hasGuessedNormals, job);
    pinSharedBorders(m_input.model(), m_options, groups);
    if (rounds && !smooths)
        limitEdgeStrengths(m_input.model(), groups, m_options, job);
    if (rounds && smooths && m_options.maxDeviation)
        limitVertexStrengths(m_input.model(), groups, m_options, job);
}

void Subdivider::prepareSurfaces(const JobControl& job)
{
    if (m_faces)
        return;
    m_faces.emplace(m_input.model(), m_input.parts.groups, m_options, job);
    if (m_options.displacement)
        m_relief.emplace(*m_faces, m_options, withoutProgress(job));
}

void Subdivider::prepareMeasure(const JobControl& job)
{
    if (m_shapeError)
        return;
    prepareSurfaces(subJob(job, 0, 0.2));
    m_shapeError.emplace(*m_faces, subJob(job, 0.2, 1));
    if (m_relief)
        m_reliefError.emplace(*m_relief, *m_shapeError, m_options.maxError, job);
}

const Measure& Subdivider::surfaceError() const
{
    return m_reliefError ? static_cast<const Measure&>(*m_reliefError) : *m_shapeError;
}

std::uint64_t Subdivider::untouchedTrianglesCounted() const
{
    const std::set<const Mesh*> untouched(m_input.parts.untouched.begin(), m_input.parts.untouched.end());
    std::uint64_t triangles = 0;
    for (std::size_t shape = 0; shape < m_copies.size(); ++shape) {
        for (const Primitive& primitive : m_input.model().shapes[shape].primitives)
            triangles += untouched.contains(&primitive.mesh) ? m_copies[shape] * primitive.mesh.triangles.size() : 0;
    }
    return triangles;
}

void Subdivider::prepareRefiner(const JobControl& job)
{
    const bool isSlow = m_steering->isSlowToPrepare() && !m_measure;
    prepareMeasure(subJob(job, 0, isSlow ? 0.05 : 0.8));
    if (!m_measure)
        m_measure = &m_steering->prepare(*m_faces, surfaceError(), m_shapeError->noise(), subJob(job, 0.05, 0.98));
    m_refiner.emplace(*m_faces, *m_measure, m_copies, untouchedTrianglesCounted(), subJob(job, isSlow ? 0.98 : 0.8, 1));
    m_steering->restrict(*m_refiner);
    if (!m_options.budget && !m_steering->isBounded() && m_options.maxError &&
        *m_options.maxError < m_shapeError->noise() && m_refiner->history()[0].maxError > 0)
        throw LimitError(
            "An error that small is below the precision of the model's coordinates. Allow a larger one, or "
            "move the model nearer the origin.");
}

std::vector<FineMesh> Subdivider::splitEvenly(Corners corners, const JobControl& job) const
{
    const double total = std::accumulate(m_counts.begin(), m_counts.end(), 0.0);
    std::vector<FineMesh> meshes;
    double done = 0;
    for (std::size_t group = 0; group < m_counts.size(); ++group) {
        std::ranges::move(splitGroup(m_input.parts.groups[group], m_options, corners,
                                     subJob(job, done / total, (done + m_counts[group]) / total),
                                     m_input.welded.empty() ? nullptr : &m_input.welded[group]),
                          std::back_inserter(meshes));
        done += m_counts[group];
    }
    return meshes;
}

Subdivider::Result Subdivider::subdivide(Measuring measuring, const JobControl& job)
{
    if (m_detail == Detail::Adaptive)
        return refineTo(m_options.budget, job);
    if (measuring == Measuring::Off && !m_options.displacement && !m_curvesMorphs)
        return gather(splitEvenly(Corners::Drop, job), {});
    std::vector<FineMesh> meshes = splitEvenly(Corners::Keep, subJob(job, 0, 0.1));
    curveMorphsOf(meshes, withoutProgress(job));
    std::vector<Buffer<float>> errors;
    const double untilMeasured = measuring == Measuring::Off ? 0.1 : m_options.displacement ? 0.8 : 1;
    if (measuring == Measuring::On) {
        prepareMeasure(subJob(job, 0.1, 0.3));
        errors = measureLevel(meshes, subJob(job, 0.3, untilMeasured));
    }
    if (m_options.displacement) {
        prepareSurfaces(withoutProgress(job));
        displace(*m_relief, MadeBy::Level, meshes, subJob(job, untilMeasured, 1));
    }
    return gather(std::move(meshes), std::move(errors));
}

std::vector<Buffer<float>> Subdivider::measureLevel(std::span<const FineMesh> meshes, const JobControl& job) const
{
    std::vector<Buffer<float>> errors;
    std::size_t firstFace = 0;
    for (const FineMesh& fine : meshes) {
        const std::size_t endFace = firstFace + fine.faceStarts.size() - 1;
        const auto faces = double(m_faces->size());
        errors.push_back(measureMesh(*m_faces, *m_shapeError, m_reliefError ? &*m_reliefError : nullptr, firstFace,
                                     fine, subJob(job, double(firstFace) / faces, double(endFace) / faces)));
        firstFace = endFace;
    }
    return errors;
}

Buffer<float> errorsBy(const Measure& measure, const Refiner& refiner, const JobControl& job)
{
    const Triangulation& mesh = refiner.triangulation();
    Buffer<float> errors(mesh.size());
    const auto measureTriangle = [&](std::size_t triangle) {
        errors[triangle] = measure.reported(mesh.subTriangleOf(Triangulation::Index(triangle)));
    };
    parallelForEach(errors.size(), job, measureTriangle, 1024);
    return errors;
}

void Subdivider::curveMorphsOf(std::span<FineMesh> meshes, const JobControl& job) const
{
    for (std::size_t index = 0; m_curvesMorphs && index < m_input.parts.groups.size(); ++index) {
        const MeshGroup& group = m_input.parts.groups[index];
        curveMorphs(group, m_options, meshes.first(group.meshes.size()), job);
        meshes = meshes.subspan(group.meshes.size());
    }
}

AssembledMeshes Subdivider::assemble(const Refiner& refiner, std::span<const float> errors, const JobControl& job) const
{
    AssembledMeshes assembled = assembleMeshes(*m_faces, refiner.triangulation(), errors, job);
    std::span<FineMesh> rest = assembled.meshes;
    for (const MeshGroup& group : m_input.parts.groups) {
        placeTexCoords(group, m_options, TexCoordsOf::Refiner, rest.first(group.meshes.size()), withoutProgress(job));
        rest = rest.subspan(group.meshes.size());
    }
    if (m_relief)
        displace(*m_relief, MadeBy::Refiner, assembled.meshes, withoutProgress(job));
    return assembled;
}

Model Subdivider::makeTrial(const Refiner& refiner, const JobControl& job) const
{
    AssembledMeshes assembled = assemble(refiner, Buffer<float>(refiner.triangulation().size(), 0.0F), job);
    Model trial{.shapes = m_input.model().shapes, .nodes = m_input.model().nodes, .skins = m_input.model().skins};
    auto fine = assembled.meshes.begin();
    for (const MeshGroup& group : m_input.parts.groups) {
        for (const auto& [shape, primitive] : group.members)
            restoreShading(trial.shapes[shape].primitives[primitive].mesh = std::move(fine++->mesh));
    }
    return trial;
}

Buffer<TriangleError> Subdivider::checkEveryPose(const Refiner::Goal& goal, ErrorReport::Stop& stop,
                                                 ShapeError::OtherPoses found, const JobControl& job)
{
    for (;;) {
        m_shapeError->measureOtherPoses(m_refiner->triangulation(), found, job);
        const std::uint64_t before = m_refiner->count();
        if (!m_steering->boundsSurfaceError() || stop != ErrorReport::Stop::MaxError ||
            !m_refiner->requeue(found.triangleErrors, goal.maxError))
            return std::move(found.triangleErrors);
        stop = m_refiner->refine(goal, job);
        if (m_refiner->count() == before)
            return std::move(found.triangleErrors);
    }
}

Subdivider::Result Subdivider::refineTo(std::optional<std::uint64_t> budget, const JobControl& whole)
{
    const double preparing = m_steering->isSlowToPrepare() && !m_refiner ? 0.85 : 0.15;
    prepareRefiner(subJob(whole, 0, preparing));
    const JobControl job = subJob(whole, preparing, 1);
    const Refiner::Goal goal{m_options.maxError.value_or(m_steering->tolerance()), budget.value_or(UINT64_MAX),
                             m_options.maxTriangles};
    const auto trialOf = [&](const Refiner& refiner) { return makeTrial(refiner, withoutProgress(job)); };
    // The last of a budget goes to the places that are worst in the poses that the measure passes over.
    ShapeError::OtherPoses found;
    const bool looksAhead = budget && m_shapeError->hasOtherPoses() && m_steering->boundsSurfaceError();
    if (looksAhead && m_refiner->refine({goal.maxError, *budget - *budget / 32, goal.maxTriangles},
                                        subJob(job, 0, 0.75)) == ErrorReport::Stop::Budget) {
        m_shapeError->measureOtherPoses(m_refiner->triangulation(), found, withoutProgress(job));
        m_refiner->requeue(found.triangleErrors, m_refiner->history().back().maxError);
    }
    ErrorReport::Stop stop = m_steering->run(m_refiner, goal, trialOf, subJob(job, looksAhead ? 0.75 : 0, 0.8));
    const Buffer<TriangleError> inOtherPoses = checkEveryPose(goal, stop, std::move(found), withoutProgress(job));
    const JobControl measuring = subJob(job, 0.8, 0.9);
    Buffer<float> ofTriangles =
        m_measure == &surfaceError() ? m_refiner->errors(measuring) : errorsBy(surfaceError(), *m_refiner, measuring);
    for (std::size_t triangle = 0; triangle < inOtherPoses.size(); ++triangle)
        ofTriangles[triangle] = std::max(ofTriangles[triangle], inOtherPoses[triangle].error);
    AssembledMeshes assembled = assemble(*m_refiner, ofTriangles, subJob(job, 0.9, 1));
    curveMorphsOf(assembled.meshes, withoutProgress(job));
    Result result = gather(std::move(assembled.meshes), std::move(assembled.errors));
    result.error->stop = stop;
    const double reached = m_steering->conclude(*result.error, *m_refiner, goal, withoutProgress(job));
    result.error->history = m_refiner->history();
    if (result.error->history.back().triangles < m_refiner->count())
        result.error->history.push_back({m_refiner->count(), reached});
    return result;
}

double Subdivider::expectedTriangles(const JobControl& job)
{
    prepareRefiner(job);
    m_refiner->refine({*m_options.maxError, 2 * m_refiner->count() + 10'000, addressableTriangles}, job);
    return m_refiner->expectedCount(*m_options.maxError);
}

/// Both lists follow the groups' meshes. Without a measure, there are no errors.
Subdivider::Result Subdivider::gather(std::vector<FineMesh> meshes, std::vector<Buffer<float>> errors) const
{
    Result result{.model = copyWithout(m_input.model(), m_input.parts.groups),
                  .changesShape = m_relief.has_value(),
                  .pairedTriangles = m_pairedTriangles,
                  .keptBase = m_relief && m_relief->hasBase(),
                  .repairedNormals = m_repairedNormals};
    if (m_relief)
        result.relief = reportOn(*m_relief, meshes);
    std::vector<std::size_t> firstOfShape;
    if (m_shapeError) {
        std::vector<Buffer<float>>& ofTriangles = result.error.emplace().ofTriangles;
        for (const Shape& shape : m_input.model().shapes) {
            firstOfShape.push_back(ofTriangles.size());
            for (const Primitive& primitive : shape.primitives)
                ofTriangles.emplace_back(primitive.mesh.triangles.size(), 0.0F);
        }
    }
    std::size_t index = 0;
    for (const MeshGroup& group : m_input.parts.groups) {
        for (const auto& [shape, primitive] : group.members) {
            const Mesh& coarse = m_input.model().shapes[shape].primitives[primitive].mesh;
            result.changesShape =
                result.changesShape || (m_options.scheme != Scheme::Linear && changesShape(coarse, meshes[index]));
            std::erase_if(
                meshes[index].mesh.attributes,
                [&, isRefined = meshes[index].mesh.triangles.size() > coarse.triangles.size()](const Attribute& own) {
                    return own.name == shellAttribute || (isRefined && own.name == attribute::vertexSharpness);
                });
            restoreShading(meshes[index].mesh);
            result.model.shapes[shape].primitives[primitive].mesh = std::move(meshes[index].mesh);
            if (result.error) {
                result.error->maxError = std::max<double>(result.error->maxError, std::ranges::max(errors[index]));
                result.error->ofTriangles[firstOfShape[shape] + primitive] = std::move(errors[index]);
            }
            ++index;
        }
    }
    // Curved edges are longer than the straight ones that were counted.
    requireTriangles(double(countMeshes(result.model).triangles), m_options.maxTriangles,
                     m_options.maxEdge ? "That longest edge" : "That error");
    return result;
}

} // namespace tessera::inline subdivision
