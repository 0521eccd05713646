penumbra_test(gl LIBRARIES gl_support)

# The scenes of tests/driver/guest have no compute or tessellation shaders, so the shortcuts of those are checked here.
add_test(NAME gl_without_shortcuts COMMAND gl_test --gtest_brief=1 --gtest_filter=Compute.*:Effects.*:Images.*:Tessellat*)
set_tests_properties(gl_without_shortcuts PROPERTIES ENVIRONMENT "${PENUMBRA_TEST_ENVIRONMENT};PENUMBRA_SHORTCUTS=off")

add_test(NAME registry COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_registry.py)
set_tests_properties(registry PROPERTIES ENVIRONMENT "${PENUMBRA_TEST_ENVIRONMENT};PENUMBRA_GL_REGISTRY=${PENUMBRA_GL_REGISTRY}")
