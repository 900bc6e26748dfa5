add_library(tessera_formats STATIC
    flattened.cpp
    formats.cpp
    gltf/draft.cpp
    gltf/draft_from_model.cpp
    gltf/geometry_writer.cpp
    gltf/writer.cpp
    images.cpp
    losses.cpp
    obj_writer.cpp
    output.cpp
    ply_writer.cpp
    stl_writer.cpp)
add_library(Tessera::formats ALIAS tessera_formats)
target_include_directories(tessera_formats PRIVATE ..)
target_link_libraries(tessera_formats PUBLIC tessera_core PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::STB)
target_precompile_headers(tessera_formats PRIVATE
    <filesystem> <stop_token> <fmt/format.h> <glm/gtc/quaternion.hpp> <nlohmann/json.hpp>)
