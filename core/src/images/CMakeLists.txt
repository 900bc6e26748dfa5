# Image files, for the formats and for occlusion. Its public header is image_codec.h.
find_package(TIFF 4.5 REQUIRED)
find_library(LIBTIFF_LIBRARY tiff REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_path(WEBP_INCLUDE_DIR webp/demux.h REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
find_library(WEBP_DEMUX_LIBRARY webpdemux REQUIRED)
find_path(LITTLE_CMS_INCLUDE_DIR lcms2.h REQUIRED)
find_library(LITTLE_CMS_LIBRARY lcms2 REQUIRED)
include(stb.cmake)

# Gives a macro the name that the dynamic loader knows a library by, for shared_library.h.
function(tessera_load_when_needed target macro library)
    file(REAL_PATH ${library} file)
    cmake_path(GET file FILENAME name)
    if(WIN32)
        # The DLL lies in bin, and has the import library's name, perhaps with a version.
        cmake_path(GET file STEM name)
        cmake_path(GET file PARENT_PATH folder)
        file(GLOB versioned RELATIVE ${folder}/../bin ${folder}/../bin/${name}-*.dll)
        list(APPEND versioned ${name}.dll)
        list(GET versioned 0 name)
    endif()
    string(REGEX REPLACE "(\\.[0-9]+)[.0-9]*\\.dylib$" "\\1.dylib" name ${name})
    string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*" "\\1" name ${name})
    target_compile_definitions(${target} PRIVATE ${macro}="${name}")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_images STATIC ${sources})
target_include_directories(tessera_images PRIVATE .. ../../internal)
target_include_directories(tessera_images SYSTEM PRIVATE
    ${TIFF_INCLUDE_DIRS} ${PNG_INCLUDE_DIRS} ${JPEG_INCLUDE_DIRS} ${WEBP_INCLUDE_DIR} ${LITTLE_CMS_INCLUDE_DIR})
target_link_libraries(tessera_images PRIVATE
    tessera_core fmt::fmt tessera_stb ${PNG_LIBRARIES} ${JPEG_LIBRARIES} ${WEBP_DEMUX_LIBRARY} ${WEBP_LIBRARY})

# The font of text stamps is compiled in, so that the program needs no font where it runs. conda-forge has only
# the second of these.
find_file(TESSERA_STAMP_FONT NAMES DejaVuSans-Bold.ttf DejaVuSansMono.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/share/fonts/truetype/dejavu /usr/share/fonts/TTF $ENV{CONDA_PREFIX}/fonts)
file(READ ${TESSERA_STAMP_FONT} font HEX)
string(REGEX REPLACE "(..)" "0x\\1," font ${font})
file(CONFIGURE OUTPUT stamp_font.inc CONTENT "@font@" @ONLY)
target_include_directories(tessera_images SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

tessera_load_when_needed(tessera_images TESSERA_LIBTIFF ${LIBTIFF_LIBRARY})
tessera_load_when_needed(tessera_images TESSERA_LITTLE_CMS ${LITTLE_CMS_LIBRARY})
