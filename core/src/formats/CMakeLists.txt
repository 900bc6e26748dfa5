find_package(EXPAT REQUIRED)
find_path(DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_library(LIBZIP_LIBRARY zip REQUIRED)
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(GDAL_LIBRARY gdal REQUIRED)
find_path(GDAL_INCLUDE_DIR gdal.h PATH_SUFFIXES gdal REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
find_path(MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h REQUIRED)

# Found by pattern, so that a new format is its folder and its row in format_table.cpp.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../planet_files/*.cpp)
add_library(tessera_formats STATIC ${sources} ../base/json.cpp)
add_library(Tessera::formats ALIAS tessera_formats)

# The page that goes with a tileset is compiled in as text.
set(viewer ${PROJECT_SOURCE_DIR}/resources/tileset_viewer)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${viewer}/index.html ${viewer}/package.json)
file(READ ${viewer}/index.html VIEWER_PAGE)
file(READ ${viewer}/package.json VIEWER_PACKAGE)
configure_file(../planet_files/tileset/viewer_files.h.in viewer_files.h @ONLY)

target_include_directories(tessera_formats PRIVATE .. ../../internal ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tessera_formats PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_formats PUBLIC tessera_core PRIVATE tessera_images fmt::fmt
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(tessera_formats PRIVATE ${DRACO_LIBRARY} ${MESHOPTIMIZER_LIBRARY} ${EXPAT_LIBRARIES} ${DEFLATE_LIBRARY})
tessera_load_when_needed(tessera_formats TESSERA_LIBZIP ${LIBZIP_LIBRARY})
tessera_load_when_needed(tessera_formats TESSERA_LIBGDAL ${GDAL_LIBRARY})
target_include_directories(tessera_formats SYSTEM PRIVATE ${EXPAT_INCLUDE_DIRS} ${FAST_FLOAT_INCLUDE_DIR} ${GDAL_INCLUDE_DIR}
    ${DEFLATE_INCLUDE_DIR} ${LIBZIP_INCLUDE_DIR} ${DRACO_INCLUDE_DIR} ${MESHOPTIMIZER_INCLUDE_DIR})
target_precompile_headers(tessera_formats PRIVATE
    <filesystem> <stop_token> <fmt/format.h> <glm/gtc/quaternion.hpp> <nlohmann/json.hpp>)
