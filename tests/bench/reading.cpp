#include "bench/contest.h"
#include "bench/subjects.h"
#include "mesh/vertices.h"
#include "model/counts.h"

#include <tessera/formats.h>
#include <tessera/subdivide.h>

#include <QTemporaryDir>
#include <assimp/Importer.hpp>
#include <assimp/scene.h>

namespace tessera::bench {

void enterReading()
{
    const auto folder = std::make_shared<QTemporaryDir>();
    const auto path = [folder] { return folder->filePath("figure.smd").toStdString(); };
    Model figure = skinnedFigure(100'000);
    limitInfluences(figure, 3);
    writeModel(figure, path());
    enter({"reading and welding a skinned SMD", "Assimp, not welding", 1,
           keeping([=] { return readModel(path(), {}, job()).model; }),
           [=] {
               auto importer = std::make_shared<Assimp::Importer>();
               importer->ReadFile(path(), 0);
               return importer;
           },
           comparing<Model, Assimp::Importer>([](const Model& ours, const Assimp::Importer& peer) {
               return peer.GetScene() && countMeshes(ours).triangles == peer.GetScene()->mMeshes[0]->mNumFaces &&
                      countMeshes(ours).vertices < countMeshes(ours).triangles;
           })});
}

} // namespace tessera::bench
