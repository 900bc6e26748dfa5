add_library(tessera_pipeline STATIC bodies.cpp engine_target.cpp refine.cpp relief_warnings.cpp shadow_error.cpp
    shadow_field.cpp shadow_probe.cpp)
add_library(Tessera::pipeline ALIAS tessera_pipeline)
target_include_directories(tessera_pipeline PRIVATE .. ../../internal)
target_link_libraries(tessera_pipeline PUBLIC tessera_formats tessera_occlusion PRIVATE fmt::fmt)
