find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

# The package is put together here, where the tests import it and from where it is installed.
set(package ${PROJECT_BINARY_DIR}/python/tessera)
pybind11_add_module(tessera_python NO_EXTRAS arrays.cpp module.cpp running.cpp)
set_target_properties(tessera_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ON)
target_link_libraries(tessera_python PRIVATE tessera_commands)
# Another module in the same process may hold another version of a library that this one holds.
target_link_options(tessera_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

file(GLOB sources CONFIGURE_DEPENDS tessera/*.*)
add_custom_command(OUTPUT ${package}/commands.pyi
    COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
    COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py ${package}
    DEPENDS tessera_python write_stub.py ${sources})
add_custom_target(tessera_python_package ALL DEPENDS ${package}/commands.pyi)

install(TARGETS tessera_python DESTINATION tessera COMPONENT python EXCLUDE_FROM_ALL)
list(TRANSFORM sources REPLACE ".*/" "${package}/")
install(FILES ${sources} ${package}/commands.pyi ${PROJECT_SOURCE_DIR}/LICENSE
    DESTINATION tessera COMPONENT python EXCLUDE_FROM_ALL)
