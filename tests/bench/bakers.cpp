// Sets unwrapping and baking against xatlas and Blender, on the scans that are named. scripts/bench-simplify prepares
// its folder.

#include "bench/peer_programs.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "model/bounds.h"

#include <tessera/image_codec.h>
#include <tessera/pose.h>
#include <tessera/simplify.h>
#include <tessera/unwrap.h>

#include <QFile>
#include <fmt/format.h>

namespace tessera::bench {
namespace {

/// From four sides, in one grey material.
std::vector<RgbaImage> picturesOf(const char* path, const Box& bounds)
{
    Model model = readModel(path).model;
    model.source = nullptr;
    model.materials.resize(1);
    model.materials[0] = {.color = {0.5, 0.5, 0.5, 1}, .roughness = 0.5, .normalMap = model.materials[0].normalMap};
    model.shapes[0].primitives[0].material = 0;
    // Points without area, so that every model is framed alike.
    Mesh anchors;
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
        anchors.positions.push_back(
            glm::mix(bounds.low, bounds.high, glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2) * 1.1 - 0.05));
        anchors.triangles.push_back(glm::uvec3(corner));
    }
    model = posed(model, poseAt(model));
    model.shapes.push_back({.primitives = {{anchors}}});
    writeModel(model, "shown.glb");
    std::vector<RgbaImage> pictures;
    for (const int degrees : {20, 110, 200, 290}) {
        run(TESSERA_PROGRAM, QString("render mesh shown.glb --level 0 --size 1200x1200 --zoom 1.3 --transparent "
                                     "--force -o shown.png --orbit %1,15")
                                 .arg(degrees));
        QFile file("shown.png");
        file.open(QFile::ReadOnly);
        pictures.push_back(decodeImage({"shown.png", file.readAll().toStdString()}, Decoding::Texture).image);
    }
    return pictures;
}

/// The mean over the pixels that the original covers, in levels of 255.
double differenceOf(std::span<const RgbaImage> originals, const char* path, const Box& bounds)
{
    const std::vector<RgbaImage> pictures = picturesOf(path, bounds);
    glm::dvec2 sums(0);
    for (std::size_t view = 0; view < pictures.size(); ++view) {
        for (std::size_t pixel = 0; pixel < pictures[view].all().size(); ++pixel) {
            const glm::dvec4 a = originals[view].all()[pixel];
            const glm::dvec4 b = pictures[view].all()[pixel];
            sums += glm::dvec2(std::abs(a.g * a.a - b.g * b.a), a.a) / 255.0;
        }
    }
    return sums.x / sums.y;
}

/// Sander's L2 stretch, less 1, in percent.
double stretchOf(const Model& model)
{
    const Mesh& mesh = model.shapes[0].primitives[0].mesh;
    const auto texCoords = texCoordsOf(mesh, 0);
    glm::dvec3 sums(0);
    for (const glm::uvec3& corners : mesh.triangles) {
        const glm::dmat2 flat(texCoords[corners.y] - texCoords[corners.x], texCoords[corners.z] - texCoords[corners.x]);
        if (glm::determinant(flat) == 0)
            continue;
        const glm::dmat2x3 jacobian = glm::dmat2x3(mesh.positions[corners.y] - mesh.positions[corners.x],
                                                   mesh.positions[corners.z] - mesh.positions[corners.x]) *
                                      glm::inverse(flat);
        const double area = glm::length(areaNormal(mesh.positions, corners));
        sums += glm::dvec3(area * (glm::dot(jacobian[0], jacobian[0]) + glm::dot(jacobian[1], jacobian[1])) / 2,
                           std::abs(glm::determinant(flat)), area);
    }
    return 100 * (std::sqrt(sums.x * sums.y) / sums.z - 1);
}

void compareBakes(const Model& scan)
{
    const double ours =
        secondsOf([] { run(TESSERA_PROGRAM, "simplify scan.obj --budget 5000 --bake 2048 --force -o ours.glb"); });
    const double blenders = reportedSeconds(run("blender", blenderFlags + "blender_bake.py"));
    const Box bounds = roughBounds(scan);
    const std::vector<RgbaImage> originals = picturesOf("scan.obj", bounds);
    fmt::print(" {:.1f} s, {:.2f} | {:.1f} s, {:.2f} |", ours, differenceOf(originals, "ours.glb", bounds), blenders,
               differenceOf(originals, "made.glb", bounds));

    const Model coarse = writeScan(simplify(scan, {.budget = 5000, .measuresError = false}).model);
    Model unwrapped;
    AtlasReport atlas;
    const double seconds = secondsOf([&] { atlas = unwrap(unwrapped = coarse); });
    const QString ofXatlas = run("node", "xatlas.mjs");
    fmt::print(" {}, {:.2f}%, {:.2f} s, {:.0f}% | {}, {:.2f}%, {:.2f} s |\n", atlas.charts, stretchOf(unwrapped),
               seconds, 100 * atlas.usedShare, ofXatlas.section('\n', 0, 0).toInt(),
               stretchOf(readModel("made.obj").model), reportedSeconds(ofXatlas));
}

} // namespace
} // namespace tessera::bench

int main(int argc, char** argv)
try {
    using namespace tessera;
    fmt::print("| Scan | Tessera: time, difference | Blender | Tessera: charts, stretch, time, use | xatlas |\n");
    for (const std::filesystem::path path : std::span(argv, std::size_t(argc)).subspan(1)) {
        fmt::print("| {} |", path.stem().string());
        bench::compareBakes(bench::writeScan(readModel(path).model));
        static_cast<void>(std::fflush(stdout));
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
