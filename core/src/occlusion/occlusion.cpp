#include "base/attribute_view.h"
#include "base/parallel.h"
#include "model/animation.h"
#include "model/deformation.h"
#include "model/hierarchy.h"
#include "model/validation.h"
#include "occlusion/options.h"
#include "occlusion/ray_scene.h"
#include "occlusion/sample_points.h"

#include <tessera/error.h>
#include <tessera/occlusion.h>
#include <tessera/pose.h>

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <numbers>

namespace tessera {
namespace {

constexpr int lanes = RayScene::packetSize;
/// A smooth normal leans away from the real surface, and rays below that do not count. This allows for rounding.
constexpr float margin = 0.02F;

/// Appends every placement of every mesh, as it is posed. Returns the factor that it scaled them by.
double fillSoup(const Model& model, const Pose& pose, TriangleSoup& soup)
{
    for (const Placement& placement : placements(model)) {
        const Deformation deformation = deformationOf(model, placement, pose);
        for (const Primitive& primitive : model.shapes[placement.shape].primitives) {
            const Mesh mesh = deformed(primitive.mesh, deformation);
            const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
            if (soup.positions.size() + mesh.positions.size() > INT32_MAX ||
                soup.triangles.size() + mesh.triangles.size() > INT32_MAX / 2)
                throw LimitError("Occlusion can be baked for at most a billion placed triangles. Ask for less.");
            for (const glm::uvec3& triangle : mesh.triangles)
                soup.triangles.push_back(triangle + std::uint32_t(soup.positions.size()));
            for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
                soup.positions.push_back(mesh.positions[vertex]);
                soup.normals.push_back(normals.empty() ? glm::vec3(0) : normals[vertex]);
            }
        }
    }
    glm::dvec3 low(DBL_MAX);
    glm::dvec3 high(-DBL_MAX);
    for (const glm::dvec3 position : soup.positions) {
        if (!std::isfinite(position.x + position.y + position.z))
            throw LimitError("The posed model passes the range of 32-bit numbers. Scale it down.");
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    const double scale = glm::distance(low, high) > 0 ? 1 / glm::distance(low, high) : 1;
    for (glm::vec3& position : soup.positions)
        position = (glm::dvec3(position) - (low + high) / 2.0) * scale;
    soup.noise = float(glm::length(glm::max(-low, high)) * scale) * FLT_EPSILON;
    return scale;
}

/// A Fibonacci spiral on the disc, lifted to the hemisphere around +Z, which weights it by the cosine.
std::vector<glm::vec3> hemisphere(int rays)
{
    std::vector<glm::vec3> directions;
    for (int ray = 0; ray < rays; ++ray) {
        const double squared = (ray + 0.5) / rays;
        const double angle = ray * 2 * std::numbers::pi / std::numbers::phi;
        directions.emplace_back(std::sqrt(squared) * glm::dvec2(std::cos(angle), std::sin(angle)),
                                std::sqrt(1 - squared));
    }
    return directions;
}

/// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
glm::mat3 basisAround(const glm::vec3& z)
{
    const float sign = z.z < 0 ? -1 : 1;
    const float a = -1 / (sign + z.z);
    const float b = z.x * z.y * a;
    return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

/// One packet holds the same ray of neighbouring points.
void tracePoints(const RayScene& scene, const SamplePoints& points, std::span<const std::uint32_t> batch,
                 std::span<const glm::vec3> directions, float reach, std::span<float> open)
{
    assert(batch.size() <= lanes);
    RayScene::Packet packet{};
    // By component and then by lane, so that the compiler turns all sixteen directions at once.
    float bases[3][3][lanes] = {};
    float clearAbove[lanes] = {};
    int counted[lanes] = {};
    int escaped[lanes] = {};
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
        const glm::mat3 basis = basisAround(points.normals[batch[lane]]);
        for (int k = 0; k < 9; ++k) {
            packet.origins[k % 3][lane] = points.origins[batch[lane]][k % 3];
            bases[k / 3][k % 3][lane] = basis[k / 3][k % 3];
        }
        // A ray that rises more steeply than a plane leans is above that plane.
        const std::span<const glm::vec3> planes = points.planesAt(batch[lane]);
        clearAbove[lane] = planes.empty() ? 0 : glm::distance(planes[0], basis[2]) + margin;
    }
    for (const glm::vec3& local : directions) {
        for (int axis = 0; axis < 3; ++axis) {
            for (int lane = 0; lane < lanes; ++lane)
                packet.directions[axis][lane] =
                    bases[0][axis][lane] * local.x + bases[1][axis][lane] * local.y + bases[2][axis][lane] * local.z;
        }
        packet.active = 0;
        for (std::size_t lane = 0; lane < batch.size(); ++lane) {
            const auto isAbove = [&](const glm::vec3& plane) {
                return glm::dot(plane, {packet.directions[0][lane], packet.directions[1][lane],
                                        packet.directions[2][lane]}) > margin;
            };
            packet.active |=
                unsigned(local.z > clearAbove[lane] || std::ranges::any_of(points.planesAt(batch[lane]), isAbove))
                << lane;
        }
        const unsigned escaping = scene.escaping(packet, reach);
        for (int lane = 0; lane < lanes; ++lane) {
            counted[lane] += int(packet.active >> lane & 1);
            escaped[lane] += int(escaping >> lane & 1);
        }
    }
    for (std::size_t lane = 0; lane < batch.size(); ++lane)
        open[batch[lane]] = counted[lane] > 0 ? float(escaped[lane]) / float(counted[lane]) : 1;
}

} // namespace

void validate(const OcclusionOptions& options, const Model& model)
{
    if (options.rays < 1)
        throw OptionError("The occlusion option rays must be 1 or more.");
    if (options.distance && !(*options.distance > 0))
        throw OptionError("The occlusion option distance must be above 0.");
    if (options.clip < -1 || options.clip >= int(model.clips.size()))
        throw OptionError("The occlusion option clip must be one of the model's clips, or -1.");
    if (std::isnan(options.seconds))
        throw OptionError("The occlusion option seconds must be a number.");
}

std::vector<Buffer<float>> computeOcclusion(const Model& model, const OcclusionOptions& options, const JobControl& job)
{
    validate(model, Validation::Geometry);
    validate(options, model);
    std::vector<Buffer<float>> fractions;
    std::vector<std::size_t> firstOfShape;
    for (const Shape& shape : model.shapes) {
        firstOfShape.push_back(fractions.size());
        for (const Primitive& primitive : shape.primitives)
            fractions.emplace_back(primitive.mesh.positions.size(), 1.0F);
    }
    TriangleSoup soup;
    const double scale = fillSoup(
        model, options.clip < 0 ? bindPose(model) : samplePose(model, &model.clips[options.clip], options.seconds),
        soup);
    if (soup.triangles.empty())
        return fractions;
    checkpoint(job, 0);
    const RayScene scene(soup.positions, soup.triangles, job);
    const SamplePoints points(soup);
    const std::vector<glm::vec3> directions = hemisphere(options.rays);
    const auto reach = float(options.distance ? std::min(*options.distance * scale, 4.0) : 4.0);
    Buffer<float> open(points.order.size());
    parallelFor(open.size(), lanes * std::size_t(1 + 2048 / options.rays), job,
                [&](std::size_t begin, std::size_t end) {
                    for (; begin < end; begin += lanes)
                        tracePoints(scene, points,
                                    std::span(points.order).subspan(begin, std::min<std::size_t>(lanes, end - begin)),
                                    directions, reach, open);
                });

    std::vector<int> seen(model.shapes.size());
    const std::uint32_t* point = points.ofVertices.groupOf.data();
    for (const Placement& placement : placements(model)) {
        const auto times = float(++seen[placement.shape]);
        for (std::size_t k = 0; k < model.shapes[placement.shape].primitives.size(); ++k) {
            for (float& mean : fractions[firstOfShape[placement.shape] + k])
                mean = std::lerp(mean, open[*point++], 1 / times);
        }
    }
    return fractions;
}

void bakeOcclusion(Model& model, const OcclusionOptions& options, const JobControl& job)
{
    const std::vector<Buffer<float>> fractions = computeOcclusion(model, options, job);
    auto open = fractions.begin();
    for (Shape& shape : model.shapes) {
        for (Primitive& primitive : shape.primitives) {
            Mesh& mesh = primitive.mesh;
            if (!mesh.find(attribute::color))
                std::ranges::fill(addAttribute<glm::vec3>(mesh, attribute::color), glm::vec3(1));
            Attribute& colors = *mesh.find(attribute::color);
            for (std::size_t vertex = 0; vertex < open->size(); ++vertex) {
                for (std::size_t k = 0; k < std::min<std::size_t>(colors.components, 3); ++k)
                    colors.values[vertex * colors.components + k] *= (*open)[vertex];
            }
            ++open;
        }
    }
}

} // namespace tessera
