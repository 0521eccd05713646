// Sampling parameters and their legal values (GL 3.3, table 3.22).
#include "api/sampler_parameters.hpp"

#include <algorithm>
#include <bit>

#include "api/variants.hpp"
#include "format/channel.hpp"
#include "state/enumerants.hpp"
#include "state/framebuffer_state.hpp"

namespace penumbra::api {
namespace {

bool is_wrap_mode(const Context& ctx, GLenum mode) {
  return is_among(mode,
                  {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER, GL_MIRROR_CLAMP_TO_EDGE}) ||
         (mode == GL_CLAMP && ctx.is_compat());
}

bool is_min_filter(GLenum filter) {
  return is_among(filter, {GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                           GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR});
}

size_t wrap_axis(GLenum pname) { return pname == GL_TEXTURE_WRAP_R ? 2 : pname - GL_TEXTURE_WRAP_S; }

bool get_border_color(Context& ctx, const SamplerParameters& sampler, bool raw, StateValue& value) {
  if (raw) return value.set_all(sampler.border);
  auto color = std::bit_cast<std::array<float, 4>>(sampler.border);
  if (ctx.is_compat() && clamps_color(ctx, ctx.framebuffers().clamping.fragment)) {
    std::ranges::transform(color, color.begin(), format::saturate);
  }
  return value.set_normalized(color);
}

}  // namespace

bool set_sampling(Context& ctx, SamplerParameters& sampler, const Parameter& parameter) {
  const GLenum pname = parameter.name;
  const GLenum chosen = parameter.enumerant();
  const auto choose = [&](GLenum& field, bool is_legal) {
    if (is_legal) field = chosen;
    return is_legal || ctx.fail(GL_INVALID_ENUM, "the parameter cannot take that value");
  };
  switch (pname) {
    case GL_TEXTURE_MIN_FILTER:
      return choose(sampler.min_filter, is_min_filter(chosen));
    case GL_TEXTURE_MAG_FILTER:
      return choose(sampler.mag_filter, chosen == GL_NEAREST || chosen == GL_LINEAR);
    case GL_TEXTURE_WRAP_S:
    case GL_TEXTURE_WRAP_T:
    case GL_TEXTURE_WRAP_R:
      return choose(sampler.wrap[wrap_axis(pname)], is_wrap_mode(ctx, chosen));
    case GL_TEXTURE_COMPARE_MODE:
      return choose(sampler.compare_mode, chosen == GL_NONE || chosen == GL_COMPARE_REF_TO_TEXTURE);
    case GL_TEXTURE_COMPARE_FUNC:
      return choose(sampler.compare_function, chosen >= GL_NEVER && chosen <= GL_ALWAYS);
    case GL_TEXTURE_SRGB_DECODE_EXT:
      return choose(sampler.srgb_decode, chosen == GL_DECODE_EXT || chosen == GL_SKIP_DECODE_EXT);
    case GL_TEXTURE_MIN_LOD:
      sampler.min_lod = parameter.scalar();
      return true;
    case GL_TEXTURE_MAX_LOD:
      sampler.max_lod = parameter.scalar();
      return true;
    case GL_TEXTURE_MAX_ANISOTROPY:
      if (!(parameter.scalar() >= 1)) return ctx.fail(GL_INVALID_VALUE, "the anisotropy must be at least 1");
      sampler.max_anisotropy = std::min(parameter.scalar(), kMaxTextureMaxAnisotropy);
      return true;
    case GL_TEXTURE_LOD_BIAS:
      if (ctx.is_es()) break;
      sampler.lod_bias = parameter.scalar();
      return true;
    case GL_TEXTURE_CUBE_MAP_SEAMLESS:
      if (!ctx.has(Feature::kSeamlessPerTexture)) break;
      sampler.seamless_cube = parameter.truth();
      return true;
    case GL_TEXTURE_BORDER_COLOR:
      sampler.border = std::bit_cast<std::array<uint32_t, 4>>(parameter.values);
      return true;
    default:
      break;
  }
  return ctx.fail(GL_INVALID_ENUM, "pname is not a parameter that this function sets");
}

bool get_sampling(Context& ctx, const SamplerParameters& sampler, GLenum pname, bool raw, StateValue& value) {
  switch (pname) {
    case GL_TEXTURE_MIN_FILTER:
      return value.set(sampler.min_filter);
    case GL_TEXTURE_MAG_FILTER:
      return value.set(sampler.mag_filter);
    case GL_TEXTURE_WRAP_S:
    case GL_TEXTURE_WRAP_T:
    case GL_TEXTURE_WRAP_R:
      return value.set(sampler.wrap[wrap_axis(pname)]);
    case GL_TEXTURE_COMPARE_MODE:
      return value.set(sampler.compare_mode);
    case GL_TEXTURE_COMPARE_FUNC:
      return value.set(sampler.compare_function);
    case GL_TEXTURE_SRGB_DECODE_EXT:
      return value.set(sampler.srgb_decode);
    case GL_TEXTURE_MIN_LOD:
      return value.set(sampler.min_lod);
    case GL_TEXTURE_MAX_LOD:
      return value.set(sampler.max_lod);
    case GL_TEXTURE_MAX_ANISOTROPY:
      return value.set(sampler.max_anisotropy);
    case GL_TEXTURE_LOD_BIAS:
      if (ctx.is_es()) break;
      return value.set(sampler.lod_bias);
    case GL_TEXTURE_CUBE_MAP_SEAMLESS:
      if (!ctx.has(Feature::kSeamlessPerTexture)) break;
      return value.set(sampler.seamless_cube);
    case GL_TEXTURE_BORDER_COLOR:
      return get_border_color(ctx, sampler, raw, value);
    default:
      break;
  }
  return ctx.fail(GL_INVALID_ENUM, "pname is not a parameter that this function reads");
}

}  // namespace penumbra::api
