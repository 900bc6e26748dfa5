add_executable(fingerprints fingerprints.cpp ../support/block_figure.cpp)
set_target_properties(fingerprints PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(fingerprints PRIVATE ..)
target_link_libraries(fingerprints PRIVATE tessera_core tessera_private_headers)
