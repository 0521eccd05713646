penumbra_test(glsl LAYERS glsl shading)
target_compile_definitions(glsl_test PRIVATE PENUMBRA_EXTENSIONS_FILE="${PROJECT_SOURCE_DIR}/src/driver/gl/api/extensions.txt")
