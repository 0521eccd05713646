penumbra_test(fronts LIBRARIES EGL GLX OpenGL X11)
add_dependencies(fronts_test driver)
set_property(TEST fronts APPEND PROPERTY ENVIRONMENT __GLX_VENDOR_LIBRARY_NAME=penumbra
             LD_LIBRARY_PATH=${PROJECT_BINARY_DIR})
target_compile_definitions(fronts_test PRIVATE GL_GLEXT_PROTOTYPES)
