find_package(glm REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    src/base/*.cpp src/mesh/*.cpp src/model/*.cpp src/measure/*.cpp src/sphere/*.cpp
    src/lod/*.cpp src/planet/*.cpp src/subdivide/*.cpp src/simplify/*.cpp)
list(FILTER sources EXCLUDE REGEX "/json\\.cpp$") # only the formats have the library that it needs
add_library(tessera_core STATIC ${sources})
add_library(Tessera::core ALIAS tessera_core)
target_compile_features(tessera_core PUBLIC cxx_std_20)
target_include_directories(tessera_core
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE internal src)
# It changes no result, and lets GCC vectorise loops that clamp.
target_compile_options(tessera_core PRIVATE -fno-trapping-math)
# The planet's vector kernels. Highway's include themselves.
set_source_files_properties(
    src/planet/terrain/noise.cpp src/planet/patches/surroundings.cpp src/planet/tectonic/land_sampler.cpp
    src/planet/tectonic/obstacles.cpp src/planet/tectonic/valleys.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(tessera_core PUBLIC glm::glm PRIVATE TBB::tbb hwy::hwy ${CMAKE_DL_LIBS})
if(MINGW)
    # See mingw_windows.cpp.
    target_link_options(tessera_core INTERFACE LINKER:--wrap=sin,--wrap=cos,--wrap=sincos,--wrap=__cxa_thread_atexit)
    if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
        target_link_options(tessera_core INTERFACE LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
    endif()
endif()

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
