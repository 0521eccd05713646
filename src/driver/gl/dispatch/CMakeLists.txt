find_file(PENUMBRA_GL_REGISTRY gl.xml PATH_SUFFIXES share/khronos-api REQUIRED)

# The generator reads every source of `api` and of `legacy/commands` to learn which commands have a function, and rewrites only what has changed.
set(folder ${PROJECT_BINARY_DIR}/generated/dispatch)
set(shard_count 4)
set(generated ${folder}/tables.cpp)
foreach(shard RANGE 1 ${shard_count})
  list(APPEND generated ${folder}/wrappers_${shard}.cpp)
endforeach()
set(features ${PROJECT_SOURCE_DIR}/src/driver/features)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ../api/*.cpp ../legacy/commands/*.cpp *.py ${features}/feature*.py
     ${features}/features.txt)
add_custom_command(
  OUTPUT ${generated} ${folder}/unimplemented.txt
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${features} ${Python3_EXECUTABLE} -B
          ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py ${PENUMBRA_GL_REGISTRY} ${folder} ${shard_count}
  DEPENDS ${inputs} ${PENUMBRA_GL_REGISTRY}
  COMMENT "Generating the GL entry points")
# The table declares the wrappers without their parameters, so it cannot share a file with them.
set_source_files_properties(${generated} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

penumbra_layer(dispatch USES legacy SOURCES ${generated})
