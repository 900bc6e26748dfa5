# Shaders are compiled into the program as text, without Qt's resource system, which this layer does not use.
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(SHADER_ENTRIES "")
foreach(shader IN LISTS shaders)
    get_filename_component(name ${shader} NAME)
    file(READ ${shader} text)
    string(APPEND SHADER_ENTRIES "        {\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
configure_file(shader_sources.h.in shader_sources.h @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_render STATIC ${sources})
# In a batch, GCC takes it for a header, and warns of its private types.
set_source_files_properties(render_thread.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(tessera_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tessera_render PRIVATE EGL_NO_X11)
target_link_libraries(tessera_render PUBLIC tessera_frame Threads::Threads PRIVATE PkgConfig::EPOXY)
target_precompile_headers(tessera_render PRIVATE
    <algorithm> <functional> <map> <memory> <variant> <epoxy/gl.h> <fmt/format.h> <glm/gtc/type_precision.hpp>)
