// Puts every texture function in the form of GL_COMBINE: GL 3.3 compatibility, tables 3.26 to 3.30.
#include "legacy/texture_key.hpp"

#include <optional>

#include "legacy/legacy_state.hpp"
#include "state/bound_textures.hpp"
#include "state/texture_state.hpp"

namespace penumbra::legacy {
namespace {

using fixedfn::Combine;
using fixedfn::Combiner;
using fixedfn::Operand;
using fixedfn::Source;
using fixedfn::TextureStage;

// In the order of kFixedTextureTargets.
constexpr std::array<std::pair<TextureTarget, glsl::SamplerShape>, kFixedTextureTargets.size()> kFixedShapes{{
    {TextureTarget::kCube, glsl::SamplerShape::kCube},
    {TextureTarget::k3D, glsl::SamplerShape::k3D},
    {TextureTarget::kRectangle, glsl::SamplerShape::kRectangle},
    {TextureTarget::k2D, glsl::SamplerShape::k2D},
    {TextureTarget::k1D, glsl::SamplerShape::k1D},
}};

Combine combine_function(GLenum name) {
  switch (name) {
    case GL_REPLACE:
      return Combine::kReplace;
    case GL_MODULATE:
      return Combine::kModulate;
    case GL_ADD:
      return Combine::kAdd;
    case GL_ADD_SIGNED:
      return Combine::kAddSigned;
    case GL_INTERPOLATE:
      return Combine::kInterpolate;
    case GL_SUBTRACT:
      return Combine::kSubtract;
    case GL_DOT3_RGB:
      return Combine::kDot3;
    default:
      return Combine::kDot3Alpha;
  }
}

Source combine_source(GLenum name, int unit) {
  switch (name) {
    case GL_PREVIOUS:
      return Source::kPrevious;
    case GL_PRIMARY_COLOR:
      return Source::kPrimary;
    case GL_CONSTANT:
      return Source::kConstant;
    default:
      return fixedfn::texture_source(name == GL_TEXTURE ? unit : static_cast<int>(name - GL_TEXTURE0));
  }
}

Combiner explicit_combiner(const CombineState& state, int unit) {
  Combiner combiner{.function = combine_function(state.function), .scale = static_cast<uint8_t>(state.scale)};
  for (int index = 0; index < fixedfn::argument_count(combiner.function); ++index) {
    combiner.sources[index] = combine_source(state.sources[index], unit);
    combiner.operands[index] = static_cast<Operand>(state.operands[index] - GL_SRC_COLOR);
  }
  return combiner;
}

Combiner classic_combiner(GLenum mode, Source texture) {
  if (mode == GL_REPLACE) return {.sources = {texture}};
  if (mode == GL_BLEND) return {Combine::kInterpolate, {Source::kConstant, Source::kPrevious, texture}};
  return {mode == GL_ADD ? Combine::kAdd : Combine::kModulate, {Source::kPrevious, texture}};
}

void set_classic_function(TextureStage& stage, GLenum mode, GLenum base, Source texture) {
  const bool has_alpha = base == GL_ALPHA || base == GL_LUMINANCE_ALPHA || base == GL_INTENSITY || base == GL_RGBA;
  if (mode == GL_DECAL) {
    if (base == GL_RGB || base == GL_RG || base == GL_RED) stage.rgb = classic_combiner(GL_REPLACE, texture);
    if (base == GL_RGBA) {
      stage.rgb = {Combine::kInterpolate,
                   {texture, Source::kPrevious, texture},
                   {Operand::kColor, Operand::kColor, Operand::kAlpha}};
    }
    return;
  }
  if (base != GL_ALPHA) stage.rgb = classic_combiner(mode, texture);
  if (has_alpha)
    stage.alpha = classic_combiner(base == GL_INTENSITY || mode == GL_REPLACE ? mode : GL_MODULATE, texture);
}

// A unit whose first enabled target has an incomplete texture is disabled.
TextureStage texture_stage(Context& ctx, int unit) {
  const FixedTextureUnit& state = state_of(ctx).units[unit];
  size_t first = 0;
  while (first < state.targets.size() && !state.targets[first]) ++first;
  if (first == state.targets.size()) return {};
  const auto [target, shape] = kFixedShapes[first];
  const std::optional<TextureSummary> texture = summarize_texture(ctx, unit, target);
  if (!texture) return {};

  TextureStage stage{.shape = shape, .shadow = texture->compares};
  const GLenum base = texture->base_format;
  if (ctx.textures().units[unit].bound(target)->parameters.swizzle == TextureParameters{}.swizzle) {
    stage.intensity = base == GL_INTENSITY;
    stage.grey = stage.intensity || base == GL_LUMINANCE || base == GL_LUMINANCE_ALPHA;
  }
  if (state.mode == GL_COMBINE) {
    stage.rgb = explicit_combiner(state.rgb, unit);
    stage.alpha = explicit_combiner(state.alpha, unit);
  } else {
    const GLenum mode = state.mode == GL_REPLACE_EXT ? GL_REPLACE : state.mode;
    set_classic_function(stage, mode, base, fixedfn::texture_source(unit));
  }
  return stage;
}

}  // namespace

std::array<TextureStage, kMaxTextureUnits> texture_stages(Context& ctx) {
  std::array<TextureStage, kMaxTextureUnits> stages;
  for (int unit = 0; unit < kMaxTextureUnits; ++unit) stages[unit] = texture_stage(ctx, unit);

  // GL_ARB_texture_env_crossbar: a unit that names a disabled one's texture does nothing.
  const auto is_missing = [&](Source source) {
    const int unit = static_cast<int>(source) - static_cast<int>(Source::kTexture);
    return unit >= 0 && stages[unit].shape == glsl::SamplerShape::kNone;
  };
  for (TextureStage& stage : stages) {
    if (stage.shape == glsl::SamplerShape::kNone) continue;
    for (size_t index = 0; index < stage.rgb.sources.size(); ++index) {
      if (is_missing(stage.rgb.sources[index]) || is_missing(stage.alpha.sources[index])) stage.rgb = stage.alpha = {};
    }
  }
  return stages;
}

}  // namespace penumbra::legacy
