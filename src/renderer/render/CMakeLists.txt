# Each shader becomes an entry of shaders::kSources, under its file's name.
file(GLOB files CONFIGURE_DEPENDS shaders/*)
set(entries "")
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME)
  file(READ ${file} source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  string(APPEND entries "{\"${name}\", R\"glsl(${source})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/render/shader_sources.hpp CONTENT [[#pragma once
#include <string_view>
namespace penumbra::render::shaders {
inline constexpr struct { std::string_view name, text; } kSources[] = {@entries@};
}
]] @ONLY)

penumbra_layer(render USES base scene LIBRARIES glm::glm ${CMAKE_DL_LIBS})
target_include_directories(penumbra_render PRIVATE ${PROJECT_SOURCE_DIR}/include)
