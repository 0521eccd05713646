penumbra_test(gl LIBRARIES gl_support)

add_test(NAME registry COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_registry.py)
set_tests_properties(registry PROPERTIES ENVIRONMENT "${PENUMBRA_TEST_ENVIRONMENT};PENUMBRA_GL_REGISTRY=${PENUMBRA_GL_REGISTRY}")
