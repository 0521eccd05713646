# A layer is a folder of sources. Its *.simd.cpp files are compiled once for each instruction set.

# An include names a layer and a file, as in "raster/tile.hpp", whichever group the layer is in.
set(PENUMBRA_INCLUDE_ROOTS src src/driver src/driver/storage src/driver/compiler src/driver/drawing src/driver/gl
    src/driver/fronts src/renderer)
list(TRANSFORM PENUMBRA_INCLUDE_ROOTS PREPEND ${PROJECT_SOURCE_DIR}/)

set(PENUMBRA_ISAS sse4 avx2 avx512)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(PENUMBRA_ONLY_ISA neon)
  add_compile_options(-march=armv8-a -fsigned-char)  # As on x86-64, so that text sorts and hashes alike.
endif()
if(PENUMBRA_ONLY_ISA)
  set(PENUMBRA_ISAS ${PENUMBRA_ONLY_ISA})
  add_compile_definitions(PENUMBRA_ONLY_ISA=${PENUMBRA_ONLY_ISA})
endif()
set(PENUMBRA_FLAGS_sse4 -march=x86-64-v2 -mprefer-vector-width=512)
set(PENUMBRA_FLAGS_avx2 -march=x86-64-v3 -mprefer-vector-width=512)
set(PENUMBRA_FLAGS_avx512 -march=x86-64-v4 -mprefer-vector-width=512)

# penumbra_layer(NAME [USES layer...] [LIBRARIES library...] [SOURCES generated-file...])
# Makes the object library penumbra_NAME from the current folder and those below it.
function(penumbra_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;SOURCES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "\\.simd\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "\\.simd\\.cpp$")

  add_library(penumbra_${name} OBJECT ${sources} ${arg_SOURCES})
  target_include_directories(penumbra_${name} PUBLIC ${PENUMBRA_INCLUDE_ROOTS} ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(penumbra_${name} PUBLIC ${arg_LIBRARIES})

  set(closure ${name})
  foreach(used IN LISTS arg_USES)
    get_target_property(theirs penumbra_${used} PENUMBRA_CLOSURE)
    list(APPEND closure ${theirs})
  endforeach()
  list(REMOVE_DUPLICATES closure)
  set_target_properties(penumbra_${name} PROPERTIES PENUMBRA_CLOSURE "${closure}")

  if(kernels)
    foreach(isa IN LISTS PENUMBRA_ISAS)
      add_library(penumbra_${name}_${isa} OBJECT ${kernels})
      target_include_directories(penumbra_${name}_${isa} PRIVATE ${PENUMBRA_INCLUDE_ROOTS})
      target_compile_definitions(penumbra_${name}_${isa} PRIVATE PENUMBRA_ISA=${isa})
      # A global constructor would run at load time, on a CPU that may lack the instruction set.
      target_compile_options(penumbra_${name}_${isa} PRIVATE -O2 ${PENUMBRA_FLAGS_${isa}} -Werror=global-constructors)
    endforeach()
  endif()
endfunction()

# penumbra_link_layers(TARGET layer...): links those layers and all that they use.
# Objects go from the oldest instruction set to the newest. The linker keeps the first copy of an inline function,
# so code never calls a copy built for a newer CPU than its own.
function(penumbra_link_layers target)
  set(closure "")
  foreach(layer IN LISTS ARGN)
    get_target_property(theirs penumbra_${layer} PENUMBRA_CLOSURE)
    list(APPEND closure ${theirs})
  endforeach()
  list(REMOVE_DUPLICATES closure)
  foreach(layer IN LISTS closure)
    target_link_libraries(${target} PRIVATE penumbra_${layer})
  endforeach()
  foreach(isa IN LISTS PENUMBRA_ISAS)
    foreach(layer IN LISTS closure)
      if(TARGET penumbra_${layer}_${isa})
        target_link_libraries(${target} PRIVATE penumbra_${layer}_${isa})
      endif()
    endforeach()
  endforeach()
endfunction()
