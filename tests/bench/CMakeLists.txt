find_package(benchmark REQUIRED)
find_library(TINYOBJ_LIBRARY tinyobjloader REQUIRED)

# The peers are compiled here, with the same flags as the library, and not with the tests' lighter ones.
add_executable(bench_ratios
    ../support/block_figure.cpp
    ../support/peer_subdivider.cpp
    ../support/offscreen_scene.cpp
    ../support/plain_occlusion.cpp
    ../support/random_cage.cpp
    ../support/surface_distance.cpp
    adaptive.cpp
    commands.cpp
    drawing.cpp
    embossing.cpp
    geometry.cpp
    main.cpp
    memory.cpp
    occlusion.cpp
    reading.cpp
    subjects.cpp
    terrain.cpp)
target_include_directories(bench_ratios PRIVATE ..)
target_link_libraries(bench_ratios PRIVATE
    tessera_private_headers tessera_document tessera_render tessera_embree benchmark::benchmark assimp::assimp ${OPENSUBDIV_LIBRARY}
    ${MESHOPTIMIZER_LIBRARY} ${TINYOBJ_LIBRARY})
target_compile_definitions(bench_ratios PRIVATE
    TESSERA_PROGRAM="$<TARGET_FILE:tessera>" TESSERA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(bench_ratios tessera)

add_executable(bench_flight flight.cpp)
target_link_libraries(bench_flight PRIVATE picture_kit)

add_executable(bench_answering answering.cpp)
target_link_libraries(bench_answering PRIVATE picture_kit)

add_executable(bench_bakers EXCLUDE_FROM_ALL bakers.cpp)
target_include_directories(bench_bakers PRIVATE ..)
target_link_libraries(bench_bakers PRIVATE tessera_private_headers tessera_pipeline Qt6::Core)
target_compile_definitions(bench_bakers PRIVATE TESSERA_PROGRAM="$<TARGET_FILE:tessera>")
add_dependencies(bench_bakers tessera)

add_executable(bench_simplifiers EXCLUDE_FROM_ALL cgal_simplifier.cpp simplifiers.cpp)
target_include_directories(bench_simplifiers PRIVATE ..)
target_link_libraries(bench_simplifiers PRIVATE tessera_private_headers tessera_scene Qt6::Core)
find_package(CGAL QUIET)
if(CGAL_FOUND)
    find_package(Eigen3 REQUIRED NO_MODULE)
    target_compile_definitions(bench_simplifiers PRIVATE TESSERA_WITH_CGAL CGAL_EIGEN3_ENABLED)
    target_link_libraries(bench_simplifiers PRIVATE CGAL::CGAL Eigen3::Eigen)
    # GCC finds fault with the way that CGAL uses Eigen.
    target_compile_options(bench_simplifiers PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()
