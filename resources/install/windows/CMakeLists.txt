# The folder that becomes the ZIP. scripts/package adds the libraries and their licences.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME application)
install(TARGETS tessera tessera-window DESTINATION .)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION .)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION .)
