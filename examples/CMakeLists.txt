# The examples use only public EGL and GL. This folder also builds by itself: cmake -S examples -B build/examples
cmake_minimum_required(VERSION 3.25)
project(PenumbraExamples LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

add_library(example_support STATIC support/offscreen.cpp support/shaders.cpp support/shapes.cpp)
target_include_directories(example_support PUBLIC .)
target_link_libraries(example_support PUBLIC EGL OpenGL stb)

add_custom_target(examples)
foreach(name vertex_pointer vertex_array_objects streaming depth_without_clears shadow_map)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE example_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(examples ${name})
endforeach()
