#include "bench/contest.h"
#include "bench/subjects.h"
#include "planet/patches/tile.h"
#include "scene/model_file.h"
#include "support/offscreen_scene.h"

#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <fmt/format.h>

#include <deque>

namespace tessera::bench {
namespace {

using test::OffscreenScene;

/// A whole frame: the scene's update, drawing and reading the picture back.
Work drawing(const char* scene, const QString& flags)
{
    const auto offscreen = std::make_shared<OffscreenScene>(scene, "samples=0 " + flags, glm::ivec2(1280, 720));
    return keeping([offscreen] {
        offscreen->input.clock += 1.0 / 60;
        return offscreen->picture();
    });
}

bool lookAlike(const QImage& a, const QImage& b)
{
    return test::differingPixels(a, b, 48) < a.width() * a.height() / 20;
}

/// Of the model that TESSERA_BENCH_CHARACTER names, or of the built-in figure. Both sides share its levels.
void enterCrowd()
{
    const auto offscreen = std::make_shared<OffscreenScene>("field", "samples=0 figure=true layout=crowd count=1000",
                                                            glm::ivec2(1280, 720));
    const QString path = qEnvironmentVariable("TESSERA_BENCH_CHARACTER");
    if (!path.isEmpty()) {
        Diagnostics warnings;
        offscreen->settings->set("model", ui::loadModel(path.toStdString(), {}, {}, warnings));
    }
    using Drawn = std::pair<std::uint64_t, QImage>;
    const auto drawingWith = [offscreen](const char* flag) {
        return keeping([=] {
            const ui::Frame frame = offscreen->set(flag).frame();
            return Drawn(frame.statistics.triangles, offscreen->draw(frame));
        });
    };
    const auto agree = [](const Drawn& adaptive, const Drawn& finest) {
        fmt::print("The crowd has {:.1f} times fewer triangles than at the finest level.\n",
                   double(finest.first) / double(adaptive.first));
        return lookAlike(adaptive.second, finest.second);
    };
    enter({"crowd of 1,000", "all at the finest level", path.isEmpty() ? 0.0 : 5.0, drawingWith("adaptive=true"),
           drawingWith("adaptive=false"), comparing<Drawn>(agree), 5});
}

/// Vertices shaded for each triangle, with a first-in, first-out cache of 32.
template <class Triangles>
double missesPerTriangle(const Triangles& triangles)
{
    std::deque<std::uint32_t> cache;
    double misses = 0;
    for (std::size_t corner = 0; corner < 3 * triangles.size(); ++corner) {
        const std::uint32_t vertex = triangles[corner / 3][int(corner % 3)];
        if (std::ranges::find(cache, vertex) != cache.end())
            continue;
        ++misses;
        cache.push_front(vertex);
        cache.resize(std::min<std::size_t>(cache.size(), 32));
    }
    return misses / double(triangles.size());
}

/// Vertices are numbered row by row, so this is the order of a plain nested loop.
template <class Triangle>
Buffer<Triangle> rowByRow(std::span<const Triangle> triangles)
{
    Buffer<Triangle> sorted(triangles);
    std::ranges::stable_sort(sorted, {}, [](const Triangle& t) { return std::max({t.x, t.y, t.z}); });
    return sorted;
}

Work drawingSphere(bool inRows)
{
    const auto offscreen =
        std::make_shared<OffscreenScene>("sphere", "samples=0 level=8 textured=false", glm::ivec2(1280, 720));
    ui::Frame frame = offscreen->frame();
    auto& item = std::get<ui::SurfaceItem>(frame.views[0].items[0]);
    Mesh mesh = *item.mesh;
    if (inRows)
        mesh.triangles = rowByRow<glm::uvec3>(mesh.triangles);
    item.mesh = std::make_shared<const Mesh>(std::move(mesh));
    return keeping([offscreen, frame] { return offscreen->draw(frame); });
}

} // namespace

void enterDrawing()
{
    enter({"Field of 10,000", "all at level 4", 3, drawing("field", "count=10000"),
           drawing("field", "count=10000 level=4 adaptive=false"), comparing<QImage>(lookAlike)});
    enter({"Field of 10,000, again", "variation 0", 0, drawing("field", "count=10000"),
           drawing("field", "count=10000 variation=0"), comparing<QImage>(lookAlike)});
    enter({"Field of 20", "all at level 7", 8, drawing("field", ""), drawing("field", "adaptive=false"),
           comparing<QImage>(lookAlike)});
    enterCrowd();
    enter({"drawing a level 8 sphere", "its triangles row by row", 0, drawingSphere(false), drawingSphere(true),
           comparing<QImage>(lookAlike)});
}

void reportVertexCache()
{
    fmt::print("\n| Vertices shaded for each triangle | Tessera's order | Row by row |\n|---|---|---|\n");
    const auto row = [](const char* name, auto triangles) {
        fmt::print("| {} | {:.2f} | {:.2f} |\n", name, missesPerTriangle(triangles),
                   missesPerTriangle(rowByRow(triangles)));
    };
    row("sphere, level 7", std::span<const glm::uvec3>(makeSphere({.frequency = 128}).triangles));
    row("subdivided mesh, level 6", std::span<const glm::uvec3>(subdivide(plainBall(1), {.level = 6}).triangles));
    row("planet patch", patchTriangles(0));
}

} // namespace tessera::bench
