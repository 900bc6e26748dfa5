file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tessera_blender/*.py tessera_blender/*.toml)
set(add_on ${PROJECT_BINARY_DIR}/tessera-blender-${PROJECT_VERSION}.zip)
add_custom_command(OUTPUT ${add_on} COMMAND ${CMAKE_COMMAND} -E tar cf ${add_on} --format=zip ${sources}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} DEPENDS ${sources})
add_custom_target(tessera_blender ALL DEPENDS ${add_on})
install(FILES ${add_on} DESTINATION $<IF:$<PLATFORM_ID:Windows>,.,${CMAKE_INSTALL_DATADIR}/tessera> COMPONENT application)
