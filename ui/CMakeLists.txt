find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)

add_library(tessera_frame INTERFACE)
target_include_directories(tessera_frame INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tessera_frame INTERFACE tessera_helpers fmt::fmt)

add_subdirectory(scene)
add_subdirectory(render)
add_subdirectory(document)
add_subdirectory(widgets)
