file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_widgets STATIC ${sources})
set_target_properties(tessera_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(tessera_widgets PUBLIC tessera_document tessera_render Qt6::Widgets Qt6::OpenGLWidgets)
target_precompile_headers(tessera_widgets PRIVATE
    <QtWidgets> <QOpenGLWidget> <filesystem> <thread> <fmt/format.h> <glm/gtc/type_precision.hpp>)

file(GLOB manual CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*)
qt_add_resources(tessera_widgets manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
