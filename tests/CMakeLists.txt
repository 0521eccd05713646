find_package(GTest REQUIRED)

set(PENUMBRA_TEST_ENVIRONMENT __EGL_VENDOR_LIBRARY_FILENAMES=${PROJECT_BINARY_DIR}/penumbra.json
    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache PENUMBRA_BUILD=${PROJECT_BINARY_DIR})

# penumbra_test(NAME [LAYERS layer...] [LIBRARIES library...]): one program, NAME_test, from the current folder.
function(penumbra_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LAYERS;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR}/..)
  penumbra_link_layers(${name}_test ${arg_LAYERS})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${PENUMBRA_TEST_ENVIRONMENT}")
endfunction()

# penumbra_python_test(NAME): the test_*.py files of the current folder, under Debian's Python, which has NumPy.
function(penumbra_python_test name)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B -W ignore::ResourceWarning -m unittest discover --start-directory ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "${PENUMBRA_TEST_ENVIRONMENT};PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/support")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt driver/*/CMakeLists.txt renderer/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
