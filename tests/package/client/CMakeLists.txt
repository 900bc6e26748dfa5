# A project that knows Tessera only as an installed package. ../client_test.cpp builds it.
cmake_minimum_required(VERSION 3.22)
project(Client LANGUAGES CXX)

find_package(Tessera REQUIRED COMPONENTS pipeline)
add_executable(client client.cpp)
target_link_libraries(client PRIVATE Tessera::pipeline)

# Each public header must compile alone.
get_target_property(folders Tessera::core INTERFACE_INCLUDE_DIRECTORIES)
list(GET folders 0 folder)
file(GLOB headers RELATIVE ${folder} ${folder}/tessera/*.h)
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(client PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
