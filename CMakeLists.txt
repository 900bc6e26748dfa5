cmake_minimum_required(VERSION 3.22)
project(Tessera VERSION 0.1.0 DESCRIPTION "Turns coarse triangles into fine ones, only where that shows" LANGUAGES CXX)

option(TESSERA_BUILD_APP "Build the tessera application (needs Qt)" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_BUILD_FORMATS "Build Tessera::formats (needs fmt, nlohmann/json and stb)" ${TESSERA_BUILD_APP})
option(TESSERA_BUILD_OCCLUSION "Build Tessera::occlusion (needs Embree, fmt and stb)" ${TESSERA_BUILD_APP})
option(TESSERA_BUILD_PIPELINE "Build Tessera::pipeline, and so the two above" ${TESSERA_BUILD_APP})
option(TESSERA_BUILD_TESTS "Build the tests (needs the application)" OFF)
option(TESSERA_BUILD_FUZZERS "Build the libFuzzer targets (needs Clang and the formats)" OFF)
option(TESSERA_WERROR "Treat compiler warnings as errors" OFF)

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    find_program(CCACHE_PROGRAM ccache)
    if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
        # ccache passes over files with a precompiled header unless it is told this.
        set(CMAKE_CXX_COMPILER_LAUNCHER
            ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
    endif()
endif()

# Fused multiply-adds would make results depend on the processor.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers
    -ffp-contract=off -fno-math-errno $<$<BOOL:${TESSERA_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    add_compile_options(-Wno-sign-conversion) # not part of GCC's -Wconversion
elseif(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict) # GCC 12 reports overlaps inside std::string that cannot happen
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
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
endif()

add_subdirectory(core)
if(TESSERA_BUILD_FUZZERS)
    add_subdirectory(tests/fuzz)
endif()
if(TESSERA_BUILD_APP)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets Svg)
    add_subdirectory(ui)
    add_subdirectory(app)
    # Their files are short and their templates are not, so batches compile several times faster.
    set_target_properties(tessera tessera_widgets tessera_document tessera_scene PROPERTIES UNITY_BUILD ON)
    if(TESSERA_BUILD_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(resources/install)
endif()
