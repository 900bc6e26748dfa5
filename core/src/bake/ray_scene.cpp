#include "bake/ray_scene.h"

#include <tessera/error.h>

#if TESSERA_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <cstring>

namespace tessera::inline baking {

RayDevice::RayDevice(int threads)
{
    // On processors that slow down for 512-bit instructions Embree avoids them, but a packet fills them and gains more.
    const std::string configuration = "frequency_level=simd512,threads=" + std::to_string(threads);
    if (RTCDevice device = rtcNewDevice(configuration.c_str()))
        m_handle.reset(device, rtcReleaseDevice);
    requireNoError();
}

void RayDevice::requireNoError() const
{
    const RTCError error = rtcGetDeviceError(m_handle.get());
    if (error == RTC_ERROR_CANCELLED)
        throw Cancelled();
    if (error == RTC_ERROR_OUT_OF_MEMORY)
        throw std::bad_alloc();
    if (error != RTC_ERROR_NONE)
        throw Error("Embree failed with error " + std::to_string(error) + ", so nothing can be baked.");
}

RayScene::RayScene(const RayDevice& device, std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles,
                   const JobControl& job)
    : m_handle(rtcNewScene(device.m_handle.get()), rtcReleaseScene)
{
    RTCScene scene = m_handle.get();
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST); // or rays slip between triangles

    const std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)> geometry(
        rtcNewGeometry(device.m_handle.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
    const auto copy = [&](RTCBufferType type, RTCFormat format, auto values) {
        void* buffer = rtcSetNewGeometryBuffer(geometry.get(), type, 0, format, sizeof values[0], values.size());
        device.requireNoError();
        std::memcpy(buffer, values.data(), values.size_bytes());
    };
    if (!triangles.empty()) {
        copy(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, positions);
        copy(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, triangles);
        rtcCommitGeometry(geometry.get());
        rtcAttachGeometry(scene, geometry.get());
    }
    std::stop_token stop = job.stop;
    rtcSetSceneProgressMonitorFunction(
        scene, [](void* token, double) { return !static_cast<std::stop_token*>(token)->stop_requested(); }, &stop);
    rtcCommitScene(scene);
    device.requireNoError();
}

unsigned RayScene::escaping(const Packet& packet, float reach) const
{
    alignas(64) int valid[packetSize];
    RTCRay16 rays{};
    for (int lane = 0; lane < packetSize; ++lane) {
        valid[lane] = (packet.active >> lane & 1) != 0 ? -1 : 0;
        rays.org_x[lane] = packet.origins[0][lane];
        rays.org_y[lane] = packet.origins[1][lane];
        rays.org_z[lane] = packet.origins[2][lane];
        rays.dir_x[lane] = packet.directions[0][lane];
        rays.dir_y[lane] = packet.directions[1][lane];
        rays.dir_z[lane] = packet.directions[2][lane];
        rays.tfar[lane] = reach;
        rays.mask[lane] = ~0U;
    }
#if TESSERA_EMBREE >= 4
    rtcOccluded16(valid, m_handle.get(), &rays);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded16(valid, m_handle.get(), &context, &rays);
#endif
    unsigned open = 0;
    for (int lane = 0; lane < packetSize; ++lane)
        open |= unsigned(rays.tfar[lane] >= 0) << lane;
    return open & packet.active;
}

std::optional<RayScene::Hit> RayScene::firstHit(const glm::vec3& origin, const glm::vec3& direction, float from,
                                                float to) const
{
    RTCRayHit query{{origin.x, origin.y, origin.z, from, direction.x, direction.y, direction.z, 0, to, ~0U}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if TESSERA_EMBREE >= 4
    rtcIntersect1(m_handle.get(), &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(m_handle.get(), &context, &query);
#endif
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return std::nullopt;
    return Hit{query.hit.primID, query.ray.tfar, {1 - query.hit.u - query.hit.v, query.hit.u, query.hit.v}};
}

} // namespace tessera::inline baking
