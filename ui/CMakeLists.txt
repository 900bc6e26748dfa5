find_package(Threads REQUIRED)

add_library(tessera_frame INTERFACE)
target_include_directories(tessera_frame INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tessera_frame INTERFACE tessera_helpers fmt::fmt)

add_subdirectory(scene)
if(NOT TESSERA_BUILD_APP)
    return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)
add_subdirectory(render)
add_subdirectory(document)
add_subdirectory(widgets)
# Their files are short and their templates are not, so batches compile several times faster.
set_target_properties(tessera_widgets tessera_document tessera_render PROPERTIES UNITY_BUILD ON)
