#include "bench/contest.h"
#include "bench/subjects.h"
#include "support/surface_distance.h"

#include <tessera/inspect.h>
#include <tessera/subdivide.h>

#include <meshoptimizer.h>

namespace tessera::bench {
namespace {

Model simplified(Model model, double share)
{
    for (Shape& shape : model.shapes) {
        for (Primitive& primitive : shape.primitives) {
            Mesh& mesh = primitive.mesh;
            Buffer<glm::uvec3> kept(mesh.triangles.size());
            const std::size_t corners =
                meshopt_simplify(&kept[0].x, &mesh.triangles[0].x, 3 * mesh.triangles.size(), &mesh.positions[0].x,
                                 mesh.positions.size(), sizeof(glm::vec3),
                                 3 * std::size_t(share * double(mesh.triangles.size())), 1, 0, nullptr);
            kept.resize(corners / 3);
            mesh.triangles = std::move(kept);
        }
    }
    return model;
}

} // namespace

void enterAdaptive()
{
    // A simplifier knows nothing of motion, so neither side has any.
    Model still = skinnedFigure(1500);
    still.clips.clear();
    const auto figure = std::make_shared<const Model>(std::move(still));
    const std::uint64_t asLevel2 = 16 * summarize(*figure).triangles;
    for (const auto& [name, ofRow] : {std::pair("curved", Scheme::Curved), std::pair("loop", Scheme::Loop)}) {
        const SubdivideOptions level5{.scheme = ofRow, .level = 5};
        const SubdivideOptions budget{.scheme = ofRow, .budget = asLevel2};
        const auto hasLessError = [=](const Model& ours, const Model& peers) {
            const Model dense = subdivide(*figure, level5);
            return test::furthestVertex(dense, ours) < test::furthestVertex(dense, peers);
        };
        enter({std::string("budget, ") + name, "level 5 and meshoptimizer, with more error", 3,
               keeping([=] { return subdivide(*figure, budget, job()); }),
               keeping([=] { return simplified(subdivide(*figure, level5, job()), 1.0 / 64); }),
               comparing<Model>(hasLessError), 3});
    }

    for (const auto& [name, ofRow] :
         {std::pair("curved", Scheme::Curved), std::pair("catmull-clark", Scheme::CatmullClark)}) {
        const SubdivideOptions budget{.scheme = ofRow, .budget = 300'000};
        const auto areEqual = [](const Model& a, const Model& b) {
            return a.shapes[0].primitives[0].mesh == b.shapes[0].primitives[0].mesh;
        };
        enter({std::string("large budget, ") + name, "itself on one thread", 0,
               keeping([=] { return subdivide(*figure, budget, job()); }),
               keeping([=] { return subdivide(*figure, budget, {.threads = 1}); }), comparing<Model>(areEqual), 5});
    }

    const auto ball = std::make_shared<const Model>(Model{.shapes = {{.primitives = {{plainBall(16)}}}}});
    const Displacement studs{.map = makeHeightMap(HeightPattern::Studs), .mapping = HeightMapping::Spherical};
    const auto hasLessError = [=](const Model& ours, const Model& peers) {
        const Model dense = subdivide(*ball, {.level = 4, .displacement = studs});
        return test::furthestVertex(dense, ours) < test::furthestVertex(dense, peers);
    };
    enter({"displacing a ball", "level 5 and meshoptimizer, with more error", 0,
           keeping([=] { return subdivide(*ball, {.budget = 200'000, .displacement = studs}, job()); }), keeping([=] {
               return simplified(subdivide(*ball, {.level = 5, .displacement = studs}, job()), 200'000 / 5'242'880.0);
           }),
           comparing<Model>(hasLessError), 3});
}

} // namespace tessera::bench
