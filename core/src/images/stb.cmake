# Gives the target tessera_stb. A system's own stb is used if it has one. conda-forge has none, so there it is fetched.
find_path(STB_INCLUDE_DIR stb_image_resize.h PATH_SUFFIXES stb)
find_library(STB_LIBRARY stb)
if(STB_INCLUDE_DIR AND STB_LIBRARY)
    add_library(tessera_stb INTERFACE)
    target_include_directories(tessera_stb SYSTEM INTERFACE $<BUILD_INTERFACE:${STB_INCLUDE_DIR}>)
    target_link_libraries(tessera_stb INTERFACE ${STB_LIBRARY})
    return()
endif()

include(FetchContent)
FetchContent_Declare(stb GIT_REPOSITORY https://github.com/nothings/stb GIT_TAG 31c1ad37456438565541f4919958214b6e762fb4)
FetchContent_MakeAvailable(stb)
file(CONFIGURE OUTPUT stb.cpp CONTENT [[
#include <string.h>
#include <stb_dxt.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>
]])
add_library(tessera_stb STATIC ${CMAKE_CURRENT_BINARY_DIR}/stb.cpp)
target_compile_definitions(tessera_stb PRIVATE
    STB_DXT_IMPLEMENTATION STB_IMAGE_IMPLEMENTATION STB_IMAGE_RESIZE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION)
target_compile_options(tessera_stb PRIVATE -w)
target_include_directories(tessera_stb SYSTEM PUBLIC
    $<BUILD_INTERFACE:${stb_SOURCE_DIR}> $<BUILD_INTERFACE:${stb_SOURCE_DIR}/deprecated>)
