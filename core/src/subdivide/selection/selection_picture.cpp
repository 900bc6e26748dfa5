#include <tessera/subdivide.h>

#include "base/parallel.h"
#include "model/validation.h"
#include "subdivide/relief/relief_layout.h"
#include "subdivide/selection/selected_surface.h"

namespace tessera {
namespace {

/// Halves the longest edge of each face until it is clear on which side of an outline the pieces lie.
class OutlineTracer {
public:
    using Cover = FaceMask::Cover;

    OutlineTracer(const RestSurface& surface, Mesh& mesh, const JobControl& job)
        : m_surface(surface), m_toWorld(glm::inverse(surface.frame())), m_mesh(mesh), m_job(job)
    {
    }

    /// `valueAt` is above one half inside. `step` is the longest edge on the outline.
    template <class CoverOf, class ValueAt>
    void trace(double step, const CoverOf& coverOf, const ValueAt& valueAt)
    {
        std::vector<SubTriangle> pending;
        for (std::uint32_t face = 0; face < m_surface.size(); ++face)
            pending.push_back({face, faceCorners});
        for (std::size_t done = 0; !pending.empty(); ++done) {
            if (done % 4096 == 0)
                checkpoint(m_job, 0);
            const SubTriangle piece = pending.back();
            pending.pop_back();
            const Cover cover = m_surface[piece.face].area > 0 ? coverOf(piece) : Cover::None;
            const glm::mat3 weights = cornerWeightsOf(piece);
            const glm::mat3 corners = m_surface[piece.face].corners * weights;
            const glm::vec3 lengths(glm::distance(corners[0], corners[1]), glm::distance(corners[1], corners[2]),
                                    glm::distance(corners[2], corners[0]));
            const int edge = indexOfLargest(lengths);
            if (cover == Cover::Full) {
                addInside(corners, glm::vec3(1));
            } else if (cover == Cover::Part && lengths[edge] <= step) {
                addInside(corners, {valueAt(piece.face, weights[0]), valueAt(piece.face, weights[1]),
                                    valueAt(piece.face, weights[2])});
            } else if (cover == Cover::Part) {
                for (const int replaced : {edge, (edge + 1) % 3})
                    pending.emplace_back(piece).corners[replaced] =
                        (piece.corners[edge] + piece.corners[(edge + 1) % 3]) / 2.0F;
            }
        }
    }

private:
    void addInside(const glm::mat3& corners, const glm::vec3& values)
    {
        const auto first = std::uint32_t(m_mesh.positions.size());
        for (int k = 0; k < 3; ++k) {
            const int next = (k + 1) % 3;
            if (values[k] > 0.5F)
                m_mesh.positions.push_back(m_toWorld * glm::dvec4(corners[k], 1));
            if ((values[k] > 0.5F) != (values[next] > 0.5F))
                m_mesh.positions.push_back(
                    m_toWorld *
                    glm::dvec4(glm::mix(corners[k], corners[next], (0.5F - values[k]) / (values[next] - values[k])),
                               1));
        }
        for (std::uint32_t last = first + 2; last < m_mesh.positions.size(); ++last)
            m_mesh.triangles.push_back({first, last - 1, last});
    }

    const RestSurface& m_surface;
    glm::dmat4 m_toWorld;
    Mesh& m_mesh;
    const JobControl& m_job;
};

} // namespace

SelectionPicture drawSelection(const Model& model, const SubdivideOptions& options, const JobControl& whole)
{
    validate(options);
    validate(model, Validation::Geometry);
    const JobControl job = withoutProgress(whole);
    SubdivideOptions flat = flatOptions(options);
    flat.displacement = options.displacement;
    flat.selection = options.selection;
    const SelectedSurface selected(model, flat, job);
    const double step = std::max(1.0 / 100, std::sqrt(selected.regions.area() / 5e4));
    SelectionPicture picture;
    const auto traceMask = [&](const FaceMask& mask) {
        OutlineTracer(selected.surface, picture.selected, job)
            .trace(
                step, [&](const SubTriangle& piece) { return mask.over(piece); },
                [&](std::size_t face, const glm::dvec3& weights) { return mask.at(face, weights).share(); });
    };
    if (!options.displacement || (!options.displacement->map.pixels && options.selection != Selection()))
        traceMask(
            FaceMask(selected.regions, chooseFaces(selected.regions, options.selection, job), {step, 0, false}, job));
    if (!options.displacement)
        return picture;
    const ReliefLayout layout(selected.regions, flat, job);
    if (layout.pattern)
        traceMask(*layout.pattern);
    for (const PlacedStamp& stamp : layout.stamps) {
        OutlineTracer(selected.surface, picture.stamped, job)
            .trace(
                stamp.width() / 120,
                [&](const SubTriangle& piece) {
                    return stamp.reaches(piece) ? FaceMask::Cover::Part : FaceMask::Cover::None;
                },
                [&](std::size_t face, const glm::dvec3& weights) { return stamp.at(face, weights).value; });
    }
    return picture;
}

} // namespace tessera
