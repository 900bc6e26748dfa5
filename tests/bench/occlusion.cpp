#include "base/attribute_view.h"
#include "bench/contest.h"
#include "bench/subjects.h"

#include <tessera/occlusion.h>

#include <numbers>

#if TESSERA_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace tessera::bench {
namespace {

constexpr int rays = 256;

Buffer<float> bakePlainly(const Mesh& mesh)
{
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    std::ranges::copy(mesh.positions,
                      static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                                                      RTC_FORMAT_FLOAT3, 12, mesh.positions.size())));
    std::ranges::copy(mesh.triangles,
                      static_cast<glm::uvec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                                                       RTC_FORMAT_UINT3, 12, mesh.triangles.size())));
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);

    std::vector<glm::vec3> directions;
    for (int ray = 0; ray < rays; ++ray) {
        const double angle = ray * 2 * std::numbers::pi / std::numbers::phi;
        directions.emplace_back(std::sqrt((ray + 0.5) / rays) * glm::dvec2(std::cos(angle), std::sin(angle)),
                                std::sqrt(1 - (ray + 0.5) / rays));
    }
    Buffer<float> open(mesh.positions.size(), 0);
    for (std::size_t vertex = 0; vertex < open.size(); ++vertex) {
        const glm::vec3 normal = viewAs<glm::vec3>(mesh.find(attribute::normal))[vertex];
        const glm::vec3 side = glm::normalize(glm::cross(normal, glm::vec3(0.3F, 0.5F, 0.8F)));
        const glm::mat3 basis(side, glm::cross(normal, side), normal);
        const glm::vec3 from = mesh.positions[vertex] + 1e-4F * normal;
        for (const glm::vec3& local : directions) {
            const glm::vec3 to = basis * local;
            RTCRay ray{from.x, from.y, from.z, 0, to.x, to.y, to.z, 0, HUGE_VALF, ~0U};
#if TESSERA_EMBREE >= 4
            rtcOccluded1(scene, &ray);
#else
            RTCIntersectContext context;
            rtcInitIntersectContext(&context);
            rtcOccluded1(scene, &context, &ray);
#endif
            open[vertex] += ray.tfar >= 0 ? 1.0F / rays : 0;
        }
    }
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    return open;
}

} // namespace

void enterOcclusion()
{
    const auto model = std::make_shared<const Model>(skinnedFigure(82'000));
    enter({"occlusion bake", "single Embree rays, one thread", 2,
           keeping([=] { return computeOcclusion(*model, {rays}, job())[0]; }),
           keeping([=] { return bakePlainly(model->shapes[0].primitives[0].mesh); }),
           comparing<Buffer<float>>([](const Buffer<float>& a, const Buffer<float>& b) {
               double difference = 0;
               for (std::size_t vertex = 0; vertex < a.size(); ++vertex)
                   difference += std::abs(a[vertex] - b[vertex]);
               return difference / double(a.size()) < 0.02;
           })});
}

} // namespace tessera::bench
