#include "support/plain_occlusion.h"

#include "base/attribute_view.h"
#include "base/parallel.h"

#include <tessera/sphere.h>

#if TESSERA_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <numbers>
#include <numeric>
#include <random>

namespace tessera::test {
namespace {

std::vector<const Mesh*> meshesOf(const Model& model)
{
    std::vector<const Mesh*> meshes;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives)
            meshes.push_back(&primitive.mesh);
    }
    return meshes;
}

class PlainTracer {
public:
    PlainTracer(const Model& model, int rays) : m_device(rtcNewDevice(nullptr)), m_scene(rtcNewScene(m_device))
    {
        for (const Mesh* mesh : meshesOf(model)) {
            RTCGeometry geometry = rtcNewGeometry(m_device, RTC_GEOMETRY_TYPE_TRIANGLE);
            std::ranges::copy(mesh->positions,
                              static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
                                  geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, mesh->positions.size())));
            std::ranges::copy(mesh->triangles,
                              static_cast<glm::uvec3*>(rtcSetNewGeometryBuffer(
                                  geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, mesh->triangles.size())));
            rtcCommitGeometry(geometry);
            rtcAttachGeometry(m_scene, geometry);
            rtcReleaseGeometry(geometry);
            for (const glm::vec3& position : mesh->positions)
                m_lift = std::max(m_lift, 3e-5F * glm::length(position));
        }
        rtcCommitScene(m_scene);
        for (int ray = 0; ray < rays; ++ray) {
            const double angle = ray * 2 * std::numbers::pi / std::numbers::phi;
            m_directions.emplace_back(std::sqrt((ray + 0.5) / rays) * glm::dvec2(std::cos(angle), std::sin(angle)),
                                      std::sqrt(1 - (ray + 0.5) / rays));
        }
    }
    PlainTracer(const PlainTracer&) = delete;
    PlainTracer& operator=(const PlainTracer&) = delete;
    ~PlainTracer()
    {
        rtcReleaseScene(m_scene);
        rtcReleaseDevice(m_device);
    }

    /// Rays below the plane do not count.
    [[nodiscard]] float openAt(const glm::vec3& position, const glm::vec3& normal, const glm::vec3& plane,
                               double reach) const
    {
        const glm::vec3 side = glm::normalize(glm::cross(normal, glm::vec3(0.3F, 0.5F, 0.8F)));
        const glm::mat3 basis(side, glm::cross(normal, side), normal);
        const glm::vec3 from = position + m_lift * plane;
        int counted = 0;
        int escaped = 0;
        for (const glm::vec3& local : m_directions) {
            const glm::vec3 to = basis * local;
            if (glm::dot(to, plane) <= 0)
                continue;
            RTCRay ray{from.x, from.y, from.z, 0, to.x, to.y, to.z, 0, float(reach), ~0U};
#if TESSERA_EMBREE >= 4
            rtcOccluded1(m_scene, &ray);
#else
            RTCIntersectContext context;
            rtcInitIntersectContext(&context);
            rtcOccluded1(m_scene, &context, &ray);
#endif
            ++counted;
            escaped += ray.tfar >= 0 ? 1 : 0;
        }
        return float(escaped) / float(std::max(counted, 1));
    }

private:
    RTCDevice m_device;
    RTCScene m_scene;
    float m_lift = 0;
    std::vector<glm::vec3> m_directions;
};

glm::vec3 crossOf(const Mesh& mesh, const glm::uvec3& triangle)
{
    return glm::cross(mesh.positions[triangle.y] - mesh.positions[triangle.x],
                      mesh.positions[triangle.z] - mesh.positions[triangle.x]);
}

struct Spot {
    std::size_t mesh;
    glm::uvec3 triangle;
    glm::vec3 weights;

    template <class Values>
    [[nodiscard]] auto interpolate(const Values& values) const
    {
        return values[triangle.x] * weights.x + values[triangle.y] * weights.y + values[triangle.z] * weights.z;
    }
};

std::vector<Spot> randomSpots(std::span<const Mesh* const> meshes, std::optional<std::size_t> only, int count)
{
    std::vector<Spot> triangles;
    std::vector<double> areas;
    for (std::size_t mesh = only.value_or(0); mesh <= only.value_or(meshes.size() - 1); ++mesh) {
        for (const glm::uvec3& triangle : meshes[mesh]->triangles) {
            triangles.push_back({mesh, triangle});
            areas.push_back(glm::length(crossOf(*meshes[mesh], triangle)));
        }
    }
    std::mt19937 random(1);
    std::discrete_distribution<std::size_t> byArea(areas.begin(), areas.end());
    std::exponential_distribution<float> weight;
    std::vector<Spot> spots(count);
    for (Spot& spot : spots) {
        spot = triangles[byArea(random)];
        spot.weights = {weight(random), weight(random), weight(random)};
        spot.weights /= spot.weights.x + spot.weights.y + spot.weights.z;
    }
    return spots;
}

} // namespace

std::vector<Buffer<float>> bakeAtVertices(const Model& model, int rays, double reach, const JobControl& job)
{
    const PlainTracer tracer(model, rays);
    std::vector<Buffer<float>> values;
    for (const Mesh* mesh : meshesOf(model)) {
        Buffer<float>& open = values.emplace_back(mesh->positions.size());
        const auto normals = viewAs<glm::vec3>(mesh->find(attribute::normal));
        parallelForEach(
            open.size(), job,
            [&](std::size_t vertex) {
                open[vertex] = tracer.openAt(mesh->positions[vertex], normals[vertex], normals[vertex], reach);
            },
            64);
    }
    return values;
}

double errorOverSurface(const Model& model, std::span<const Buffer<float>> open, std::optional<std::size_t> primitive,
                        int points, double reach)
{
    const PlainTracer tracer(model, 1024);
    const std::vector<const Mesh*> meshes = meshesOf(model);
    const std::vector<Spot> spots = randomSpots(meshes, primitive, points);
    // The squared error, and 1 if it counts.
    std::vector<glm::dvec2> found(spots.size(), glm::dvec2(0));
    const auto compare = [&](std::size_t index) {
        constexpr float leastSeen = 0.01F;
        const Spot& spot = spots[index];
        const Mesh& mesh = *meshes[spot.mesh];
        const glm::vec3 position = spot.interpolate(mesh.positions);
        const glm::vec3 normal = glm::normalize(spot.interpolate(viewAs<glm::vec3>(mesh.find(attribute::normal))));
        const glm::vec3 plane = glm::normalize(crossOf(mesh, spot.triangle));
        const float sky = tracer.openAt(position, normal, plane, HUGE_VAL);
        const float truth = std::isinf(reach) ? sky : tracer.openAt(position, normal, plane, reach);
        if (sky > leastSeen)
            found[index] = {std::pow(spot.interpolate(open[spot.mesh]) - truth, 2), 1};
    };
    parallelForEach(spots.size(), {}, compare, 16);
    const glm::dvec2 sum = std::accumulate(found.begin(), found.end(), glm::dvec2(0));
    return std::sqrt(sum.x / sum.y);
}

std::vector<Buffer<float>> openFractions(const Occlusion& occlusion)
{
    std::vector<Buffer<float>> open(occlusion.primitives.size());
    std::ranges::transform(occlusion.primitives, open.begin(), &Occlusion::OfPrimitive::open);
    return open;
}

std::vector<Buffer<float>> bakedValues(const Model& model)
{
    std::vector<Buffer<float>> values;
    for (const Mesh* mesh : meshesOf(model)) {
        Buffer<float>& reds = values.emplace_back();
        const Attribute* colors = mesh->find(attribute::color);
        for (std::size_t at = 0; colors && at < colors->values.size(); at += colors->components)
            reds.push_back(colors->values[at]);
    }
    return values;
}

Mesh boxBetween(const glm::vec3& low, const glm::vec3& high, bool inward)
{
    Mesh box{.attributes = {{std::string(attribute::normal), 3}}};
    for (int face = 0; face < 6; ++face) {
        const int axis = face % 3;
        const bool isHigh = face >= 3;
        const auto first = std::uint32_t(box.positions.size());
        for (int corner = 0; corner < 4; ++corner) {
            glm::bvec3 atHigh(isHigh);
            atHigh[(axis + 1) % 3] = corner == 1 || corner == 2;
            atHigh[(axis + 2) % 3] = corner >= 2;
            box.positions.push_back(glm::mix(low, high, atHigh));
            for (int k = 0; k < 3; ++k)
                box.attributes[0].values.push_back(k != axis ? 0.0F : isHigh != inward ? 1.0F : -1.0F);
        }
        for (const glm::uvec3 triangle : {glm::uvec3(0, 1, 2), glm::uvec3(0, 2, 3)})
            box.triangles.push_back(first +
                                    (isHigh != inward ? triangle : glm::uvec3(triangle.x, triangle.z, triangle.y)));
    }
    return box;
}

Mesh squareAt(float height, float halfSide)
{
    const float side = halfSide;
    Mesh square{{{-side, height, -side}, {-side, height, side}, {side, height, side}, {side, height, -side}},
                {{0, 1, 2}, {0, 2, 3}}};
    std::ranges::fill(addAttribute<glm::vec3>(square, attribute::normal), glm::vec3(0, 1, 0));
    square.attributes.push_back({std::string(attribute::texCoord), 2, {0, 0, 0, 1, 1, 1, 1, 0}});
    return square;
}

Model furnishedFloor()
{
    Mesh ball = makeSphere({.base = SphereBase::Icosahedron, .frequency = 4, .radius = 0.4});
    for (glm::vec3& position : ball.positions)
        position += glm::vec3(2.1, 0.33, 1.7);
    Model model{.shapes = {{"floor", {{squareAt(0, 4)}}},
                           {"ball", {{ball}}},
                           {"crate", {{boxBetween({-2.7, -0.02, 1.1}, {-1.9, 0.6, 1.9})}}},
                           {"table", {{boxBetween({-0.9, 0.7, -2.3}, {0.9, 0.76, -1.3})}}}}};
    for (const glm::vec3 foot : {glm::vec3(-0.8, 0, -2.2), {0.8, 0, -2.2}, {-0.8, 0, -1.4}, {0.8, 0, -1.4}})
        model.shapes.back().primitives.push_back({boxBetween(foot - 0.04F, foot + glm::vec3(0.04, 0.72, 0.04))});
    return model;
}

Model heapOfBalls()
{
    std::mt19937 random(1);
    std::uniform_real_distribution<float> place(-1.5, 1.5);
    Model model{.shapes = {{"heap"}}};
    for (int count = 0; count < 40; ++count) {
        Mesh ball = makeSphere({.base = SphereBase::Icosahedron, .frequency = 4, .radius = 0.3 + 0.015 * count});
        const glm::vec3 centre{place(random), place(random), place(random)};
        for (glm::vec3& position : ball.positions)
            position += centre;
        model.shapes[0].primitives.push_back({ball});
    }
    return model;
}

} // namespace tessera::test
