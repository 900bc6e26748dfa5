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

add_library(tessera_render STATIC
    cover_drawer.cpp
    cover_pictures.cpp
    data_texture.cpp
    gl_objects.cpp
    gpu_mesh.cpp
    gpu_model_mesh.cpp
    ground_drawer.cpp
    headless_context.cpp
    model_material.cpp
    pass.cpp
    planet_air.cpp
    program.cpp
    render_target.cpp
    render_thread.cpp
    renderer.cpp
    shader_text.cpp
    shadow_map.cpp
    skinned_drawer.cpp
    sky_drawer.cpp
    spheres_drawer.cpp
    studio.cpp
    studio_room.cpp
    surface_drawer.cpp
    surface_program.cpp
    terrain_drawer.cpp
    texture_cache.cpp
    view_drawer.cpp)
target_include_directories(tessera_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tessera_render PRIVATE EGL_NO_X11)
target_link_libraries(tessera_render PUBLIC tessera_frame Threads::Threads PRIVATE PkgConfig::EPOXY)
target_precompile_headers(tessera_render PRIVATE
    <algorithm> <functional> <map> <memory> <variant> <epoxy/gl.h> <fmt/format.h> <glm/gtc/type_precision.hpp>)
