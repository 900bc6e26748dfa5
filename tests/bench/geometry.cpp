#include "base/attribute_view.h"
#include "base/parallel.h"
#include "bench/contest.h"
#include "bench/subjects.h"
#include "support/peer_subdivider.h"
#include "support/random_cage.h"

#include <tessera/planet.h>
#include <tessera/simplify.h>
#include <tessera/sphere.h>

#include <cstring>
#include <unordered_map>

namespace tessera::bench {
namespace {

struct PlainSphere {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::uvec3> triangles;
};

/// The code that most people copy, with every container reserved.
PlainSphere hashMapSphere(int levels)
{
    const Mesh base = plainBall(1);
    PlainSphere sphere{
        {base.positions.begin(), base.positions.end()}, {}, {base.triangles.begin(), base.triangles.end()}};
    sphere.positions.reserve((std::size_t{10} << 2 * levels) + 2);
    for (int level = 0; level < levels; ++level) {
        std::unordered_map<std::uint64_t, std::uint32_t> midpoints;
        midpoints.reserve(sphere.triangles.size() * 3 / 2);
        const auto midpoint = [&](std::uint32_t a, std::uint32_t b) {
            const auto [entry, isNew] = midpoints.try_emplace(std::uint64_t{std::min(a, b)} << 32 | std::max(a, b),
                                                              std::uint32_t(sphere.positions.size()));
            if (isNew)
                sphere.positions.push_back(glm::normalize(sphere.positions[a] + sphere.positions[b]));
            return entry->second;
        };
        std::vector<glm::uvec3> finer;
        finer.reserve(4 * sphere.triangles.size());
        for (const glm::uvec3& t : sphere.triangles) {
            const glm::uvec3 m{midpoint(t.x, t.y), midpoint(t.y, t.z), midpoint(t.z, t.x)};
            finer.insert(finer.end(), {{t.x, m.x, m.z}, {m.x, t.y, m.y}, m, {m.y, t.z, m.z}});
        }
        sphere.triangles = std::move(finer);
    }
    sphere.normals = sphere.positions;
    return sphere;
}

Buffer<char> writeBytes(std::size_t count)
{
    Buffer<char> bytes(count);
    parallelFor(count, 2 << 20, job(),
                [&](std::size_t begin, std::size_t end) { std::memset(&bytes[begin], 1, end - begin); });
    return bytes;
}

Work subdividing(const std::shared_ptr<const Mesh>& mesh, const SubdivideOptions& options)
{
    return keeping([=] { return subdivide(*mesh, options, job()); });
}

} // namespace

void enterGeometry()
{
    const bool oneThread = job().threads == 1;
    const Work sphere = keeping([] { return makeSphere({.base = SphereBase::Icosahedron, .frequency = 512}, job()); });
    enter({"icosphere, level 9", "recursion with an unordered_map", oneThread ? 0 : 30.0, sphere,
           keeping([] { return hashMapSphere(9); }),
           comparing<Mesh, PlainSphere>([](const Mesh& ours, const PlainSphere& plain) {
               return sameSurface(ours, {Buffer<glm::vec3>(plain.positions), Buffer<glm::uvec3>(plain.triangles)});
           })});
    enter({"icosphere, level 9, again", "writing as many bytes", oneThread ? 0 : 1 / 1.4, sphere,
           keeping([] { return writeBytes(std::size_t{20} * 512 * 512 * (12 + 24 / 2)); }), nullptr, 41});

    const auto ball = std::make_shared<const Mesh>(plainBall(64));
    const auto figure = std::make_shared<const Mesh>(skinnedFigure(82'000).shapes[0].primitives[0].mesh);
    const auto againstPeer = [](const char* name, double target, const std::shared_ptr<const Mesh>& mesh, Scheme scheme,
                                int floats) {
        enter({name, "OpenSubdiv", target, subdividing(mesh, {scheme, 3}),
               keeping([=] { return test::subdivideWithPeer(*mesh, scheme, 3, floats); }),
               comparing<Mesh>(sameSurface)});
    };
    againstPeer("linear, positions", oneThread ? 6 : 20, ball, Scheme::Linear, 3);
    againstPeer("loop, positions", oneThread ? 10 : 20, ball, Scheme::Loop, 3);
    const auto torus = std::make_shared<const test::PeerCage>(plainTorus(400));
    const auto sameQuads = [](const Mesh& ours, const test::PeerResult& peers) {
        Mesh mesh{peers.positions};
        setPolygons(mesh, peers.faces);
        return sameSurface(ours, mesh);
    };
    enter({"catmull-clark, positions", "OpenSubdiv", oneThread ? 6.0 : 12.0,
           subdividing(std::make_shared<const Mesh>(test::meshOfCage(*torus)), {Scheme::CatmullClark, 3}),
           keeping([=] { return test::smoothWithPeer(*torus, Scheme::CatmullClark, 3); }),
           comparing<Mesh, test::PeerResult>(sameQuads)});
    againstPeer("linear, skinned with seams", oneThread ? 0 : 6, figure, Scheme::Linear, 16);

    enter({"curved, skinned with seams", "linear", 0, subdividing(figure, {Scheme::Curved, 3}),
           subdividing(figure, {Scheme::Linear, 3})});
    const Model coarse = skinnedFigure(2000);
    const auto mesh = std::make_shared<const Mesh>(coarse.shapes[0].primitives[0].mesh);
    enter({"max-edge, skinned with seams", "linear, for as many triangles", 0,
           subdividing(mesh, {.maxEdge = maxEdgeFor(coarse, 1024 * double(mesh->triangles.size()))}),
           subdividing(mesh, {Scheme::Linear, 5})});
}

void enterScaling()
{
    const auto scaled = [](const std::string& name, const Work& usual, const Work& tenfold) {
        enter({"scaling of " + name, "itself at ten times the size", 0, usual, tenfold, nullptr});
    };
    const auto sphere = [](int frequency) {
        return keeping([=] { return makeSphere({SphereBase::Icosahedron, SphereMethod::OnePass, frequency}, job()); });
    };
    scaled("only writing bytes", keeping([] { return writeBytes(126'000'000); }),
           keeping([] { return writeBytes(1'260'000'000); }));
    scaled("one-pass icosphere", sphere(512), sphere(1619));
    const auto usual = std::make_shared<const Mesh>(plainBall(64));
    const auto tenfold = std::make_shared<const Mesh>(plainBall(202));
    for (const auto& [name, scheme] :
         {std::pair("linear", Scheme::Linear), std::pair("curved", Scheme::Curved), std::pair("loop", Scheme::Loop)})
        scaled(name, subdividing(usual, {scheme, 3}), subdividing(tenfold, {scheme, 3}));
    const auto figure = [](double triangles) {
        return std::make_shared<const Mesh>(skinnedFigure(triangles).shapes[0].primitives[0].mesh);
    };
    scaled("linear, skinned", subdividing(figure(82'000), {.level = 3}), subdividing(figure(820'000), {.level = 3}));
    scaled("max-edge", subdividing(figure(2000), {.maxEdge = 0.006}),
           subdividing(figure(2000), {.maxEdge = 0.006 / std::sqrt(10)}));
    const auto simplifying = [](int frequency) {
        const auto ball = std::make_shared<const Model>(Model{.shapes = {{.primitives = {{hillyBall(frequency)}}}}});
        return keeping([=] { return simplify(*ball, {.budget = 2000}, job()); });
    };
    enter({"scaling of simplify", "itself at ten times the size", 0, simplifying(158), simplifying(500), nullptr, 3});
    scaled("budget", subdividing(figure(2000), {.scheme = Scheme::Curved, .budget = 30'000}),
           subdividing(figure(2000), {.scheme = Scheme::Curved, .budget = 300'000}));
    scaled("uniform planet", keeping([] { return makePlanet({}, 512, job()); }),
           keeping([] { return makePlanet({}, 1619, job()); }));
    enter({"scaling of a tileset", "itself at ten times the size", 0, keeping([] { return writeToyTileset(false); }),
           keeping([] { return writeToyTileset(true); }), nullptr, 3});
}

} // namespace tessera::bench
