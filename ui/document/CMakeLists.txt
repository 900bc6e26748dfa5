add_library(tessera_document STATIC
    annotation_painter.cpp
    chart.cpp
    document.cpp
    figure.cpp
    film.cpp
    image_decoder.cpp
    image_file.cpp
    model_file.cpp
    opening.cpp
    plot_painter.cpp
    scene_file.cpp
    scene_runner.cpp
    shoot.cpp
    sphere_painter.cpp)
set_target_properties(tessera_document PROPERTIES AUTOMOC ON)
target_link_libraries(tessera_document PUBLIC tessera_scene Qt6::Gui PRIVATE Qt6::Svg tessera_stb nlohmann_json::nlohmann_json)
target_precompile_headers(tessera_document PRIVATE
    <QImage> <QObject> <QPainter> <filesystem> <thread> <fmt/format.h> <glm/gtc/type_precision.hpp>)
