cmake_minimum_required(VERSION 3.22)
project(Tessera VERSION 0.2.0 DESCRIPTION "Turns coarse triangles into fine ones, only where that shows" LANGUAGES CXX)

option(TESSERA_BUILD_APP "Build the tessera application (needs Qt)" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_BUILD_FORMATS "Build Tessera::formats (needs fmt, nlohmann/json and stb)" ${TESSERA_BUILD_APP})
option(TESSERA_BUILD_OCCLUSION "Build Tessera::occlusion (needs Embree, fmt and stb)" ${TESSERA_BUILD_APP})
option(TESSERA_BUILD_PIPELINE "Build Tessera::pipeline, and so the two above" ${TESSERA_BUILD_APP})
option(TESSERA_BUILD_TESTS "Build the tests of what is built (needs Qt Test and the formats)" OFF)
option(TESSERA_BUILD_BENCHMARKS "Build the benchmarks with the tests" OFF)
option(TESSERA_BUILD_FINGERPRINTS "Build the program that hashes results, to compare systems" OFF)
option(TESSERA_BUILD_FUZZERS "Build the libFuzzer targets (needs Clang and the formats)" OFF)
option(TESSERA_WERROR "Treat compiler warnings as errors" OFF)

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    find_program(CCACHE_PROGRAM ccache)
    if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
        # ccache passes over files with a precompiled header unless it is told this, and preprocesses each file twice.
        set(CMAKE_CXX_COMPILER_LAUNCHER
            ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 ${CCACHE_PROGRAM})
    endif()
endif()

# Fused multiply-adds would make results depend on the processor.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers
    -ffp-contract=off -fno-math-errno $<$<BOOL:${TESSERA_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    add_compile_options(-Wno-sign-conversion) # not part of GCC's -Wconversion
elseif(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict) # GCC 12 reports overlaps inside std::string that cannot happen
else()
    add_compile_options(-Wno-dangling-reference) # it suspects every function that takes a temporary and returns a reference
endif()

if(WIN32)
    add_compile_definitions(NOMINMAX)
    # MinGW's GCC trusts a template to spare the registers that its own copy spares, but the linker may take another copy.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-ipa-ra>)
endif()

if(TESSERA_BUILD_APP)
    set(TESSERA_BUILD_PIPELINE ON)
endif()
if(TESSERA_BUILD_PIPELINE)
    set(TESSERA_BUILD_FORMATS ON)
    set(TESSERA_BUILD_OCCLUSION ON)
endif()
if(TESSERA_BUILD_FORMATS)
    find_package(nlohmann_json 3.10 REQUIRED)
endif()
if(TESSERA_BUILD_FORMATS OR TESSERA_BUILD_OCCLUSION)
    find_package(fmt REQUIRED)
endif()

# Compiles a target's files a folder at a time, which takes less than half as long. Every build does, so none can
# fail for an include that only another kind of build needs.
function(tessera_batch_by_folder target)
    get_target_property(sources ${target} SOURCES)
    get_target_property(home ${target} SOURCE_DIR)
    # Highway's kernels include themselves, and windows.h defines macros with everyday names. 
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(FILTER sources EXCLUDE REGEX "(noise|valleys|os_windows)\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${home} NORMALIZE)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

add_subdirectory(core)
if(TESSERA_BUILD_FUZZERS)
    add_subdirectory(tests/fuzz)
endif()
if(TESSERA_BUILD_APP)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets Svg)
    # Sanitized tests spend their time in the library, and the rest compiles twice as fast like this.
    add_compile_options($<$<CONFIG:Sanitize>:-Og>)
    add_subdirectory(ui)
    add_subdirectory(app)
    # Their files are short and their templates are not, so batches compile several times faster.
    set_target_properties(tessera_widgets tessera_document tessera_render PROPERTIES UNITY_BUILD ON)
    tessera_batch_by_folder(tessera_scene)
endif()
foreach(library core images formats occlusion pipeline)
    if(TARGET tessera_${library})
        tessera_batch_by_folder(tessera_${library})
    endif()
endforeach()
if(TESSERA_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(TESSERA_BUILD_TESTS OR TESSERA_BUILD_FINGERPRINTS)
    add_subdirectory(tests/fingerprints)
endif()
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(resources/install)
endif()
