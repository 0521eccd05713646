// Describes a texture and its sampling parameters without GL's enumerants.
#include "state/bound_textures.hpp"

#include <algorithm>

#include "state/buffer.hpp"
#include "state/render_state.hpp"
#include "state/texture_state.hpp"

namespace penumbra::state {
namespace {

TextureTarget target_of_sampler(const glsl::ValueType& type) {
  static_assert(static_cast<int>(glsl::SamplerShape::k2DMultisampleArray) ==
                static_cast<int>(TextureTarget::k2DMultisampleArray) + 1);
  return static_cast<TextureTarget>(static_cast<int>(type.shape) - 1);
}

pipeline::Wrap describe_wrap(GLenum wrap) {
  switch (wrap) {
    case GL_REPEAT:
      return pipeline::Wrap::kRepeat;
    case GL_MIRRORED_REPEAT:
      return pipeline::Wrap::kMirroredRepeat;
    case GL_CLAMP_TO_BORDER:
      return pipeline::Wrap::kClampToBorder;
    case GL_MIRROR_CLAMP_TO_EDGE:
      return pipeline::Wrap::kMirrorClampToEdge;
    case GL_CLAMP:
      return pipeline::Wrap::kClamp;
    default:
      return pipeline::Wrap::kClampToEdge;
  }
}

pipeline::Sampling describe_sampling(const SamplerParameters& sampler) {
  using pipeline::Filter;
  using pipeline::MipFilter;
  const GLenum min = sampler.min_filter;
  const bool is_linear = min == GL_LINEAR || min == GL_LINEAR_MIPMAP_NEAREST || min == GL_LINEAR_MIPMAP_LINEAR;
  const bool blends_levels = min == GL_NEAREST_MIPMAP_LINEAR || min == GL_LINEAR_MIPMAP_LINEAR;
  pipeline::Sampling sampling;
  sampling.min_filter = is_linear ? Filter::kLinear : Filter::kNearest;
  sampling.mag_filter = sampler.mag_filter == GL_LINEAR ? Filter::kLinear : Filter::kNearest;
  if (sampler.uses_mipmaps()) sampling.mip_filter = blends_levels ? MipFilter::kLinear : MipFilter::kNearest;
  std::ranges::transform(sampler.wrap, sampling.wrap.begin(), describe_wrap);
  sampling.min_lod = sampler.min_lod;
  sampling.max_lod = sampler.max_lod;
  sampling.lod_bias = std::clamp(sampler.lod_bias, -kMaxTextureLodBias, kMaxTextureLodBias);
  sampling.max_anisotropy = sampler.max_anisotropy;
  sampling.border = sampler.border;
  sampling.seamless_cube = sampler.seamless_cube;
  sampling.comparison = static_cast<pipeline::Compare>(sampler.compare_function - GL_NEVER);
  return sampling;
}

pipeline::Swizzle compose_swizzles(const pipeline::Swizzle& stored, const std::array<GLenum, 4>& chosen) {
  pipeline::Swizzle result;
  std::ranges::transform(chosen, result.begin(), [&](GLenum source) {
    if (source == GL_ZERO) return pipeline::Channel::kZero;
    return source == GL_ONE ? pipeline::Channel::kOne : stored[source - GL_RED];
  });
  return result;
}

pipeline::Swizzle depth_swizzle(const Surface& base, GLenum depth_mode, Api api) {
  using enum pipeline::Channel;
  // OES_depth_texture, whose formats are unsized, reads depth as luminance.
  if (api == Api::kEs && base.internal_format != base.format->name) return sampling_swizzle(GL_LUMINANCE);
  if (depth_mode == GL_ALPHA) return {kZero, kZero, kZero, kRed};
  return sampling_swizzle(depth_mode);
}

format::Format stand_in_format(glsl::ScalarType scalar) {
  if (scalar == glsl::ScalarType::kFloat) return format::Format::kRgba8;
  return scalar == glsl::ScalarType::kInt ? format::Format::kRgba8I : format::Format::kRgba8UI;
}

pipeline::Texture describe_texture(const Texture& texture, const TextureParameters& parameters,
                                   const glsl::ValueType& type, Api api) {
  pipeline::Texture result;
  result.shape = texture.target();
  if (!texture.is_complete(parameters.sampler, api)) {
    result.format = stand_in_format(type.scalar);
    return result;
  }
  if (texture.target() == TextureTarget::kBuffer) {
    const BufferTextureFormat layout = buffer_texture_format(texture.buffer_format());
    result.format = layout.storage;
    result.swizzle = layout.swizzle;
    result.omits_padding = layout.bytes != format::info(layout.storage).bytes;
    const BufferRange& range = texture.buffer_range();
    result.buffer = range.buffer->storage();
    result.buffer_offset = range.offset;
    if (range.size != 0) result.buffer_limit = range.size;
    return result;
  }

  // Without a mipmap filter the other levels still serve texelFetch and textureSize, if they are complete.
  const LevelRange range = texture.level_range();
  const int last = texture.is_mipmap_complete() ? range.last : range.first;
  result.levels.reserve(last - range.first + 1);
  const bool is_stencil = texture.shows_stencil();
  for (int level = range.first; level <= last; ++level)
    result.levels.push_back(is_stencil ? texture.surface(level).stencil : texture.surface(level).image);

  const Surface& base = texture.surface(range.first);
  const bool is_depth = base.format->has_depth() && !is_stencil;
  result.format = is_stencil ? format::Format::kS8 : sampled_storage(*base.format, parameters.sampler);
  result.first_layer = texture.faces() == 1 ? base.first_layer : 0;
  result.swizzle =
      compose_swizzles(is_depth ? depth_swizzle(base, parameters.depth_mode, api) : sampling_swizzle(base.format->base),
                       parameters.swizzle);
  result.sampling = describe_sampling(parameters.sampler);
  result.sampling.compare = is_depth && type.shadow;
  return result;
}

}  // namespace

bool BoundTextures::update(Context& ctx, std::span<const SamplerUse> uses) {
  bool changed = keys_.size() != uses.size();
  textures_.resize(uses.size());
  keys_.resize(uses.size());
  for (size_t index = 0; index < uses.size(); ++index) {
    const TextureUnit& unit = ctx.textures().units[uses[index].unit];
    const TextureTarget target = target_of_sampler(uses[index].type);
    const Texture& texture = *unit.bound(target);
    Key key{texture.storage_stamp(), texture.parameters, uses[index].type};
    if (unit.sampler) key.parameters.sampler = unit.sampler->parameters;
    // A scalar comes from the red channel, which this mode would leave 0.
    if (uses[index].scalar_result && key.parameters.depth_mode == GL_ALPHA) key.parameters.depth_mode = GL_INTENSITY;
    if (uses[index].is_fetched) key.parameters.sampler.srgb_decode = GL_DECODE_EXT;  // texelFetch always decodes.
    key.parameters.sampler.lod_bias += unit.lod_bias;
    key.parameters.sampler.seamless_cube |= has_cube_faces(target) && ctx.render().seamless_cube_maps;
    if (key == keys_[index]) continue;
    textures_[index] = describe_texture(texture, key.parameters, key.type, ctx.api());
    keys_[index] = key;
    changed = true;
  }
  return changed;
}

std::optional<TextureSummary> summarize_texture(Context& ctx, int unit, TextureTarget target) {
  const TextureUnit& bindings = ctx.textures().units[unit];
  const Texture& texture = *bindings.bound(target);
  const SamplerParameters& sampler = bindings.sampling(target);
  if (!texture.is_complete(sampler, ctx.api())) return std::nullopt;
  const InternalFormat& format = *texture.base_surface().format;
  if (!format.has_depth()) return TextureSummary{format.base, false};
  return TextureSummary{texture.parameters.depth_mode, sampler.compare_mode != GL_NONE};
}

}  // namespace penumbra::state
