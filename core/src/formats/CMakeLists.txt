# Found by pattern, so that a new format is its folder and its row in format_table.cpp.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_formats STATIC ${sources} ../base/json.cpp)
add_library(Tessera::formats ALIAS tessera_formats)
target_include_directories(tessera_formats PRIVATE .. ../../internal)
target_link_libraries(tessera_formats PUBLIC tessera_core PRIVATE fmt::fmt ${STB_LINK_LIBRARIES}
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:PkgConfig::STB>)
target_precompile_headers(tessera_formats PRIVATE
    <filesystem> <stop_token> <fmt/format.h> <glm/gtc/quaternion.hpp> <nlohmann/json.hpp>)
