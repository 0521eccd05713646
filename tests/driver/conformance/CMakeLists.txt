add_test(NAME conformance COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_BINARY_DIR} --sample 60)
set_tests_properties(conformance PROPERTIES ENVIRONMENT "${PENUMBRA_TEST_ENVIRONMENT}")
