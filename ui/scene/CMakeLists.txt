add_library(tessera_scene STATIC
    executor.cpp
    failure.cpp
    field/field_layout.cpp
    field/field_scene.cpp
    field/field_settings.cpp
    loaded_model.cpp
    mesh/baked_occlusion.cpp
    mesh/error_views.cpp
    mesh/framing.cpp
    mesh/loft.cpp
    mesh/mesh_export.cpp
    mesh/mesh_items.cpp
    mesh/mesh_readout.cpp
    mesh/mesh_requests.cpp
    mesh/mesh_scene.cpp
    mesh/mesh_settings.cpp
    mesh/mesh_table.cpp
    mesh/mesh_views.cpp
    mesh/morph_weights.cpp
    mesh/preview.cpp
    mesh/sample_clips.cpp
    mesh/sample_model.cpp
    orbit_camera.cpp
    planet/export_settings.cpp
    planet/planet_camera.cpp
    planet/planet_model.cpp
    planet/planet_scene.cpp
    planet/planet_settings.cpp
    scene.cpp
    scene_type.cpp
    setting.cpp
    settings.cpp
    sphere/comparison.cpp
    sphere/evolution.cpp
    sphere/measured_sphere.cpp
    sphere/parts_list.cpp
    sphere/round_settings.cpp
    sphere/sphere_model.cpp
    sphere/sphere_scene.cpp
    sphere/sphere_settings.cpp)
target_link_libraries(tessera_scene PUBLIC tessera_frame tessera_pipeline Threads::Threads)
target_precompile_headers(tessera_scene PRIVATE
    <algorithm> <condition_variable> <functional> <memory> <thread> <variant> <fmt/format.h> <glm/gtc/type_precision.hpp>)
