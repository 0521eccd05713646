add_subdirectory(${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/examples)
penumbra_test(examples LIBRARIES stb)
add_dependencies(examples_test examples)
target_compile_definitions(examples_test PRIVATE EXAMPLES_FOLDER="${PROJECT_BINARY_DIR}/examples")
