#include "scene/sphere/evolution.h"

#include "base/text.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

/// Shares of the way to the next level at which each step starts. The rest at a level is on both sides of it.
constexpr double pointsAppear = 0.1;
constexpr double facesSplit = 0.33;
constexpr double pointsRise = 0.56;
constexpr double arrival = 0.9;

/// So that a clip rests on the last level.
constexpr double secondsAtTheEnd = 1;

/// Beyond it, there are too many to see.
constexpr int lastLevelWithPoints = 5;

SkinnedItem ghostSphere(double opacity)
{
    static const auto sphere =
        std::make_shared<const Mesh>(makeSphere({.base = SphereBase::Icosahedron, .frequency = 16}));
    return {.mesh = sphere,
            .material = {.color = {0.45, 0.62, 0.9, 0.22 * opacity}, .isDoubleSided = false, .isUnlit = true}};
}

std::string liftingWords(const SphereSettings& settings)
{
    return settings.base == SphereBase::Uv || settings.method == SphereMethod::Recursive
               ? "The new points rise to the sphere"
           : settings.method == SphereMethod::OnePass
               ? "The new points go to the sphere, above an even grid on the base"
               : "The new points go to the sphere, at equal arcs";
}

Caption captionOf(int level, double along, const Mesh& coarse, const Mesh& fine, const SphereSettings& settings)
{
    const auto count = [](std::size_t number) { return groupDigits(double(number)); };
    if (along < pointsAppear || along >= arrival) {
        const Mesh& resting = along < pointsAppear ? coarse : fine;
        return {.title = fmt::format("Level {}", along < pointsAppear ? level : level + 1),
                .detail = fmt::format("{} vertices, {} triangles", count(resting.positions.size()),
                                      count(resting.triangles.size())),
                .isHeadline = true};
    }
    // At the poles of a UV sphere, several start from one place.
    const std::string points =
        settings.base == SphereBase::Uv ? "New" : count(fine.positions.size() - coarse.positions.size()) + " new";
    const std::string step =
        along < facesSplit ? points + " points appear on the edges"
        : along < pointsRise
            ? fmt::format("The {} faces split into {}", count(coarse.triangles.size()), count(fine.triangles.size()))
            : liftingWords(settings);
    return {.title = fmt::format("From level {} to level {}", level, level + 1), .detail = step, .isHeadline = true};
}

} // namespace

std::vector<Statistics::Row> describeCounts(std::uint64_t vertices, std::uint64_t edges, std::uint64_t faces)
{
    return {{"Vertices", groupDigits(double(vertices))},
            {"Edges", groupDigits(double(edges))},
            {"Faces", groupDigits(double(faces))},
            {"V − E + F", std::to_string(std::int64_t(vertices + faces) - std::int64_t(edges))}};
}

bool Evolution::prepare(const JobContext& jobContext, const SphereOptions& options, int level)
{
    // Those that cost nothing are built at once, so that a story seldom has to wait.
    constexpr int cheapLevels = 6;
    while (level < cheapLevels && sphereTriangleCount(options.base, 2 << level) <= double(options.maxTriangles))
        ++level;
    const SphereOptions shape{
        .base = options.base, .method = options.method, .fit = options.fit, .maxTriangles = options.maxTriangles};
    return m_levels.request(jobContext, {shape, level}, [](const auto& key, const JobControl& job) {
        return makeSphereLodChain(key.first, key.second, job);
    });
}

SpheresItem Evolution::morphed(double position, const SphereSettings& settings, const SurfaceStyle& style) const
{
    const double level = std::ceil(position);
    const Decal decal = settings.sphereOptions(0).decal;
    return {.lod = m_levels.value().levels[std::size_t(level)],
            .instances = {{glm::vec3(0), float(1 - (level - position))}},
            .style = style,
            .decalFrame = decalFrame(decal),
            .decalSpan = decalSpan(decal),
            .isAlone = true};
}

SkinnedItem Evolution::newPoints(int level, double lift, double opacity)
{
    const SphereLod& lod = *m_levels.value().levels[level];
    if (std::exchange(m_pointsOf, m_levels.value().levels[level]) != m_pointsOf) {
        Mesh dots;
        Mesh lifted;
        for (std::size_t vertex = 0; vertex < lod.coarsePositions.size(); ++vertex) {
            if (const glm::vec4& start = lod.coarsePositions[vertex]; start.w == 0) {
                addLine(dots, start, start);
                const glm::vec3 way = lod.mesh.positions[vertex] - glm::vec3(start);
                addLine(lifted, way, way);
            }
        }
        dots.morphTargets = {{{{std::string(attribute::position), 3,
                                Buffer<float>(std::span(&lifted.positions[0].x, 3 * lifted.positions.size()))}}}};
        m_points = std::make_shared<const Mesh>(std::move(dots));
    }
    return {.mesh = m_points,
            .deformation = std::make_shared<const Deformation>(Deformation{.morphWeights = {float(lift)}}),
            .lines = Lines{rgb(0xffc53d), float(19 * std::pow(0.68, level - 1)), false, float(opacity)}};
}

std::vector<Item> Evolution::tell(double position, const SphereSettings& settings, const SurfaceStyle& style,
                                  Frame& frame)
{
    const auto level = int(position);
    const double along = position - level;
    const double lift = glm::smoothstep(pointsRise + 0.04, arrival - 0.04, along);
    const double emphasis =
        glm::smoothstep(pointsAppear, pointsAppear + 0.1, along) * (1 - glm::smoothstep(arrival - 0.02, 0.99, along));
    SpheresItem shape = morphed(std::ceil(position), settings, style);
    // Wires that are shaded into the faces would have a gap at each new point.
    shape.style.lineWidth = style.lineWidth.value_or(float(2.4 * std::pow(0.78, position)));
    std::vector<Item> items;
    if (along > 0) {
        shape.instances[0].morph = float(lift);
        shape.newEdges = float(glm::smoothstep(facesSplit, facesSplit + 0.12, along));
    }
    const Mesh& coarse = m_levels.value().levels[level]->mesh;
    const Mesh& fine = shape.lod->mesh;
    items.emplace_back(std::move(shape));
    if (emphasis > 0)
        items.emplace_back(ghostSphere(emphasis));
    if (emphasis > 0 && level < lastLevelWithPoints)
        items.emplace_back(newPoints(level + 1, lift, emphasis));

    const Caption caption = captionOf(level, along, coarse, fine, settings);
    const Mesh& counted = along < facesSplit ? coarse : fine;
    frame.annotations.captions = {caption};
    frame.statistics.triangles = counted.triangles.size();
    frame.statistics.vertices = counted.positions.size();
    frame.statistics.rows =
        describeCounts(counted.positions.size(), 3 * counted.triangles.size() / 2, counted.triangles.size());
    frame.statistics.summary = caption.title + ": " + lowerCase(caption.detail);
    frame.timeline = {std::max<double>(settings.lastLevel(), position) * secondsPerLevel + secondsAtTheEnd,
                      position * secondsPerLevel};
    return items;
}

} // namespace tessera::ui
