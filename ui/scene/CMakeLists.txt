add_library(tessera_scene STATIC
    executor.cpp
    field/field_layout.cpp
    field/field_scene.cpp
    field/field_settings.cpp
    orbit_camera.cpp
    scene.cpp
    setting.cpp
    settings.cpp
    sphere/comparison.cpp
    sphere/round_settings.cpp
    sphere/sphere_model.cpp
    sphere/sphere_scene.cpp
    sphere/sphere_settings.cpp)
target_link_libraries(tessera_scene PUBLIC tessera_frame tessera_formats Threads::Threads)
target_precompile_headers(tessera_scene PRIVATE
    <algorithm> <condition_variable> <functional> <memory> <thread> <variant> <fmt/format.h> <glm/gtc/type_precision.hpp>)
