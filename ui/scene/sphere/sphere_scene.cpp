#include "scene/sphere/sphere_scene.h"

#include "scene/orbit_camera.h"

#include "base/limits.h"
#include "lod/level_choice.h"

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include <bit>

namespace tessera::ui {
namespace {

/// Zoom scales the sphere's size on screen, so the camera comes ever closer to the surface but never passes it.
Subject sphereSubject(const SphereSettings& settings, const glm::ivec2& size)
{
    const double outlineSlope = 0.84 * narrowHalfView(settings, size) * settings.zoom;
    return {.distance = std::sqrt(1 + 1 / (outlineSlope * outlineSlope))};
}

glm::dmat4 spin(const FrameInput& input)
{
    constexpr double degreesPerSecond = 20;
    return glm::rotate(glm::dmat4(1), glm::radians(input.clock * degreesPerSecond), {0, 1, 0});
}

std::vector<double> levelErrors(SphereOptions options, const JobControl& job)
{
    std::vector<double> errors;
    for (const int top = std::exchange(options.frequency, 1); options.frequency <= top; options.frequency *= 2)
        errors.push_back(measureSphere(options, job).maxError);
    return errors;
}

} // namespace

Frame SphereScene::update(const Settings& anySettings, const FrameInput& input)
{
    const auto& settings = static_cast<const SphereSettings&>(anySettings);
    Frame frame{.size = input.size,
                .background = settings.background,
                .samples = settings.samples,
                .animating = !settings.paused && settings.speed > 0};
    View& view = frame.views.emplace_back(
        View{.rect = {.size = input.size}, .camera = orbitCamera(settings, sphereSubject(settings, input.size))});
    const double radiusPixels = Projection(settings.fov, input.size).pixelsPerUnit(view.camera.view[3], 1);

    SphereOptions options = settings.sphereOptions(m_context.workplace.maxTriangles);
    options.frequency = 1 << settings.level;
    if (settings.adaptive) {
        const SphereOptions shape{.frequency = options.frequency, .maxTriangles = options.maxTriangles};
        frame.settled = m_levelErrors.request(m_context.workplace, shape, levelErrors);
        if (frame.settled) {
            m_adaptiveLevel =
                chooseLevel(m_levelErrors.value(), settings.pixelError / radiusPixels, m_adaptiveLevel).level;
            options.frequency = 1 << m_adaptiveLevel;
        }
    }
    frame.settled =
        frame.settled && m_sphere.request(m_context.workplace, options, [](const auto& key, const JobControl& job) {
            return Built{key, std::make_shared<const Mesh>(makeSphere(key, job)),
                         measureSphere(key, {.stop = job.stop})};
        });
    const Built& built = m_sphere.value();
    if (!built.mesh)
        return frame;

    if (frame.settled)
        m_look = settings.texturedLook(m_context);
    const int level = std::countr_zero(unsigned(built.options.frequency));
    if (settings.colorBy == SphereColoring::Level) {
        m_look.color = levelColor(level);
        m_look.texture = nullptr;
        frame.annotations.legend = levelLegend(0, settings.level);
    }
    view.items.emplace_back(SurfaceItem{built.mesh, spin(input), m_look});

    Statistics& statistics = frame.statistics;
    statistics.triangles = built.mesh->triangles.size();
    statistics.vertices = built.mesh->positions.size();
    const std::string triangles = groupDigits(double(statistics.triangles));
    statistics.summary = settings.adaptive
                             ? fmt::format("Adaptive: level {} of {}, {} triangles", level, settings.level, triangles)
                             : fmt::format("Level {}, {} triangles", level, triangles);
    statistics.rows = {
        {"Triangles", triangles},
        {"Vertices", groupDigits(double(statistics.vertices))},
        {"Error", fmt::format("{:.3g} ({:.2f} px)", built.quality.maxError, built.quality.maxError * radiusPixels)}};
    return frame;
}

std::string SphereScene::handle(const Gesture& gesture, Settings& anySettings, const FrameInput& input)
{
    auto& settings = static_cast<SphereSettings&>(anySettings);
    const Subject subject = sphereSubject(settings, input.size);
    moveOrbitCamera(gesture, settings, subject, input.size, std::min(1.0, (subject.distance - 1) / 2));
    if (gesture.kind != Gesture::Kind::Pick)
        return {};
    const Ray ray = rayThrough(orbitCamera(settings, subject), {.size = input.size}, gesture.position);
    const auto hit = hitSphere(ray, glm::dvec3(0), 1);
    if (!hit)
        return "Ctrl+click the sphere to move the decal";
    return settings.placeDecal((ray.origin + ray.direction * *hit) * glm::dmat3(spin(input)));
}

} // namespace tessera::ui
