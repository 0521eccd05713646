// The table of extensions.
#include "glsl/language.hpp"

#include <array>

#include "glsl/diagnostics.hpp"

namespace penumbra::glsl {
namespace {

constexpr auto kKnownExtensions = std::to_array<ExtensionInfo>({
    {"GL_ARB_compatibility", extension::kCompatibility},
    {"GL_ARB_conservative_depth", extension::kConservativeDepth},
    {"GL_ARB_draw_buffers", extension::kDrawBuffers},
    {"GL_ARB_draw_instanced", extension::kDrawInstanced},
    {"GL_ARB_explicit_attrib_location", extension::kExplicitAttribLocation},
    {"GL_ARB_fragment_coord_conventions", extension::kFragmentCoordConventions},
    {"GL_ARB_shader_bit_encoding", extension::kShaderBitEncoding},
    {"GL_ARB_shader_texture_lod", extension::kShaderTextureLod},
    {"GL_ARB_texture_gather", extension::kTextureGather},
    {"GL_ARB_texture_multisample", extension::kTextureMultisample},
    {"GL_ARB_texture_rectangle", extension::kTextureRectangle},
    {"GL_ARB_uniform_buffer_object", extension::kUniformBufferObject},
    {"GL_EXT_texture_array", extension::kTextureArray},
    {"GL_APPLE_clip_distance", extension::kEsClipDistance},
    {"GL_EXT_draw_buffers", extension::kEsDrawBuffers},
    {"GL_EXT_draw_instanced", extension::kEsDrawInstanced},
    {"GL_EXT_frag_depth", extension::kEsFragDepth},
    {"GL_EXT_shader_texture_lod", extension::kEsShaderTextureLod},
    {"GL_OES_standard_derivatives", extension::kEsStandardDerivatives},
});

}  // namespace

std::string Language::name() const {
  return concat(es ? "GLSL ES " : "GLSL ", version / 100, ".", version / 10 % 10, version % 10);
}

void Language::require(Since since, Location where, std::string_view feature) const {
  if (has(since)) return;
  std::string remedies;
  const auto add = [&](std::string_view remedy) {
    remedies += concat(remedies.empty() ? "; it needs " : " or ", remedy);
  };
  if (const int first = es ? since.es : since.desktop; first != 0) add(Language{.version = first, .es = es}.name());
  for (const ExtensionInfo& info : kKnownExtensions) {
    if ((since.extensions & info.bit) != 0 && info.available_in(*this)) add(info.name);
  }
  fail(where, feature, " is not allowed in ", name(), remedies);
}

bool ExtensionInfo::available_in(const Language& language) const {
  if (bit == extension::kCompatibility && language.api != Api::kCompatibility) return false;
  return language.es == (bit >= extension::kEsDrawBuffers);
}

std::span<const ExtensionInfo> known_extensions() { return kKnownExtensions; }

std::string_view stage_name(ir::Stage stage) {
  constexpr std::array<std::string_view, 3> kNames = {"vertex", "geometry", "fragment"};
  return kNames[static_cast<size_t>(stage)];
}

}  // namespace penumbra::glsl
