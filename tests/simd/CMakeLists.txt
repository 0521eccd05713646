# The vocabulary, in this architecture's oldest instruction set.
penumbra_test(simd LAYERS format)
list(GET PENUMBRA_ISAS 0 oldest)
target_compile_definitions(simd_test PRIVATE PENUMBRA_ISA=${oldest})

if(NOT oldest STREQUAL neon)
  add_test(NAME neon COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-neon ${CMAKE_CURRENT_BINARY_DIR}/neon)
endif()
