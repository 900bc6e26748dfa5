find_package(glm REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)

add_library(tessera_core STATIC
    src/base/file_set.cpp
    src/base/files.cpp
    src/base/image_type.cpp
    src/base/limits.cpp
    src/base/memory.cpp
    src/base/os_posix.cpp
    src/base/os_windows.cpp
    src/base/parallel.cpp
    src/base/text.cpp
    src/lod/level_choice.cpp
    src/lod/sphere_lod_chain.cpp
    src/mesh/edges.cpp
    src/mesh/faces.cpp
    src/mesh/influences.cpp
    src/mesh/mesh.cpp
    src/mesh/mesh_faults.cpp
    src/mesh/normals.cpp
    src/mesh/polygon.cpp
    src/mesh/twin_faces.cpp
    src/mesh/vertices.cpp
    src/mesh/weld.cpp
    src/model/animation.cpp
    src/model/bounds.cpp
    src/model/counts.cpp
    src/model/deformation.cpp
    src/model/hierarchy.cpp
    src/model/inspect.cpp
    src/model/mesh_groups.cpp
    src/model/missing_normals.cpp
    src/model/parts.cpp
    src/model/pose.cpp
    src/model/scaling.cpp
    src/model/solid.cpp
    src/model/validation.cpp
    src/planet/assembly.cpp
    src/planet/bintree.cpp
    src/planet/biome.cpp
    src/planet/camera.cpp
    src/planet/clouds.cpp
    src/planet/erosion.cpp
    src/planet/globe_map.cpp
    src/planet/ground_cover.cpp
    src/planet/horizons.cpp
    src/planet/landforms.cpp
    src/planet/map_sampler.cpp
    src/planet/noise.cpp
    src/planet/options.cpp
    src/planet/palette.cpp
    src/planet/patch.cpp
    src/planet/patch_cache.cpp
    src/planet/placed_patch.cpp
    src/planet/planet.cpp
    src/planet/planet_stream.cpp
    src/planet/quadtree.cpp
    src/planet/scenic_spot.cpp
    src/planet/skyline.cpp
    src/planet/terrain.cpp
    src/planet/thinning.cpp
    src/planet/tile.cpp
    src/planet/tile_samples.cpp
    src/sphere/corner_edits.cpp
    src/sphere/decal.cpp
    src/sphere/dome.cpp
    src/sphere/dual.cpp
    src/sphere/equirectangular.cpp
    src/sphere/face_pattern.cpp
    src/sphere/geodesic_sphere.cpp
    src/sphere/lat_long_sphere.cpp
    src/sphere/network.cpp
    src/sphere/parts.cpp
    src/sphere/polyhedron.cpp
    src/sphere/quality.cpp
    src/sphere/skewed_sphere.cpp
    src/sphere/sphere.cpp
    src/subdivide/adaptive/angle_floor.cpp
    src/subdivide/adaptive/base_faces.cpp
    src/subdivide/adaptive/face_poses.cpp
    src/subdivide/adaptive/fine_meshes.cpp
    src/subdivide/adaptive/loop_limit.cpp
    src/subdivide/adaptive/loop_rings.cpp
    src/subdivide/adaptive/patch_surface.cpp
    src/subdivide/adaptive/quotas.cpp
    src/subdivide/adaptive/refiner.cpp
    src/subdivide/adaptive/rigid_error.cpp
    src/subdivide/adaptive/shape_error.cpp
    src/subdivide/adaptive/smooth_surface.cpp
    src/subdivide/adaptive/stances.cpp
    src/subdivide/adaptive/tabled_limits.cpp
    src/subdivide/adaptive/triangulation.cpp
    src/subdivide/bisection.cpp
    src/subdivide/bisection_count.cpp
    src/subdivide/borders.cpp
    src/subdivide/chosen_parts.cpp
    src/subdivide/creases.cpp
    src/subdivide/curved.cpp
    src/subdivide/curved_morphs.cpp
    src/subdivide/face_bisector.cpp
    src/subdivide/forecast.cpp
    src/subdivide/held_sides.cpp
    src/subdivide/limit_influences.cpp
    src/subdivide/loop.cpp
    src/subdivide/loop_levels.cpp
    src/subdivide/loop_rules.cpp
    src/subdivide/pose_error.cpp
    src/subdivide/quads/averaged_vertices.cpp
    src/subdivide/quads/catmull_clark.cpp
    src/subdivide/quads/fine_quads.cpp
    src/subdivide/quads/join_triangles.cpp
    src/subdivide/quads/net.cpp
    src/subdivide/quads/polygon_domain.cpp
    src/subdivide/quads/polygons_ready.cpp
    src/subdivide/quads/quad_cage.cpp
    src/subdivide/quads/rules.cpp
    src/subdivide/relief/displaced_meshes.cpp
    src/subdivide/relief/displacement.cpp
    src/subdivide/relief/patterns.cpp
    src/subdivide/relief/projection.cpp
    src/subdivide/relief/relief.cpp
    src/subdivide/relief/relief_error.cpp
    src/subdivide/relief/relief_normals.cpp
    src/subdivide/relief/rest_surface.cpp
    src/subdivide/relief/round_axis.cpp
    src/subdivide/relief/texel_scan.cpp
    src/subdivide/seams.cpp
    src/subdivide/sharp_rules.cpp
    src/subdivide/smooth_tex_coords.cpp
    src/subdivide/smoothing.cpp
    src/subdivide/subdivide.cpp
    src/subdivide/subdivider.cpp
    src/subdivide/tessellation_grid.cpp
    src/subdivide/touching_shells.cpp
    src/subdivide/uniform.cpp
    src/subdivide/vertex_interpolator.cpp)
add_library(Tessera::core ALIAS tessera_core)
target_compile_features(tessera_core PUBLIC cxx_std_20)
target_include_directories(tessera_core
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE internal src)
target_link_libraries(tessera_core PUBLIC glm::glm PRIVATE TBB::tbb hwy::hwy ${CMAKE_DL_LIBS})

# General helpers that the application shares with the library. They are not installed, and are no promise to anyone.
add_library(tessera_helpers INTERFACE)
target_include_directories(tessera_helpers INTERFACE internal)
target_link_libraries(tessera_helpers INTERFACE tessera_core)

# Only the library itself and the tests see the headers under src/.
add_library(tessera_private_headers INTERFACE)
target_include_directories(tessera_private_headers INTERFACE internal src)

if(TESSERA_BUILD_FORMATS OR TESSERA_BUILD_OCCLUSION)
    add_subdirectory(src/images)
endif()
if(TESSERA_BUILD_FORMATS)
    add_subdirectory(src/formats)
endif()
if(TESSERA_BUILD_OCCLUSION)
    add_subdirectory(src/occlusion)
endif()
if(TESSERA_BUILD_PIPELINE)
    add_subdirectory(src/pipeline)
endif()
