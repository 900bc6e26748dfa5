add_library(tessera_formats STATIC
    engine.cpp
    flattened.cpp
    formats.cpp
    gltf/accessors.cpp
    gltf/container.cpp
    gltf/draft.cpp
    gltf/draft_from_model.cpp
    gltf/json_cursor.cpp
    gltf/geometry_reader.cpp
    gltf/geometry_writer.cpp
    gltf/material_reader.cpp
    gltf/reader.cpp
    gltf/rig_reader.cpp
    gltf/source.cpp
    gltf/writer.cpp
    images.cpp
    input.cpp
    json.cpp
    losses.cpp
    obj/material_library.cpp
    obj/reader.cpp
    obj/writer.cpp
    output.cpp
    ply/header.cpp
    ply/reader.cpp
    ply/writer.cpp
    smd/parser.cpp
    smd/reader.cpp
    smd/rig.cpp
    smd/skeleton.cpp
    smd/writer.cpp
    stl/reader.cpp
    stl/writer.cpp
    text_reader.cpp)
add_library(Tessera::formats ALIAS tessera_formats)
target_include_directories(tessera_formats PRIVATE ..)
target_link_libraries(tessera_formats PUBLIC tessera_core PRIVATE fmt::fmt ${STB_LINK_LIBRARIES}
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:PkgConfig::STB>)
target_precompile_headers(tessera_formats PRIVATE
    <filesystem> <stop_token> <fmt/format.h> <glm/gtc/quaternion.hpp> <nlohmann/json.hpp>)
