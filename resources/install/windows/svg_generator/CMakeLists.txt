# Builds QSvgGenerator from the sources of Qt SVG in SOURCES, and installs it as Qt6::Svg.
cmake_minimum_required(VERSION 3.22)
project(SvgGenerator CXX)
find_package(Qt6 REQUIRED COMPONENTS Gui)

file(CONFIGURE OUTPUT QtSvg/qtsvgexports.h CONTENT [[
#ifdef Qt6Svg_EXPORTS
#define Q_SVG_EXPORT Q_DECL_EXPORT
#else
#define Q_SVG_EXPORT Q_DECL_IMPORT
#endif
]])
file(CONFIGURE OUTPUT QtSvg/QSvgGenerator CONTENT "#include \"qsvggenerator.h\"")
file(COPY ${SOURCES}/qsvggenerator.h ${SOURCES}/qtsvgglobal.h DESTINATION QtSvg)

add_library(Qt6Svg SHARED ${SOURCES}/qsvggenerator.cpp)
set_target_properties(Qt6Svg PROPERTIES EXPORT_NAME Svg PREFIX "")
target_include_directories(Qt6Svg PRIVATE ${PROJECT_BINARY_DIR} INTERFACE $<INSTALL_INTERFACE:include/QtSvg>)
target_compile_definitions(Qt6Svg PRIVATE QT_USE_QSTRINGBUILDER)
target_link_libraries(Qt6Svg PRIVATE Qt6::GuiPrivate Qt6::CorePrivate)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(Qt6SvgConfigVersion.cmake VERSION ${Qt6_VERSION} COMPATIBILITY AnyNewerVersion)
install(TARGETS Qt6Svg EXPORT Qt6SvgConfig)
install(EXPORT Qt6SvgConfig NAMESPACE Qt6:: DESTINATION lib/cmake/Qt6Svg)
install(FILES ${PROJECT_BINARY_DIR}/Qt6SvgConfigVersion.cmake DESTINATION lib/cmake/Qt6Svg)
install(DIRECTORY ${PROJECT_BINARY_DIR}/QtSvg TYPE INCLUDE)
