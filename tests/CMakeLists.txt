find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(hwy REQUIRED)
find_library(OPENSUBDIV_LIBRARY osdCPU REQUIRED)
find_path(OPENSUBDIV_INCLUDE_DIR opensubdiv/version.h REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# It would give the kits -fPIC and the programs -fPIE, and then they could not share a precompiled header.
unset(CMAKE_POSITION_INDEPENDENT_CODE)

# A test links only what it tests, so there is a kit of helpers for each layer, with the headers that it precompiles.
function(tessera_add_kit name)
    cmake_parse_arguments(kit "" "" "SOURCES;HEADERS" ${ARGN})
    add_library(${name} STATIC ${kit_SOURCES})
    target_precompile_headers(${name} PRIVATE ${kit_HEADERS} <filesystem> <random> <thread> <glm/gtc/type_precision.hpp>)
endfunction()

tessera_add_kit(core_kit HEADERS <QtTest> SOURCES
    support/block_figure.cpp
    support/command_line.cpp
    support/mesh_checks.cpp
    support/random_edit.cpp
    support/random_mesh.cpp
    support/surface_distance.cpp)
target_include_directories(core_kit PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(core_kit PUBLIC tessera_core tessera_private_headers Qt6::Test)
target_compile_definitions(core_kit PUBLIC
    TESSERA_PROGRAM="${PROJECT_BINARY_DIR}/bin/tessera" TESSERA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the product, so compiling them quickly matters more than running them quickly.
target_compile_options(core_kit PUBLIC -O1)

# Each of FILES is one Qt Test program, whose target is its name with underscores. With PROGRAM, they run `tessera`.
# Those under ui/ get a display of their own.
function(tessera_add_tests kit)
    cmake_parse_arguments(tests PROGRAM "" "LINK;FILES" ${ARGN})
    foreach(path IN LISTS tests_FILES)
        string(REPLACE "/" "_" name ${path})
        # AUTOMOC would parse all of Qt's headers again for each test, which takes seconds.
        cmake_path(GET path FILENAME stem)
        set(moc_folder ${CMAKE_CURRENT_BINARY_DIR}/moc/${name})
        file(MAKE_DIRECTORY ${moc_folder})
        qt_generate_moc(${path}_test.cpp ${moc_folder}/${stem}_test.moc)
        add_executable(${name} ${path}_test.cpp ${moc_folder}/${stem}_test.moc)
        target_include_directories(${name} PRIVATE ${moc_folder})
        target_link_libraries(${name} PRIVATE ${kit} ${tests_LINK})
        target_precompile_headers(${name} REUSE_FROM ${kit})
        if(tests_PROGRAM)
            add_dependencies(${name} tessera)
        endif()
        if(path MATCHES "^ui/")
            add_test(NAME ${path} COMMAND ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1600x1000x24" $<TARGET_FILE:${name}>)
            set_tests_properties(${path} PROPERTIES RESOURCE_LOCK display ENVIRONMENT QT_QPA_PLATFORM=xcb)
        else()
            add_test(NAME ${path} COMMAND ${name})
        endif()
        # Mesa, Qt's plug-ins and GDAL keep memory to the end, so only the library's own tests look for leaks.
        if(tests_PROGRAM OR NOT kit STREQUAL "core_kit" OR path MATCHES "^render/")
            set_property(TEST ${path} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
        endif()
    endforeach()
endfunction()

tessera_add_tests(core_kit FILES
    core/adaptive
    core/artist_controls
    core/displace
    core/geodesic
    core/landscape
    core/level_choice
    core/model
    core/planet
    core/planet_stream
    core/quadtree
    core/sphere
    core/sphere_mapping
    core/sphere_quality
    core/subdivide
    core/system
    core/thinning)
target_link_libraries(core_planet PRIVATE hwy::hwy)
add_library(peer_subdivider STATIC support/peer_subdivider.cpp)
target_include_directories(peer_subdivider SYSTEM PRIVATE ${OPENSUBDIV_INCLUDE_DIR})
target_compile_definitions(peer_subdivider PRIVATE _USE_MATH_DEFINES) # for M_PI on Windows
target_link_libraries(peer_subdivider PRIVATE core_kit ${OPENSUBDIV_LIBRARY})
foreach(test core_adaptive core_artist_controls core_subdivide)
    target_link_libraries(${test} PRIVATE peer_subdivider)
endforeach()

tessera_add_tests(core_kit LINK tessera_formats FILES
    formats/formats
    formats/gltf_edits
    formats/large_files
    formats/qc
    formats/text_edits
    formats/threemf)

# The rest need the application.
if(NOT TESSERA_BUILD_APP)
    return()
endif()
find_package(Qt6 6.4 REQUIRED COMPONENTS Svg)
find_package(assimp REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)

tessera_add_kit(picture_kit HEADERS <QtTest> <QtGui> SOURCES support/offscreen_scene.cpp support/peer_reader.cpp)
target_link_libraries(picture_kit PUBLIC core_kit tessera_document tessera_render PRIVATE assimp::assimp)

tessera_add_kit(window_kit HEADERS <QtTest> <QtWidgets> SOURCES support/window_driver.cpp)
target_link_libraries(window_kit PUBLIC picture_kit tessera_widgets)

tessera_add_tests(core_kit FILES layers scripts)
tessera_add_tests(core_kit LINK tessera_formats FILES fuzz/replay)
target_sources(fuzz_replay PRIVATE fuzz/reader_fuzzer.cpp)
set_property(TEST fuzz/replay APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/fuzz/leaks.supp)

add_library(plain_occlusion STATIC support/plain_occlusion.cpp)
target_link_libraries(plain_occlusion PRIVATE core_kit tessera_embree)
tessera_add_tests(core_kit LINK tessera_occlusion tessera_images plain_occlusion FILES pipeline/occlusion)
tessera_add_tests(core_kit LINK tessera_pipeline tessera_images plain_occlusion FILES pipeline/occlusion_export)
tessera_add_tests(core_kit LINK tessera_pipeline peer_subdivider plain_occlusion FILES pipeline/quads)
target_sources(pipeline_quads PRIVATE support/random_cage.cpp)
tessera_add_tests(core_kit LINK tessera_occlusion FILES pipeline/closest_point)
tessera_add_tests(core_kit LINK tessera_pipeline FILES pipeline/refine)
tessera_add_tests(core_kit LINK tessera_scene FILES scene/jobs)
tessera_add_tests(core_kit LINK tessera_scene tessera_render FILES render/thread)
find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)
tessera_add_tests(core_kit LINK tessera_render FILES render/shaders)
target_compile_definitions(render_shaders PRIVATE TESSERA_GLSLANG="${GLSLANG_VALIDATOR}")
tessera_add_tests(core_kit LINK tessera_scene PROGRAM FILES docs)

tessera_add_tests(core_kit LINK tessera_formats PROGRAM FILES
    cli/awkward_inputs
    cli/batch
    cli/budget
    cli/diagnostics
    cli/elevation
    cli/engines
    cli/file_safety
    cli/gltf
    cli/limits
    cli/overwriting
    cli/planet_export
    cli/real_files
    cli/smoothing
    cli/units
    package/client)
if(TARGET tessera-qt)
    tessera_add_tests(core_kit PROGRAM FILES cli/launcher)
endif()
foreach(test cli_elevation cli_gltf cli_planet_export)
    target_link_libraries(${test} PRIVATE tessera_images)
endforeach()
target_compile_definitions(package_client PRIVATE
    TESSERA_BINARY_DIR="${PROJECT_BINARY_DIR}" TESSERA_CMAKE="${CMAKE_COMMAND}" TESSERA_GENERATOR="${CMAKE_GENERATOR}"
    TESSERA_CXX_COMPILER="${CMAKE_CXX_COMPILER}" TESSERA_CXX_FLAGS="${CMAKE_CXX_FLAGS}")

tessera_add_tests(picture_kit PROGRAM FILES
    cli/clips
    cli/render
    cli/scene_file
    cli/sphere
    cli/subdivide)

find_package(TIFF REQUIRED)
tessera_add_tests(picture_kit LINK TIFF::TIFF FILES formats/height_map)
tessera_add_tests(picture_kit FILES formats/materials)
tessera_add_tests(picture_kit LINK Qt6::Svg PROGRAM FILES render/figure)
tessera_add_tests(picture_kit LINK assimp::assimp PROGRAM FILES cli/printing)

tessera_add_tests(picture_kit FILES
    render/comparison
    render/evolution
    render/field
    render/filtering
    render/image_file
    render/materials
    render/mesh
    render/staging
    render/planet
    render/sphere)

tessera_add_tests(window_kit PROGRAM FILES
    ui/docks
    ui/files
    ui/keys
    ui/mesh
    ui/monkey
    ui/planet
    ui/saving
    ui/teaching
    ui/viewport)

# The docks must fit with both of the usual desktop fonts, of which Noto Sans is the taller and the narrower.
set_property(TEST ui/docks APPEND PROPERTY ENVIRONMENT "TESSERA_TEST_FONT=DejaVu Sans")
add_custom_target(ui_docks_in_noto DEPENDS ui_docks)
add_test(NAME ui/docks_in_noto COMMAND ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1600x1000x24"
    $<TARGET_FILE:ui_docks>)
set_tests_properties(ui/docks_in_noto PROPERTIES RESOURCE_LOCK display
    ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0;QT_QPA_PLATFORM=xcb;TESSERA_TEST_FONT=Noto Sans")
set_tests_properties(ui/docks ui/docks_in_noto PROPERTIES SKIP_RETURN_CODE 77)

# The window again, as it works on a graphics card. Mesa can pass for one.
add_custom_target(ui_viewport_on_card DEPENDS ui_viewport)
add_test(NAME ui/viewport_on_card COMMAND ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1600x1000x24"
    $<TARGET_FILE:ui_viewport> thePictureIsTheOneThatRenderGives aSlowViewIsCoarseOnlyWhileItMoves)
set_tests_properties(ui/viewport_on_card PROPERTIES RESOURCE_LOCK display
    ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0;QT_QPA_PLATFORM=xcb;force_gl_renderer=A card")

# The planet again, on the oldest OpenGL that Tessera supports.
add_custom_target(render_planet_on_gl33 DEPENDS render_planet)
add_test(NAME render/planet_on_gl33
    COMMAND render_planet millimetreStepsMatchADoubleProjection depthHoldsOutToTheHorizonInAnyOrder)
set_tests_properties(render/planet_on_gl33 PROPERTIES ENVIRONMENT
    "ASAN_OPTIONS=detect_leaks=0;MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLSL_VERSION_OVERRIDE=330;MESA_EXTENSION_OVERRIDE=-GL_ARB_clip_control")

# The README's example, against the public headers alone.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```cpp\n([^`]*)```" example "${readme}")
file(CONFIGURE OUTPUT readme_example.cpp CONTENT "${CMAKE_MATCH_1}" @ONLY)
add_executable(readme_example ${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp)
target_link_libraries(readme_example PRIVATE Tessera::core)
add_test(NAME readme_example COMMAND readme_example)
set_tests_properties(readme_example PROPERTIES PASS_REGULAR_EXPRESSION "^1280 triangles, then 20480\n$")

if(TESSERA_BUILD_BENCHMARKS)
    add_subdirectory(bench)
endif()
