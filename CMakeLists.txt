cmake_minimum_required(VERSION 3.25)
project(Penumbra VERSION 0.2.0 LANGUAGES CXX)

option(PENUMBRA_TESTS "Build the tests" OFF)
option(PENUMBRA_ASSERTIONS "Check invariants, and validate the IR after each pass" OFF)
set(PENUMBRA_ONLY_ISA "" CACHE STRING "Build kernels for this instruction set alone: sse4, avx2 or avx512. Arm has only neon")
set(PENUMBRA_SANITIZERS "" CACHE STRING "What -fsanitize takes")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-march=x86-64-v2)
elseif(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  message(FATAL_ERROR "Penumbra runs on x86-64 and AArch64, and this is ${CMAKE_SYSTEM_PROCESSOR}")
endif()
# Contraction would let the compiler choose where to fuse, and pictures would differ between instruction sets.
add_compile_options(-ffp-contract=off -fno-math-errno -ffunction-sections -fdata-sections
                    -Wall -Wextra -Wno-missing-field-initializers -Wno-psabi)
# libstdc++ 12's stable sorts call a function that it has itself deprecated, and Clang reports that as ours.
add_compile_options(-Wno-deprecated-declarations)
add_compile_definitions(PENUMBRA_ASSERTIONS=$<BOOL:${PENUMBRA_ASSERTIONS}>)
add_link_options(-fuse-ld=mold -Wl,--gc-sections)
if(PENUMBRA_SANITIZERS)
  add_compile_options(-fsanitize=${PENUMBRA_SANITIZERS} -fno-sanitize=function,vptr -fno-sanitize-recover=all)
  if(PENUMBRA_SANITIZERS MATCHES fuzzer)  # Tracing every comparison makes the kernels crawl.
    add_compile_options(-fno-sanitize-coverage=trace-cmp,stack-depth)
  endif()
  add_link_options(-fsanitize=${PENUMBRA_SANITIZERS})
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(cmake/Layers.cmake)

# In the order of docs/architecture.md: a layer sees only those before it.
foreach(layer base driver/features
              driver/storage/format driver/storage/resource
              driver/compiler/ir driver/compiler/glsl driver/compiler/spirv driver/compiler/fixedfn
              driver/compiler/assembly driver/compiler/jit
              driver/drawing/pipeline driver/drawing/sample driver/drawing/shading
              driver/drawing/compute driver/drawing/geometry driver/drawing/raster driver/drawing/exec
              driver/gl/state driver/gl/api driver/gl/legacy driver/gl/dispatch
              driver/fronts/window driver/fronts/egl driver/fronts/osmesa driver/fronts/glx driver/fronts/library
              renderer/scene renderer/readers renderer/render renderer/output renderer/dataset
              cli python)
  add_subdirectory(src/${layer})
endforeach()

include(cmake/Install.cmake)

if(PENUMBRA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
