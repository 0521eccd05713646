// Assembling, compiling and linking shaders.
#include "render/shader_cache.hpp"

#include <algorithm>
#include <string>

#include "base/assert.hpp"
#include "render/frame_uniforms.hpp"
#include "render/lighting/environment_maps.hpp"
#include "render/lighting/reflectance_table.hpp"
#include "render/shader_sources.hpp"
#include "scene/error.hpp"
#include "scene/paths.hpp"

namespace penumbra::render {
namespace {

static_assert(std::has_unique_object_representations_v<Variant>);

// In the order of scene::TextureRole.
constexpr std::array kMapNames{"base_color",
                               "metallic_roughness",
                               "normal",
                               "occlusion",
                               "emissive",
                               "transmission",
                               "opacity",
                               "specular",
                               "specular_color",
                               "glossiness",
                               "thickness",
                               "clearcoat",
                               "clearcoat_roughness",
                               "clearcoat_normal",
                               "sheen_color",
                               "sheen_roughness",
                               "iridescence",
                               "iridescence_thickness",
                               "anisotropy"};
static_assert(kMapNames.size() == scene::kTextureRoleCount);

// In the order of Unit.
constexpr std::array kSamplerNames{"shadow_maps",       "shadow_depths",   "shadow_tints",     "nearest_surface",
                                   "dome_maps",         "receiver_depths", "receiver_normals", "shares",
                                   "share_tints",       "ground_shares",   "panorama",         "reflections",
                                   "reflectance_table", "further_lights",  "backdrop"};
static_assert(kMapNames.size() + kSamplerNames.size() == number_of(Unit::kSpare));

std::string joined_sources(std::initializer_list<std::string_view> names) {
  std::string source;
  for (const std::string_view name : names) {
    const auto* found = std::ranges::find_if(shaders::kSources, [name](const auto& file) { return file.name == name; });
    PENUMBRA_ASSERT(found != std::end(shaders::kSources));
    source += found->text;
  }
  return source;
}

std::string fragment_source(const Variant& variant) {
  switch (variant.subject) {
    case Subject::kPart:
      break;
    case Subject::kGround:
      return joined_sources({"shadows.glsl", "lighting.glsl", "ground.frag"});
    case Subject::kSky:
    case Subject::kPicture:
    case Subject::kReflections:
      return joined_sources({"tone.glsl", "panorama.frag"});
    case Subject::kShares:
      return joined_sources({"shadows.glsl", "receivers.glsl", "occlusion.glsl", "visibility.frag"});
    case Subject::kBlurAcross:
    case Subject::kBlurDown:
      return joined_sources({"receivers.glsl", "blur.frag"});
    case Subject::kSmoothShares:
      return joined_sources({"receivers.glsl", "smooth.frag"});
    case Subject::kGroundShares:
      return joined_sources({"shadows.glsl", "receivers.glsl", "occlusion.glsl", "ground_visibility.frag"});
    case Subject::kBlurGround:
    case Subject::kSmoothGround:
      return joined_sources({"ground_blur.frag"});
  }
  if (variant.pass_kind == PassKind::kShadowMask)
    return joined_sources({"material.glsl", "shadows.glsl", "lighting.glsl", "part.frag"});
  if (variant.pass_kind == PassKind::kOcclusion)
    return joined_sources({"material.glsl", "receivers.glsl", "part.frag"});
  if (variant.pass_kind != PassKind::kColor) return joined_sources({"material.glsl", "part.frag"});
  if (variant.unlit) return joined_sources({"material.glsl", "color.frag"});
  return joined_sources({"material.glsl", "shadows.glsl", "receivers.glsl", "lighting.glsl", "surface.glsl",
                         "tone.glsl", "shading.glsl", "color.frag"});
}

// material.glsl explains them.
std::string map_macros(size_t role, int set) {
  const std::string name = kMapNames[role];
  std::string macro = name + "_map";
  std::ranges::transform(macro, macro.begin(), [](char letter) { return letter == '_' ? letter : letter - 'a' + 'A'; });
  const std::string source = scene::text("#define ", macro, " ", set, "\n#define ", name, "_texel() ");
  if (set == 0) return source + "vec4(1.0)\n";
  return scene::text(source, "texture(", name, "_map, ", name, "_uv())\n#define ", name, "_uv() MAP_UV(", role, ", ",
                     set, ")\n#define ", name, "_strength() MAP_STRENGTH(", role, ")\nuniform sampler2D ", name,
                     "_map;\n");
}

std::string preamble_of(const Variant& variant) {
  std::string source = "#version 330 core\n";
  const auto define = [&source](const char* name, auto value) {
    source += scene::text("#define ", name, " ", static_cast<int>(value), "\n");
  };
  define("MAX_LIGHTS", kMaxShadowLights);
  define("CONE_COUNT", kDomeCones);
  define("REFLECTION_LEVELS", kReflectionLevels);
  define("REFLECTANCE_TABLE_SIDE", kReflectanceTableSide);
  define("MAX_LAYERS", kMaxShadowLayers);
  define("MAP_COUNT", scene::kTextureRoleCount);
  define("PASS_KIND", variant.pass_kind);
  define("SUBJECT", variant.subject);
  define("QUANTISE_DEPTH", variant.quantise_depth);
  define("LINEAR_DEPTH", variant.linear_depth);
  define("LINEAR_COLOR", variant.linear_color);
  define("ALBEDO", variant.albedo);
  define("ORTHOGRAPHIC", variant.orthographic);
  define("PLAIN", variant.plain);
  define("TONE_MAPPING", variant.tone_mapping);
  define("SHADOWS", variant.shadows);
  define("LIGHT_COUNT", variant.light_count);
  define("LOCAL_LIGHTS", variant.local_lights);
  define("SINGLE_LAYERS", variant.single_layers);
  define("FURTHER_LIGHTS", variant.further_lights);
  define("TINTED", variant.tinted);
  define("SHARED_LIGHT", variant.shared_light);
  define("OCCLUSION", variant.occlusion);
  define("GROUND", variant.ground);
  define("SHORT_SHADOWS", variant.short_shadows);
  define("MAYBE_INDOORS", variant.maybe_indoors);
  define("POINTS", variant.points);
  define("SURFACE", variant.surface);
  define("NORMALS", variant.normals);
  define("TANGENTS", variant.tangents);
  define("COLORS", variant.colors);
  define("UNLIT", variant.unlit);
  define("CUTOUT", variant.cutout);
  define("TRANSLUCENT", variant.translucent);
  define("GLASS", variant.glass);
  define("SPECULAR", variant.specular);
  define("GLOSSY", variant.glossy);
  define("CLEARCOAT", variant.clearcoat);
  define("SHEEN", variant.sheen);
  define("IRIDESCENCE", variant.iridescence);
  define("ANISOTROPY", variant.anisotropy);
  for (size_t role = 0; role < kMapNames.size(); ++role) source += map_macros(role, variant.maps[role]);
  define("TEXTURED", variant.maps != Variant().maps || variant.anisotropy);
  return source + joined_sources({"frame_uniforms.glsl"});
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
  attach_shader(program, GL_VERTEX_SHADER,
                preamble + joined_sources({variant.subject == Subject::kPart ? "part.vert" : "screen.vert"}));
  attach_shader(program, GL_FRAGMENT_SHADER, preamble + fragment_source(variant));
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
  for (const char* map : kMapNames) glUniform1i(location(scene::text(map, "_map").c_str()), unit++);
  for (const char* sampler : kSamplerNames) glUniform1i(location(sampler), unit++);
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
