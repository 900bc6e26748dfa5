#include "support/peer_subdivider.h"

#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <glm/glm.hpp>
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
Buffer<glm::vec3> interpolate(const far::TopologyRefiner& refiner, std::span<const glm::vec3> cage, Scheme scheme)
{
    std::vector<PeerVertex<Floats>> from(cage.size());
    for (std::size_t vertex = 0; vertex < from.size(); ++vertex)
        std::copy_n(&cage[vertex].x, 3, from[vertex].values);
    const far::PrimvarRefiner values(refiner);
    for (int level = 1; level <= refiner.GetMaxLevel(); ++level) {
        std::vector<PeerVertex<Floats>> to(refiner.GetLevel(level).GetNumVertices());
        if (scheme != Scheme::Linear)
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

std::unique_ptr<far::TopologyRefiner> refinerFor(const PeerCage& cage, Scheme scheme, int level, bool keepsTopology)
{
    std::vector<int> sizes(cage.faces.size());
    for (std::size_t face = 0; face < sizes.size(); ++face)
        sizes[face] = int(cage.faces[face].size());
    far::TopologyDescriptor topology;
    topology.numVertices = int(cage.positions.size());
    topology.numFaces = int(sizes.size());
    topology.numVertsPerFace = sizes.data();
    topology.vertIndicesPerFace = reinterpret_cast<const int*>(cage.faces.corners.data());
    topology.numCreases = int(cage.creases.size());
    topology.creaseVertexIndexPairs = reinterpret_cast<const int*>(cage.creases.data());
    topology.creaseWeights = cage.sharpness.data();
    far::TopologyDescriptor::FVarChannel channel;
    channel.numValues = int(cage.texCoords.size());
    channel.valueIndices = reinterpret_cast<const int*>(cage.texCoordOfCorner.data());
    topology.numFVarChannels = cage.texCoords.empty() ? 0 : 1;
    topology.fvarChannels = &channel;
    sdc::Options rules;
    rules.SetVtxBoundaryInterpolation(sdc::Options::VTX_BOUNDARY_EDGE_ONLY);
    rules.SetFVarLinearInterpolation(sdc::Options::FVAR_LINEAR_NONE);
    using Factory = far::TopologyRefinerFactory<far::TopologyDescriptor>;
    std::unique_ptr<far::TopologyRefiner> refiner(Factory::Create(
        topology, Factory::Options(scheme == Scheme::CatmullClark ? sdc::SCHEME_CATMARK : sdc::SCHEME_LOOP, rules)));
    far::TopologyRefiner::UniformOptions options(level);
    options.fullTopologyInLastLevel = keepsTopology;
    refiner->RefineUniform(options);
    return refiner;
}

template <int Floats>
PeerVertex<Floats>* asPeers(glm::vec<Floats, float>* values)
{
    return reinterpret_cast<PeerVertex<Floats>*>(values);
}

Buffer<glm::vec2> smoothTexCoordsOf(const far::TopologyRefiner& refiner, Buffer<glm::vec2> values)
{
    for (int level = 1; level <= refiner.GetMaxLevel(); ++level) {
        Buffer<glm::vec2> next(refiner.GetLevel(level).GetNumFVarValues());
        PeerVertex<2>* to = asPeers(next.data());
        far::PrimvarRefiner(refiner).InterpolateFaceVarying(level, asPeers(values.data()), to);
        values = std::move(next);
    }
    const far::TopologyLevel& last = refiner.GetLevel(refiner.GetMaxLevel());
    Buffer<glm::vec2> ofCorners;
    for (int face = 0; face < last.GetNumFaces(); ++face) {
        for (const int value : last.GetFaceFVarValues(face))
            ofCorners.push_back(values[value]);
    }
    return ofCorners;
}

void pushToLimit(const far::TopologyRefiner& refiner, PeerResult& result)
{
    Buffer<glm::vec3> control = result.positions;
    Buffer<glm::vec3> along(control.size());
    Buffer<glm::vec3> across(control.size());
    std::array to = {asPeers(result.positions.data()), asPeers(along.data()), asPeers(across.data())};
    far::PrimvarRefiner(refiner).Limit(asPeers(control.data()), to[0], to[1], to[2]);
    for (std::size_t vertex = 0; vertex < control.size(); ++vertex)
        result.normals.push_back(glm::normalize(glm::cross(along[vertex], across[vertex])));
}

} // namespace

PeerResult smoothWithPeer(const PeerCage& cage, Scheme scheme, int level, bool atLimit)
{
    const auto refiner = refinerFor(cage, scheme, level, atLimit || !cage.texCoords.empty());
    PeerResult result{interpolate<3>(*refiner, cage.positions, scheme)};
    if (atLimit)
        pushToLimit(*refiner, result);
    if (!cage.texCoords.empty())
        result.texCoords = smoothTexCoordsOf(*refiner, cage.texCoords);
    const far::TopologyLevel& last = refiner->GetLevel(level);
    result.faces.corners.resize(last.GetNumFaceVertices());
    result.faces.starts.resize(std::size_t(last.GetNumFaces()) + 1);
    for (int face = 0; face < last.GetNumFaces(); ++face) {
        const far::ConstIndexArray vertices = last.GetFaceVertices(face);
        std::copy(vertices.begin(), vertices.end(), &result.faces.corners[result.faces.starts[face]]);
        result.faces.starts[face + 1] = result.faces.starts[face] + vertices.size();
    }
    return result;
}

Buffer<glm::vec3> loopPointsOfPeer(const Mesh& mesh, int level, std::span<const glm::uvec2> creases, bool atLimit)
{
    const PeerCage cage{mesh.positions,
                        polygonsOf(mesh),
                        {creases.begin(), creases.end()},
                        std::vector(creases.size(), infinitelySharp)};
    return smoothWithPeer(cage, Scheme::Loop, level, atLimit).positions;
}

Mesh subdivideWithPeer(const Mesh& mesh, Scheme scheme, int level, int floats)
{
    const auto refiner = refinerFor({mesh.positions, polygonsOf(mesh)}, scheme, level, false);
    const far::TopologyLevel& last = refiner->GetLevel(level);
    Mesh result{floats == 3 ? interpolate<3>(*refiner, mesh.positions, scheme)
                            : interpolate<16>(*refiner, mesh.positions, scheme),
                Buffer<glm::uvec3>(last.GetNumFaces())};
    for (int face = 0; face < last.GetNumFaces(); ++face) {
        const far::ConstIndexArray vertices = last.GetFaceVertices(face);
        result.triangles[face] = {vertices[0], vertices[1], vertices[2]};
    }
    return result;
}

} // namespace tessera::test
