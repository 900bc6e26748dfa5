file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_scene STATIC ${sources})
target_link_libraries(tessera_scene PUBLIC tessera_frame tessera_pipeline Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(tessera_scene PRIVATE
    <algorithm> <condition_variable> <functional> <memory> <thread> <variant> <fmt/format.h> <glm/gtc/type_precision.hpp>)
