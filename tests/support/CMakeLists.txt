# What the tests that speak only GL share. They take gl* from libOSMesa.
add_library(gl_support STATIC gl_context.cpp pictures.cpp stages.cpp wild_calls.cpp wild_version4_calls.cpp)
target_include_directories(gl_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(gl_support PUBLIC GL_GLEXT_PROTOTYPES)
target_link_libraries(gl_support PUBLIC OSMesa)
