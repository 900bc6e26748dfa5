#include "support/peer_subdivider.h"

#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <memory>

namespace tessera::test {
namespace {

namespace far = OpenSubdiv::Far;
namespace sdc = OpenSubdiv::Sdc;

template <int Floats>
struct PeerVertex {
    float values[Floats];

    void Clear() { std::fill_n(values, Floats, 0.0F); }
    void AddWithWeight(const PeerVertex& other, float weight)
    {
        for (int k = 0; k < Floats; ++k)
            values[k] += weight * other.values[k];
    }
};

template <int Floats>
Buffer<glm::vec3> interpolate(const far::TopologyRefiner& refiner, const Mesh& mesh, Scheme scheme)
{
    std::vector<PeerVertex<Floats>> from(mesh.positions.size());
    for (std::size_t vertex = 0; vertex < from.size(); ++vertex)
        std::copy_n(&mesh.positions[vertex].x, 3, from[vertex].values);
    const far::PrimvarRefiner values(refiner);
    for (int level = 1; level <= refiner.GetMaxLevel(); ++level) {
        std::vector<PeerVertex<Floats>> to(refiner.GetLevel(level).GetNumVertices());
        if (scheme == Scheme::Loop)
            values.Interpolate(level, from, to);
        else
            values.InterpolateVarying(level, from, to);
        from = std::move(to);
    }
    Buffer<glm::vec3> positions(from.size());
    for (std::size_t vertex = 0; vertex < from.size(); ++vertex)
        positions[vertex] = {from[vertex].values[0], from[vertex].values[1], from[vertex].values[2]};
    return positions;
}

std::unique_ptr<far::TopologyRefiner> refinerFor(const Mesh& mesh, int level, std::span<const glm::uvec2> creases,
                                                 bool keepsTopology)
{
    const std::vector<int> corners(mesh.triangles.size(), 3);
    const std::vector<float> sharpness(creases.size(), 10);
    far::TopologyDescriptor topology;
    topology.numVertices = int(mesh.positions.size());
    topology.numFaces = int(mesh.triangles.size());
    topology.numVertsPerFace = corners.data();
    topology.vertIndicesPerFace = reinterpret_cast<const int*>(mesh.triangles.data());
    topology.numCreases = int(creases.size());
    topology.creaseVertexIndexPairs = reinterpret_cast<const int*>(creases.data());
    topology.creaseWeights = sharpness.data();
    sdc::Options rules;
    rules.SetVtxBoundaryInterpolation(sdc::Options::VTX_BOUNDARY_EDGE_ONLY);
    using Factory = far::TopologyRefinerFactory<far::TopologyDescriptor>;
    std::unique_ptr<far::TopologyRefiner> refiner(Factory::Create(topology, Factory::Options(sdc::SCHEME_LOOP, rules)));
    far::TopologyRefiner::UniformOptions options(level);
    options.fullTopologyInLastLevel = keepsTopology;
    refiner->RefineUniform(options);
    return refiner;
}

} // namespace

Buffer<glm::vec3> loopPointsOfPeer(const Mesh& mesh, int level, std::span<const glm::uvec2> creases, bool atLimit)
{
    const auto refiner = refinerFor(mesh, level, creases, true);
    Buffer<glm::vec3> points = interpolate<3>(*refiner, mesh, Scheme::Loop);
    if (atLimit) {
        const Buffer<glm::vec3> control = points;
        const auto* from = reinterpret_cast<const PeerVertex<3>*>(control.data());
        auto* to = reinterpret_cast<PeerVertex<3>*>(points.data());
        far::PrimvarRefiner(*refiner).Limit(from, to);
    }
    return points;
}

Mesh subdivideWithPeer(const Mesh& mesh, Scheme scheme, int level, int floats)
{
    const auto refiner = refinerFor(mesh, level, {}, false);
    const far::TopologyLevel& last = refiner->GetLevel(level);
    Mesh result{floats == 3 ? interpolate<3>(*refiner, mesh, scheme) : interpolate<16>(*refiner, mesh, scheme),
                Buffer<glm::uvec3>(last.GetNumFaces())};
    for (int face = 0; face < last.GetNumFaces(); ++face) {
        const far::ConstIndexArray vertices = last.GetFaceVertices(face);
        result.triangles[face] = {vertices[0], vertices[1], vertices[2]};
    }
    return result;
}

} // namespace tessera::test
