// Assembling, compiling and linking shaders.
#include "render/shader_cache.hpp"

#include <string>

#include "render/frame_uniforms.hpp"
#include "render/shader_sources.hpp"
#include "scene/error.hpp"
#include "scene/paths.hpp"

namespace penumbra::render {
namespace {

// In the order of scene::TextureRole. A map's sampler has the same name in lower case.
constexpr std::array kMapMacros{"BASE_COLOR_MAP", "METALLIC_ROUGHNESS_MAP", "NORMAL_MAP", "OCCLUSION_MAP",
                                "EMISSIVE_MAP",   "TRANSMISSION_MAP",       "OPACITY_MAP"};
static_assert(kMapMacros.size() == scene::kTextureRoleCount);

std::string preamble_of(const Variant& variant) {
  std::string source = "#version 330 core\n";
  const auto define = [&source](const char* name, auto value) {
    source += scene::text("#define ", name, " ", static_cast<int>(value), "\n");
  };
  define("MAX_LIGHTS", kMaxLights);
  define("MAX_LAYERS", kMaxShadowLayers);
  define("MAP_COUNT", scene::kTextureRoleCount);
  define("PASS_KIND", variant.pass_kind);
  define("QUANTISE_DEPTH", variant.quantise_depth);
  define("LINEAR_DEPTH", variant.linear_depth);
  define("LINEAR_COLOR", variant.linear_color);
  define("ALBEDO", variant.albedo);
  define("SHADOWS", variant.shadows);
  define("LIGHT_COUNT", variant.light_count);
  define("LOCAL_LIGHTS", variant.local_lights);
  define("SINGLE_LAYERS", variant.single_layers);
  define("POINTS", variant.points);
  define("SURFACE", variant.surface);
  define("NORMALS", variant.normals);
  define("TANGENTS", variant.tangents);
  define("COLORS", variant.colors);
  define("UNLIT", variant.unlit);
  define("CUTOUT", variant.cutout);
  define("BLENDED", variant.blended);
  for (size_t role = 0; role < kMapMacros.size(); ++role) define(kMapMacros[role], variant.maps[role]);
  define("TEXTURED", variant.maps != Variant().maps);
  return source + shaders::kFrameUniformsGlsl;
}

void attach_shader(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* characters = source.c_str();
  glShaderSource(shader, 1, &characters, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled) return;
  std::array<char, 1024> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  scene::fail("the driver cannot compile the renderer's shader: ", scene::one_line(log.data()));
}

GLuint link_variant(const Variant& variant) {
  const GLuint program = glCreateProgram();
  const std::string preamble = preamble_of(variant);
  attach_shader(program, GL_VERTEX_SHADER, preamble + (variant.ground ? shaders::kGroundVert : shaders::kPartVert));
  const bool lit = variant.pass_kind >= PassKind::kShadowMask;
  attach_shader(program, GL_FRAGMENT_SHADER,
                scene::text(preamble, lit ? shaders::kShadowsGlsl : "", lit ? shaders::kLightingGlsl : "",
                            variant.ground ? shaders::kGroundFrag : shaders::kPartFrag));
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) return program;
  std::array<char, 1024> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  scene::fail("the driver cannot link the renderer's shaders: ", scene::one_line(log.data()));
}

LinkedVariant build_program(const Variant& variant) {
  const GLuint name = link_variant(variant);
  const auto location = [name](const char* uniform) { return glGetUniformLocation(name, uniform); };
  glUseProgram(name);
  GLint unit = 0;
  for (const char* map : kMapMacros) glUniform1i(location(scene::lower_case(map).c_str()), unit++);
  for (const char* sampler : {"shadow_maps", "shadow_depths", "nearest_surface"}) {
    glUniform1i(location(sampler), unit++);
  }
  return {name,
          location("to_clip"),
          location("to_view"),
          location("normal_to_view"),
          location("identity"),
          location("point_size"),
          location("material"),
          location("uv_transforms")};
}

}  // namespace

const LinkedVariant& ShaderCache::use(const Variant& variant) {
  auto found = programs_.find(variant);
  if (found == programs_.end()) found = programs_.emplace(variant, build_program(variant)).first;
  glUseProgram(found->second.name);
  return found->second;
}

}  // namespace penumbra::render
