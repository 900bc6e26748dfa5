find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(hwy REQUIRED)
find_library(OPENSUBDIV_LIBRARY osdCPU REQUIRED)
find_path(OPENSUBDIV_INCLUDE_DIR opensubdiv/version.h REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# It would give the kits -fPIC and the programs -fPIE, and then they could not share a precompiled header.
unset(CMAKE_POSITION_INDEPENDENT_CODE)

# There is a kit of helpers for the library and one for the application, each with the headers that it precompiles.
function(tessera_add_kit name)
    cmake_parse_arguments(kit "" "" "SOURCES;HEADERS" ${ARGN})
    add_library(${name} STATIC ${kit_SOURCES})
    tessera_batch_by_folder(${name})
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
target_compile_definitions(core_kit PUBLIC $<$<CONFIG:Sanitize>:TESSERA_SANITIZED>
    TESSERA_PROGRAM="${PROJECT_BINARY_DIR}/bin/tessera$<$<PLATFORM_ID:Windows>:.com>" TESSERA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the product, so compiling them quickly matters more than running them quickly.
target_compile_options(core_kit PUBLIC -O1)

add_library(test_main OBJECT support/test_program.cpp)
target_link_libraries(test_main PRIVATE core_kit)
target_precompile_headers(test_main REUSE_FROM core_kit)

# Runs a test of a program under a name. Those under ui/ get a display of their own.
function(tessera_add_test name program)
    string(REPLACE "/" "_" target ${name})
    add_custom_target(${target})
    add_dependencies(${target} ${program})
    if(name MATCHES "^ui/" AND WIN32)
        add_test(NAME ${name} COMMAND ${program} ${ARGN})
        set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display COST 1000)
    elseif(name MATCHES "^ui/")
        add_test(NAME ${name} COMMAND
            ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1600x1000x24" $<TARGET_FILE:${program}> ${ARGN})
        # They take turns, so they start first and the others run beside them.
        set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display COST 1000 ENVIRONMENT QT_QPA_PLATFORM=xcb)
    else()
        add_test(NAME ${name} COMMAND ${program} ${ARGN})
    endif()
    # Mesa, Qt's plug-ins and GDAL keep memory to the end, so only the library's own tests look for leaks.
    if(program MATCHES "^(command|picture|project|window)_")
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
    endif()
endfunction()

# A program with the Qt Test class of each of FILES. Most of a test's compiling goes on the templates that they all use,
# so those of a folder are compiled together. With PROGRAM, they run `tessera`.
function(tessera_add_tests program kit)
    cmake_parse_arguments(tests PROGRAM "" "LINK;FILES" ${ARGN})
    add_executable(${program} $<TARGET_OBJECTS:test_main>)
    set(moc_folder ${CMAKE_CURRENT_BINARY_DIR}/moc/${program})
    file(MAKE_DIRECTORY ${moc_folder})
    foreach(path IN LISTS tests_FILES)
        # AUTOMOC would parse all of Qt's headers again for each test, which takes seconds.
        cmake_path(GET path FILENAME stem)
        qt_generate_moc(${path}_test.cpp ${moc_folder}/${stem}_test.moc)
        target_sources(${program} PRIVATE ${path}_test.cpp ${moc_folder}/${stem}_test.moc)
        tessera_add_test(${path} ${program} ${path})
    endforeach()
    tessera_batch_by_folder(${program})
    target_include_directories(${program} PRIVATE ${moc_folder})
    target_link_libraries(${program} PRIVATE ${kit} ${tests_LINK} $<TARGET_NAME_IF_EXISTS:tessera_windows_resources>)
    target_precompile_headers(${program} REUSE_FROM ${kit})
    if(tests_PROGRAM)
        add_dependencies(${program} tessera)
    endif()
endfunction()

add_library(peer_subdivider STATIC support/peer_subdivider.cpp)
target_include_directories(peer_subdivider SYSTEM PRIVATE ${OPENSUBDIV_INCLUDE_DIR})
target_compile_definitions(peer_subdivider PRIVATE _USE_MATH_DEFINES) # for M_PI on Windows
target_link_libraries(peer_subdivider PRIVATE core_kit ${OPENSUBDIV_LIBRARY})

# These are apart because the thread sanitizer builds only them.
tessera_add_tests(parallel_tests core_kit LINK peer_subdivider FILES core/adaptive core/subdivide core/system)
tessera_add_tests(core_tests core_kit LINK peer_subdivider hwy::hwy FILES
    core/artist_controls
    core/closest_point
    core/compare
    core/curved
    core/displace
    core/geodesic
    core/landscape
    core/level_choice
    core/model
    core/planet
    core/planet_stream
    core/quadtree
    core/rivers
    core/simplify
    core/sketch
    core/sphere
    core/sphere_mapping
    core/sphere_quality
    core/tectonic
    core/textures
    core/thinning)
tessera_add_tests(format_tests core_kit LINK tessera_formats FILES
    formats/fbx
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
tessera_add_kit(picture_kit HEADERS <QtTest> <QtWidgets> SOURCES support/offscreen_scene.cpp support/window_driver.cpp)
target_link_libraries(picture_kit PUBLIC core_kit tessera_widgets)

if(NOT WIN32)
    find_program(XVFB_RUN xvfb-run REQUIRED)
endif()
tessera_add_tests(window_tests picture_kit PROGRAM FILES
    ui/docks
    ui/files
    ui/keys
    ui/main_jobs
    ui/mesh
    ui/monkey
    ui/planet
    ui/recipes
    ui/saving
    ui/selecting
    ui/teaching
    ui/viewport)

add_library(plain_occlusion STATIC support/plain_occlusion.cpp)
target_link_libraries(plain_occlusion PRIVATE core_kit tessera_embree)
tessera_add_tests(pipeline_tests core_kit LINK tessera_pipeline tessera_images peer_subdivider plain_occlusion FILES
    fuzz/replay
    pipeline/bake
    pipeline/occlusion
    pipeline/occlusion_export
    pipeline/quads
    pipeline/refine
    pipeline/unwrap)
target_sources(pipeline_tests PRIVATE fuzz/reader_fuzzer.cpp support/random_cage.cpp)

# The rest need a POSIX shell, EGL, or other programs and libraries to compare with.
if(WIN32)
    return()
endif()
find_package(Qt6 6.4 REQUIRED COMPONENTS Svg)
find_package(assimp REQUIRED)
find_package(TIFF REQUIRED)
find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)

if(TARGET tessera-qt)
    set(launcher cli/launcher)
endif()
tessera_add_tests(command_tests picture_kit LINK tessera_images assimp::assimp TIFF::TIFF ${LIBZIP_LIBRARY} PROGRAM FILES
    cli/awkward_inputs
    cli/bake
    cli/batch
    cli/budget
    cli/clips
    cli/compare
    cli/diagnostics
    cli/elevation
    cli/embossing
    cli/engines
    cli/file_safety
    cli/gltf
    cli/ground_maps
    cli/kept_design
    ${launcher}
    cli/limits
    cli/lod
    cli/overwriting
    cli/planet_export
    cli/printing
    cli/real_files
    cli/render
    cli/scene_file
    cli/simplify
    cli/slicer_project
    cli/smoothing
    cli/sphere
    cli/subdivide
    cli/tileset
    cli/units
    formats/height_map
    formats/image_file
    formats/materials)
target_sources(command_tests PRIVATE support/peer_reader.cpp)
target_include_directories(command_tests SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIR})

# A first run has no times to go by, and would leave a core idle while one of these ran last.
set_tests_properties(cli/limits cli/scene_file cli/tileset core/displace core/quadtree core/tectonic PROPERTIES COST 500)
tessera_add_tests(picture_tests picture_kit LINK Qt6::Svg PROGRAM FILES
    render/comparison
    render/crowd
    render/evolution
    render/field
    render/figure
    render/filtering
    render/materials
    render/mesh
    render/planet
    render/shaders
    render/sphere
    render/staging)
target_compile_definitions(picture_tests PRIVATE TESSERA_GLSLANG="${GLSLANG_VALIDATOR}")
tessera_add_tests(picture_thread_tests core_kit LINK tessera_scene tessera_render FILES render/thread scene/jobs)

tessera_add_tests(project_tests core_kit LINK tessera_scene PROGRAM FILES docs layers manual scripts package/client)
target_compile_definitions(project_tests PRIVATE
    TESSERA_BINARY_DIR="${PROJECT_BINARY_DIR}" TESSERA_CMAKE="${CMAKE_COMMAND}" TESSERA_GENERATOR="${CMAKE_GENERATOR}"
    TESSERA_CXX_COMPILER="${CMAKE_CXX_COMPILER}" TESSERA_CXX_FLAGS="${CMAKE_CXX_FLAGS}")

# The docks must fit with both of the usual desktop fonts, of which Noto Sans is the taller and the narrower.
tessera_add_test(ui/docks_in_noto window_tests ui/docks)
set_property(TEST ui/docks APPEND PROPERTY ENVIRONMENT "TESSERA_TEST_FONT=DejaVu Sans")
set_property(TEST ui/docks_in_noto APPEND PROPERTY ENVIRONMENT "TESSERA_TEST_FONT=Noto Sans")
set_tests_properties(ui/docks ui/docks_in_noto PROPERTIES SKIP_RETURN_CODE 77)

# The window again, as it works on a graphics card. Mesa can pass for one.
tessera_add_test(ui/viewport_on_card window_tests
    ui/viewport thePictureIsTheOneThatRenderGives aSlowViewIsCoarseOnlyWhileItMoves)
set_property(TEST ui/viewport_on_card APPEND PROPERTY ENVIRONMENT "force_gl_renderer=A card")

# The planet again, on the oldest OpenGL that Tessera supports.
tessera_add_test(render/planet_on_gl33 picture_tests
    render/planet millimetreStepsMatchADoubleProjection depthHoldsOutToTheHorizonInAnyOrder)
set_property(TEST render/planet_on_gl33 APPEND PROPERTY ENVIRONMENT
    MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 MESA_EXTENSION_OVERRIDE=-GL_ARB_clip_control)

if(TESSERA_BUILD_PYTHON)
    find_package(Python REQUIRED)
    add_custom_target(python DEPENDS tessera tessera_python_package)
    add_test(NAME python COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_property(TEST python PROPERTY ENVIRONMENT
        PYTHONPATH=${PROJECT_BINARY_DIR}/python TESSERA_PROGRAM=$<TARGET_FILE:tessera>)
endif()

# Blender is large, so only those who have it run this.
find_program(BLENDER blender)
add_custom_target(blender DEPENDS tessera tessera_blender)
add_test(NAME blender COMMAND ${BLENDER} --background --factory-startup --python-exit-code 1
    --python ${CMAKE_CURRENT_SOURCE_DIR}/blender/test_add_on.py --
    ${PROJECT_BINARY_DIR}/tessera-blender-${PROJECT_VERSION}.zip $<TARGET_FILE:tessera> ${PROJECT_VERSION})
# Debian's Blender takes the first Python on the PATH for its own.
set_property(TEST blender PROPERTY ENVIRONMENT BLENDER_USER_SCRIPTS=${CMAKE_CURRENT_BINARY_DIR}/blender_scripts PATH=/usr/bin)
set_property(TEST blender PROPERTY DISABLED $<NOT:$<BOOL:${BLENDER}>>)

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
