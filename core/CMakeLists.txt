find_package(glm REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)

add_library(tessera_core STATIC
    src/base/files.cpp
    src/base/limits.cpp
    src/base/memory.cpp
    src/base/parallel.cpp
    src/lod/level_choice.cpp
    src/lod/sphere_lod_chain.cpp
    src/mesh/edges.cpp
    src/mesh/mesh.cpp
    src/mesh/normals.cpp
    src/mesh/polygon.cpp
    src/mesh/mesh_groups.cpp
    src/mesh/summary.cpp
    src/mesh/vertices.cpp
    src/mesh/weld.cpp
    src/planet/assembly.cpp
    src/planet/map_sampler.cpp
    src/planet/noise.cpp
    src/planet/palette.cpp
    src/planet/patch.cpp
    src/planet/patch_cache.cpp
    src/planet/planet.cpp
    src/planet/quadtree.cpp
    src/planet/scenic_spot.cpp
    src/planet/skyline.cpp
    src/planet/tile_samples.cpp
    src/planet/terrain.cpp
    src/planet/tile.cpp
    src/planet/camera.cpp
    src/skin/influences.cpp
    src/skin/limit_influences.cpp
    src/skin/pose.cpp
    src/sphere/corner_edits.cpp
    src/sphere/decal.cpp
    src/sphere/equirectangular.cpp
    src/sphere/face_pattern.cpp
    src/sphere/lat_long_sphere.cpp
    src/sphere/geodesic_sphere.cpp
    src/sphere/polyhedron.cpp
    src/sphere/quality.cpp
    src/sphere/sphere.cpp
    src/subdivide/bisection.cpp
    src/subdivide/vertex_interpolator.cpp
    src/subdivide/borders.cpp
    src/subdivide/curved.cpp
    src/subdivide/forecast.cpp
    src/subdivide/tessellation_grid.cpp
    src/subdivide/loop.cpp
    src/subdivide/loop_rules.cpp
    src/subdivide/subdivide.cpp
    src/subdivide/uniform.cpp)
add_library(Tessera::core ALIAS tessera_core)
target_compile_features(tessera_core PUBLIC cxx_std_20)
target_include_directories(tessera_core 
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
target_link_libraries(tessera_core PUBLIC glm::glm PRIVATE TBB::tbb hwy::hwy)

# The application and the tests also see the headers under src/, which are no promise to anyone else.
add_library(tessera_core_internal INTERFACE)
target_include_directories(tessera_core_internal INTERFACE src)
target_link_libraries(tessera_core_internal INTERFACE tessera_core)

if(TESSERA_BUILD_FORMATS)
    add_subdirectory(src/formats)
endif()
if(TESSERA_BUILD_OCCLUSION)
    add_subdirectory(src/occlusion)
endif()
