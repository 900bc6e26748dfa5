#include "bench/contest.h"
#include "bench/subjects.h"
#include "model/counts.h"

#include <tessera/formats.h>
#include <tessera/subdivide.h>

#include <QProcess>
#include <QTemporaryDir>
#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <tiny_obj_loader.h>

namespace tessera::bench {
namespace {

std::shared_ptr<Assimp::Importer> readWithAssimp(const std::string& path)
{
    auto importer = std::make_shared<Assimp::Importer>();
    importer->ReadFile(path, 0);
    return importer;
}

/// Removes the file when it is freed, so that no round replaces one.
std::shared_ptr<void> removing(const std::string& path)
{
    return {nullptr, [path](void*) { std::filesystem::remove(path); }};
}

} // namespace

void enterReading()
{
    const auto folder = std::make_shared<QTemporaryDir>();
    const auto path = [folder](const char* name) { return folder->filePath(name).toStdString(); };
    const auto reading = [=](const char* name) {
        return keeping([=] { return readModel(path(name), {}, job()).model; });
    };
    Model figure = skinnedFigure(300'000);
    limitInfluences(figure, 3);
    for (const char* name : {"figure.smd", "figure.obj", "figure.glb"})
        writeModel(figure, path(name));

    const auto haveAsManyFaces =
        comparing<Model, Assimp::Importer>([](const Model& ours, const Assimp::Importer& peer) {
            return peer.GetScene() && countMeshes(ours).triangles == peer.GetScene()->mMeshes[0]->mNumFaces;
        });
    enter({"reading smd", "Assimp, not welding", 1, reading("figure.smd"),
           [=] { return readWithAssimp(path("figure.smd")); }, haveAsManyFaces});
    enter({"reading obj", "Assimp, not welding", 1, reading("figure.obj"),
           [=] { return readWithAssimp(path("figure.obj")); }, haveAsManyFaces});
    const auto readWithTinyObj = [=] {
        auto reader = std::make_shared<tinyobj::ObjReader>();
        reader->ParseFromFile(path("figure.obj"));
        return reader;
    };
    enter({"reading obj, again", "tinyobjloader, not welding", 1, reading("figure.obj"), readWithTinyObj,
           comparing<Model, tinyobj::ObjReader>([](const Model& ours, const tinyobj::ObjReader& peer) {
               return 3 * countMeshes(ours).triangles == peer.GetShapes().at(0).mesh.indices.size();
           })});

    const std::shared_ptr<Assimp::Importer> imported = readWithAssimp(path("figure.glb"));
    const auto enterFbx = [&](const char* contest, const char* name) {
        enter({contest, "Assimp, not welding", 2, reading(name), [=] { return readWithAssimp(path(name)); },
               haveAsManyFaces});
    };
    Assimp::Exporter().Export(imported->GetScene(), "fbxa", path("text.fbx"));
    enterFbx("reading text fbx", "text.fbx");
    // Assimp cannot read the binary FBX that it writes.
    QProcess blender;
    blender.setWorkingDirectory(folder->path());
    blender.start(
        "blender",
        {"--background", "--factory-startup", "--python-expr",
         "import bpy, numpy; numpy.bool = bool; bpy.ops.wm.read_factory_settings(use_empty=True); "
         "bpy.ops.import_scene.gltf(filepath='figure.glb'); bpy.ops.export_scene.fbx(filepath='binary.fbx')"});
    if (blender.waitForFinished(-1))
        enterFbx("reading binary fbx", "binary.fbx");

    const auto writeWithTessera = [=] {
        writeModel(figure, path("ours.obj"), {}, job());
        return removing(path("ours.obj"));
    };
    const auto writeWithAssimp = [=] {
        Assimp::Exporter().Export(imported->GetScene(), "obj", path("peers.obj"));
        return removing(path("peers.obj"));
    };
    enter({"writing obj", "Assimp", 1, writeWithTessera, writeWithAssimp, nullptr, 5});
}

} // namespace tessera::bench
