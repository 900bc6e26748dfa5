#pragma once

#include "support/random_mesh.h"

#include <QTest>

namespace tessera::test {

/// Which functions must find a fault: all, those that read vertices and keys, writers, or writers of materials.
enum class FoundBy { All, Readers, Writers, MaterialWriters };

/// Adds a row for each way in which a model can be wrong. The columns are "model"; "place", which the error must name;
/// and "foundBy".
inline void addBrokenModelRows()
{
    QTest::addColumn<Model>("model");
    QTest::addColumn<QString>("place");
    QTest::addColumn<FoundBy>("foundBy");
    using enum FoundBy;
    int rows = 0;
    const auto row = [&](const char* place, FoundBy foundBy, void (*spoil)(Model&, Mesh&)) {
        Model model = randomModel(6);
        spoil(model, model.shapes[0].primitives[1].mesh);
        QTest::addRow("%d %s", ++rows, place) << model << place << foundBy;
    };
    row("shapes[0].primitives[1].mesh.triangles", Readers,
        [](Model&, Mesh& mesh) { mesh.triangles[3].z = std::uint32_t(mesh.positions.size()); });
    row("mesh.positions", Readers, [](Model&, Mesh& mesh) { mesh.positions[2].y = NAN; });
    row("NORMAL", All, [](Model&, Mesh& mesh) { mesh.find(attribute::normal)->values.resize(3); });
    row("TEXCOORD_0", Writers, [](Model&, Mesh& mesh) {
        *mesh.find(attribute::texCoord) = {"TEXCOORD_0", 1, Buffer<float>(mesh.positions.size(), 0)};
    });
    row("_NONE", All, [](Model&, Mesh& mesh) { mesh.attributes.push_back({"_NONE"}); });
    row("morphTargets[0]", All, [](Model&, Mesh& mesh) { mesh.morphTargets[0].deltas[0].values.clear(); });
    row("mesh.influences", All, [](Model&, Mesh& mesh) { ++mesh.influencesPerVertex; });
    row("nodes[6].skin has no joint for bone 6", Readers, [](Model&, Mesh& mesh) { mesh.influences[0].bone = 6; });
    row("primitives[0].material is 2", MaterialWriters,
        [](Model& model, Mesh&) { model.shapes[0].primitives[0].material = 2; });
    row("nodes[2].parent is 7", All, [](Model& model, Mesh&) { model.nodes[2].parent = 7; });
    row("its own ancestor", All, [](Model& model, Mesh&) { model.nodes[0].parent = 4; });
    row("nodes[6].shape is 1", All, [](Model& model, Mesh&) { model.nodes[6].shape = 1; });
    row("nodes[6].skin is -2", All, [](Model& model, Mesh&) { model.nodes[6].skin = -2; });
    row("nodes[1].translation", All, [](Model& model, Mesh&) { model.nodes[1].scale.x = INFINITY; });
    row("materials[0].color", Writers, [](Model& model, Mesh&) { model.materials[0].color.g = NAN; });
    row("clips[0].channels has", Writers, [](Model& model, Mesh&) { model.clips[0].channels[6].values[0] = NAN; });
    row("skins[0].joints", All, [](Model& model, Mesh&) { model.skins[0].joints[5] = -1; });
    row("skins[1].joints is empty", Writers, [](Model& model, Mesh&) { model.skins.emplace_back(); });
    row("skins[0].inverseBindMatrices", All,
        [](Model& model, Mesh&) { model.skins[0].inverseBindMatrices.pop_back(); });
    row("clips[0].channels[1].node is 7", All, [](Model& model, Mesh&) { model.clips[0].channels[1].node = 7; });
    row("channels[1].times is empty", All, [](Model& model, Mesh&) { model.clips[0].channels[1].times.clear(); });
    row("channels[1].times must", Readers, [](Model& model, Mesh&) { model.clips[0].channels[1].times = {1, 0}; });
    row("channels[1].values", All, [](Model& model, Mesh&) { model.clips[0].channels[1].values.resize(6); });
    row("channels[6].values", All, [](Model& model, Mesh&) { model.clips[0].channels[6].values.clear(); });
}

} // namespace tessera::test
