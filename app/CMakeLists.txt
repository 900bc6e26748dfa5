find_package(CLI11 2 REQUIRED)

add_executable(tessera
    arguments.cpp
    batch.cpp
    command.cpp
    drawing_context.cpp
    info_command.cpp
    main.cpp
    mesh_output.cpp
    planet_command.cpp
    qt_application.cpp
    render_command.cpp
    report.cpp
    scene_flags.cpp
    sphere_command.cpp
    subdivide_command.cpp
    terminal.cpp
    view_command.cpp)
if(WIN32)
    enable_language(RC)
    target_sources(tessera PRIVATE ${PROJECT_SOURCE_DIR}/resources/install/tessera.rc)
endif()
target_compile_definitions(tessera PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera PRIVATE tessera_widgets CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(tessera PRIVATE
    <QGuiApplication> <QImage> <filesystem> <thread> <fmt/format.h> <glm/gtc/type_precision.hpp> <nlohmann/json.hpp>)
