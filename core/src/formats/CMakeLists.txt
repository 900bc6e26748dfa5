find_package(TIFF 4.5 REQUIRED)
find_library(ASSIMP_LIBRARY assimp REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)

# Gives a macro the name that the dynamic loader knows a library by, for shared_library.h.
function(tessera_load_when_needed macro library)
    file(REAL_PATH ${library} file)
    cmake_path(GET file FILENAME name)
    string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*" "\\1" name ${name})
    target_compile_definitions(tessera_formats PRIVATE ${macro}="${name}")
endfunction()

# Found by pattern, so that a new format is its folder and its row in format_table.cpp.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_formats STATIC ${sources} ../base/json.cpp)
add_library(Tessera::formats ALIAS tessera_formats)
target_include_directories(tessera_formats PRIVATE .. ../../internal)
target_link_libraries(tessera_formats PUBLIC tessera_core PRIVATE fmt::fmt ${STB_LINK_LIBRARIES}
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:PkgConfig::STB>)
target_link_libraries(tessera_formats PRIVATE ${DRACO_LIBRARY} ${MESHOPTIMIZER_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(tessera_formats SYSTEM PRIVATE ${TIFF_INCLUDE_DIRS})
tessera_load_when_needed(TESSERA_LIBASSIMP ${ASSIMP_LIBRARY})
tessera_load_when_needed(TESSERA_LIBTIFF ${TIFF_LIBRARY_RELEASE})
target_precompile_headers(tessera_formats PRIVATE
    <filesystem> <stop_token> <fmt/format.h> <glm/gtc/quaternion.hpp> <nlohmann/json.hpp>)
