#include "bench/cgal_simplifier.h"

#include <tessera/error.h>

// It is too large to install for every build of the benchmarks.
#ifdef TESSERA_WITH_CGAL

#include <CGAL/Polygon_mesh_processing/orient_polygon_soup.h>
#include <CGAL/Polygon_mesh_processing/polygon_soup_to_polygon_mesh.h>
#include <CGAL/Simple_cartesian.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/Surface_mesh_simplification/Policies/Edge_collapse/Bounded_normal_change_placement.h>
#include <CGAL/Surface_mesh_simplification/Policies/Edge_collapse/GarlandHeckbert_plane_policies.h>
#include <CGAL/Surface_mesh_simplification/edge_collapse.h>

tessera::Mesh tessera::bench::simplifyByCgal(const Mesh& mesh, std::size_t budget)
{
    namespace collapsing = CGAL::Surface_mesh_simplification;
    using Kernel = CGAL::Simple_cartesian<double>;
    using Surface = CGAL::Surface_mesh<Kernel::Point_3>;
    std::vector<Kernel::Point_3> points;
    std::vector<std::vector<std::size_t>> faces;
    for (const glm::vec3& position : mesh.positions)
        points.emplace_back(position.x, position.y, position.z);
    for (const glm::uvec3& corners : mesh.triangles)
        faces.push_back({corners.x, corners.y, corners.z});
    CGAL::Polygon_mesh_processing::orient_polygon_soup(points, faces);
    Surface surface;
    CGAL::Polygon_mesh_processing::polygon_soup_to_polygon_mesh(points, faces, surface);

    using Policies = collapsing::GarlandHeckbert_plane_policies<Surface, Kernel>;
    Policies policies(surface);
    const collapsing::Bounded_normal_change_placement<Policies::Get_placement> placement(policies.get_placement());
    collapsing::edge_collapse(
        surface, [&](auto&&...) { return surface.number_of_faces() <= budget; },
        CGAL::parameters::get_cost(policies.get_cost()).get_placement(placement));
    surface.collect_garbage();
    Mesh result;
    for (const Kernel::Point_3& point : surface.points())
        result.positions.push_back(glm::dvec3(point.x(), point.y(), point.z()));
    for (const Surface::Face_index face : surface.faces()) {
        const Surface::Halfedge_index side = surface.halfedge(face);
        result.triangles.push_back(
            {surface.source(side).idx(), surface.target(side).idx(), surface.target(surface.next(side)).idx()});
    }
    return result;
}

#else

tessera::Mesh tessera::bench::simplifyByCgal(const Mesh&, std::size_t)
{
    throw Error("This was built without CGAL. Run scripts/bench-simplify.");
}

#endif
