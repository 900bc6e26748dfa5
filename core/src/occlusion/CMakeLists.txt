find_package(embree 4 QUIET)
if(NOT embree_FOUND)
    find_package(embree 3 REQUIRED)
endif()

find_package(Eigen3 REQUIRED NO_MODULE)

add_library(tessera_embree INTERFACE)
target_compile_definitions(tessera_embree INTERFACE TESSERA_EMBREE=${embree_VERSION_MAJOR})
target_link_libraries(tessera_embree INTERFACE embree)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../bake/*.cpp ../unwrap/*.cpp ../maps/*.cpp)
add_library(tessera_occlusion STATIC ${sources})
add_library(Tessera::occlusion ALIAS tessera_occlusion)
target_include_directories(tessera_occlusion PRIVATE .. ../../internal)

target_link_libraries(tessera_occlusion PUBLIC tessera_core
    PRIVATE tessera_images fmt::fmt embree $<BUILD_INTERFACE:tessera_embree> $<BUILD_INTERFACE:Eigen3::Eigen>)
