# Each shader becomes a string: part.vert is shaders::kPartVert.
set(strings "")
foreach(name FrameUniformsGlsl GroundFrag GroundVert LightingGlsl PartFrag PartVert ShadowsGlsl)
  string(REGEX REPLACE "(.)([A-Z])" "\\1_\\2" file ${name})
  string(REGEX REPLACE "_([^_]+)$" ".\\1" file ${file})
  string(TOLOWER shaders/${file} file)
  file(READ ${file} source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  string(APPEND strings "inline constexpr const char* k${name} = R\"glsl(${source})glsl\";\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/render/shader_sources.hpp
     CONTENT "#pragma once\nnamespace penumbra::render::shaders {\n@strings@}\n" @ONLY)

penumbra_layer(render USES base scene LIBRARIES glm::glm ${CMAKE_DL_LIBS})
target_include_directories(penumbra_render PRIVATE ${PROJECT_SOURCE_DIR}/include)
