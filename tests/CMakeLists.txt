find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(assimp REQUIRED)
find_package(hwy REQUIRED)
find_library(OPENSUBDIV_LIBRARY osdCPU REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(tessera_test_support STATIC
    support/command_line.cpp
    support/mesh_checks.cpp
    support/peer_reader.cpp
    support/peer_subdivider.cpp
    support/random_mesh.cpp
    support/offscreen_scene.cpp
    support/window_driver.cpp)
target_include_directories(tessera_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tessera_test_support PUBLIC tessera_widgets Qt6::Test hwy::hwy PRIVATE assimp::assimp ${OPENSUBDIV_LIBRARY})
target_compile_definitions(tessera_test_support PUBLIC
    TESSERA_PROGRAM="$<TARGET_FILE:tessera>" TESSERA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the product, so compiling them quickly matters more than running them quickly.
target_compile_options(tessera_test_support PUBLIC -O1)
target_precompile_headers(tessera_test_support PRIVATE
    <QtTest> <QtWidgets> <filesystem> <random> <thread> <glm/gtc/type_precision.hpp>)

# Each file is one Qt Test program. Those under ui/ get a display of their own.
function(tessera_add_tests)
    foreach(path IN LISTS ARGN)
        string(REPLACE "/" "_" name ${path})
        # AUTOMOC would parse all of Qt's headers again for each test, which takes seconds.
        cmake_path(GET path FILENAME stem)
        set(moc_folder ${CMAKE_CURRENT_BINARY_DIR}/moc/${name})
        file(MAKE_DIRECTORY ${moc_folder})
        qt_generate_moc(${path}_test.cpp ${moc_folder}/${stem}_test.moc)
        add_executable(${name} ${path}_test.cpp ${moc_folder}/${stem}_test.moc)
        target_include_directories(${name} PRIVATE ${moc_folder})
        target_link_libraries(${name} PRIVATE tessera_test_support)
        target_precompile_headers(${name} REUSE_FROM tessera_test_support)
        add_dependencies(${name} tessera)
        if(path MATCHES "^ui/")
            add_test(NAME ${path} COMMAND ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1600x1000x24" $<TARGET_FILE:${name}>)
            set_tests_properties(${path} PROPERTIES RESOURCE_LOCK display ENVIRONMENT QT_QPA_PLATFORM=xcb)
        else()
            add_test(NAME ${path} COMMAND ${name})
        endif()
    endforeach()
endfunction()

tessera_add_tests(
    cli/awkward_inputs
    cli/limits
    cli/render
    cli/scene_file
    cli/sphere
    cli/subdivide
    core/formats
    core/level_choice
    core/occlusion
    core/planet
    core/quadtree
    core/sphere_mapping
    core/sphere_quality
    core/sphere
    core/subdivide
    docs
    layers
    render/comparison
    render/field
    render/filtering
    render/image_file
    render/mesh
    render/planet
    render/sphere
    scene/jobs
    ui/docks
    ui/files
    ui/keys
    ui/mesh
    ui/monkey
    ui/planet
    ui/saving)

# The planet again, on the oldest OpenGL that Tessera supports.
add_test(NAME render/planet_on_gl33
    COMMAND render_planet millimetreStepsMatchADoubleProjection depthHoldsOutToTheHorizonInAnyOrder)
set_tests_properties(render/planet_on_gl33 PROPERTIES ENVIRONMENT
    "MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLSL_VERSION_OVERRIDE=330;MESA_EXTENSION_OVERRIDE=-GL_ARB_clip_control")

# The README's example, against the public headers alone.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```cpp\n([^`]*)```" example "${readme}")
file(CONFIGURE OUTPUT readme_example.cpp CONTENT "${CMAKE_MATCH_1}" @ONLY)
add_executable(readme_example ${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp)
target_link_libraries(readme_example PRIVATE Tessera::core)
add_test(NAME readme_example COMMAND readme_example)
set_tests_properties(readme_example PROPERTIES PASS_REGULAR_EXPRESSION "^1280 triangles, then 20480\n$")

add_subdirectory(bench)
