file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_document STATIC ${sources})
set_target_properties(tessera_document PROPERTIES AUTOMOC ON)
target_link_libraries(tessera_document PUBLIC tessera_scene Qt6::Gui PRIVATE Qt6::Svg)
target_precompile_headers(tessera_document PRIVATE
    <QImage> <QObject> <QPainter> <filesystem> <thread> <fmt/format.h> <glm/gtc/type_precision.hpp>)
