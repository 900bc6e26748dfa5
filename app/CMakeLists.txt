find_package(CLI11 2 REQUIRED)

# What needs no Qt.
file(GLOB sources CONFIGURE_DEPENDS *.cpp models/*.cpp)
list(FILTER sources EXCLUDE REGEX "/launcher\\.cpp$")
add_library(tessera_commands STATIC ${sources})
target_include_directories(tessera_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(tessera_commands PUBLIC TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_commands PUBLIC tessera_scene nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(whole_program tessera-qt)
    add_executable(tessera launcher.cpp)
    target_compile_definitions(tessera PRIVATE TESSERA_WHOLE_PROGRAM="${whole_program}")
    target_link_libraries(tessera PRIVATE tessera_commands)
    add_dependencies(tessera ${whole_program})
else()
    set(whole_program tessera)
endif()

file(GLOB sources CONFIGURE_DEPENDS qt/*.cpp)
add_executable(${whole_program} ${sources})
if(WIN32)
    enable_language(RC)
    target_sources(${whole_program} PRIVATE ${PROJECT_SOURCE_DIR}/resources/install/tessera.rc)
endif()
target_link_libraries(${whole_program} PRIVATE tessera_commands tessera_widgets)
# Their files are short and their templates are not, so each compiles several times faster as one batch.
set_target_properties(tessera_commands ${whole_program} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
