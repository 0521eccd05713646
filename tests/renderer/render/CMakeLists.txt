find_library(PENUMBRA_EMBREE embree3 REQUIRED)
penumbra_test(render LAYERS render LIBRARIES ${PENUMBRA_EMBREE})
add_dependencies(render_test driver readers)
target_compile_definitions(render_test PRIVATE SAMPLE_MODEL="${PROJECT_SOURCE_DIR}/models/orrery.glb")
# Here the system's driver is Mesa's.
set_property(TEST render APPEND PROPERTY ENVIRONMENT __EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json)
