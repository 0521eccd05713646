find_file(PENUMBRA_GL_REGISTRY gl.xml PATH_SUFFIXES share/khronos-api REQUIRED)

# The generator reads every source here to learn which commands have a function, and rewrites only what has changed.
set(folder ${PROJECT_BINARY_DIR}/generated/api)
set(shard_count 4)
set(generated ${folder}/tables.cpp)
foreach(shard RANGE 1 ${shard_count})
  list(APPEND generated ${folder}/wrappers_${shard}.cpp)
endforeach()
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS *.cpp *.py extensions.txt)
add_custom_command(
  OUTPUT ${generated} ${folder}/exports.cpp ${folder}/unimplemented.txt
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py ${PENUMBRA_GL_REGISTRY}
          ${CMAKE_CURRENT_SOURCE_DIR} ${folder} ${shard_count}
  DEPENDS ${inputs} ${PENUMBRA_GL_REGISTRY}
  COMMENT "Generating the GL entry points")
# The table declares the wrappers without their parameters, so it cannot share a file with them.
set_source_files_properties(${generated} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

penumbra_layer(api USES state SOURCES ${generated})

# Compiled into a library, this exports every gl* name.
set_target_properties(penumbra_api PROPERTIES PENUMBRA_GL_EXPORTS ${folder}/exports.cpp)
