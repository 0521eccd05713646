// Digests a texture and its sampling state into what the routines need.
#include "sample/sampler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/settings.hpp"
#include "pipeline/texture.hpp"
#include "resource/image.hpp"
#include "sample/state.hpp"

namespace penumbra::sample {
namespace {

using format::Kind;
using pipeline::MipFilter;
using pipeline::TextureShape;

constexpr size_t kMaxBufferTexels = size_t{1} << 27;  // At 16 bytes each, offsets still fit 31 bits.

Encoding encoding_of(const format::Info& format, bool compare) {
  if (format.kind == Kind::kDepth) return compare ? Encoding::kComparison : Encoding::kDepth;
  const int bits = *std::max_element(format.bits.begin(), format.bits.end());
  if (bits == 32) return Encoding::kWord;
  if (format.kind == Kind::kUnorm && bits == 8) return format.srgb ? Encoding::kSrgb8 : Encoding::kUnorm8;
  if (format.kind == Kind::kUnorm && bits == 16) return Encoding::kUnorm16;
  return format.kind == Kind::kFloat && bits == 16 ? Encoding::kHalf : Encoding::kOther;
}

void describe_shape(TextureShape shape, State& state) {
  state.shape = shape;
  const bool is_line = shape == TextureShape::k1D || shape == TextureShape::k1DArray || shape == TextureShape::kBuffer;
  state.dimensions = is_line ? 1 : shape == TextureShape::k3D ? 3 : 2;
  state.is_array =
      shape == TextureShape::k1DArray || shape == TextureShape::k2DArray || shape == TextureShape::k2DMultisampleArray;
}

void describe_buffer(const pipeline::Texture& texture, State& state) {
  const size_t texels = std::min(texture.buffer_size / state.format.bytes, kMaxBufferTexels);
  if (texture.buffer_data == nullptr || texels == 0) return;
  state.size[0] = static_cast<int>(texels);
  state.level_count = 1;
  state.data[0] = texture.buffer_data;
}

// Routines work a level's size out from the base level's, so the chain ends at the first image that differs.
bool continues_chain(const resource::Image& image, const State& state) {
  const auto side = [&](size_t axis) { return std::max(state.size[axis] >> state.level_count, 1); };
  return image.texel_size() == state.format.bytes && image.width() == side(0) && image.height() == side(1) &&
         image.layers() == (state.dimensions == 3 ? side(2) : state.layers) && image.samples() == state.samples;
}

void describe_levels(const pipeline::Texture& texture, State& state) {
  if (texture.levels.empty() || !texture.levels[0]) return;
  const resource::Image& base = *texture.levels[0];
  if (state.is_cube() && (base.layers() != 6 || base.width() != base.height())) return;
  state.size = {base.width(), base.height(), state.dimensions == 3 ? base.layers() : 1};
  state.layers = base.layers();
  state.samples = base.samples();
  state.near_addresses = base.layer_pitch() * base.layers() <= std::numeric_limits<int32_t>::max();
  for (const auto& image : texture.levels) {
    if (state.level_count == kMaxLevels || !image || !continues_chain(*image, state)) break;
    const int level = state.level_count++;
    state.data[level] = image->texel(0, 0, texture.first_layer);
    state.row_pitch[level] = static_cast<int32_t>(image->row_pitch());
    state.next_row[level] = image->height() > 1 ? state.row_pitch[level] : 0;
    state.plane_pitch[level] = static_cast<int32_t>(image->sample_pitch());
  }
}

int fixed_lod(float lod) {
  return static_cast<int>(std::nearbyint((lod > -64.0F ? std::min(lod, 64.0F) : -64.0F) * kOne));
}

void describe_filters(const pipeline::Sampling& sampling, State& state) {
  const bool can_mix = !state.format.is_integer() && state.format.kind != Kind::kStencil;
  state.min_linear = can_mix && sampling.min_filter == pipeline::Filter::kLinear;
  state.mag_linear = can_mix && sampling.mag_filter == pipeline::Filter::kLinear;
  state.mip_filter = state.level_count > 1 ? sampling.mip_filter : MipFilter::kNone;
  if (!can_mix && state.mip_filter == MipFilter::kLinear) state.mip_filter = MipFilter::kNearest;
  const bool mipmapped = state.mip_filter != MipFilter::kNone;
  state.uses_lod = mipmapped || state.min_linear != state.mag_linear;
  state.needs_quads_ = state.uses_lod;
  state.lod_bias = std::clamp(fixed_lod(sampling.lod_bias), -kMaxLodBias, kMaxLodBias);
  state.min_lod = fixed_lod(sampling.min_lod);
  state.max_lod = fixed_lod(sampling.max_lod);
  state.last_level_lod = mipmapped ? (state.level_count - 1) * kOne : 0;
  if (mipmapped && state.min_linear && state.dimensions == 2 && !state.is_cube() && sampling.max_anisotropy >= 2.0F) {
    state.max_anisotropy = static_cast<int>(std::min(sampling.max_anisotropy, float{kMaxAnisotropy}));
  }
}

void describe_wraps(const pipeline::Texture& texture, State& state) {
  state.seamless = state.is_cube() && texture.sampling.seamless_cube;
  for (int axis = 0; axis < 3; ++axis) {
    Wrap wrap = texture.sampling.wrap[axis];
    const bool repeats = wrap == Wrap::kRepeat || wrap == Wrap::kMirroredRepeat;
    if (axis >= state.dimensions || (state.is_rectangle() && repeats)) wrap = Wrap::kClampToEdge;
    // On a seamless cube, the next face stands where kClamp has its border.
    state.wrap[axis] = state.seamless && axis < 2 ? Wrap::kClamp : wrap;
  }
  if (std::any_of(state.wrap.begin(), state.wrap.end(),
                  [](Wrap wrap) { return wrap == Wrap::kClamp || wrap == Wrap::kClampToBorder; })) {
    state.border = format::pack_texel(texture.format, texture.sampling.border);
  }
}

Comparison describe_comparison(pipeline::Compare compare) {
  const auto passes = [&](int bit) { return static_cast<float>((static_cast<int>(compare) >> bit) & 1); };
  const float if_less = passes(0);  // The reference is less than the texel.
  const float if_equal = passes(1);
  const float if_greater = passes(2);
  if (if_less == if_greater && if_less != if_equal) return {0, if_equal, if_less, true};
  return {if_equal == if_less ? -1 : 0, if_less, if_greater, false};
}

void describe_swizzle(const pipeline::Swizzle& swizzle, State& state) {
  for (size_t result = 0; result < 4; ++result) {
    const auto channel = static_cast<uint8_t>(swizzle[result]);
    uint8_t slot = channel;
    if (channel < 4 && state.format.bits[channel] == 0) {
      slot = channel == 3 ? kSlotOne : kSlotZero;
    } else if (channel < 4 && state.encoding != Encoding::kOther) {
      slot = state.format.offset[channel] / state.format.bits[channel];
    }
    state.swizzle[result] = slot;
    if (slot != result) state.moved_results |= 1U << result;
    for (size_t others = 0; others < (size_t{1} << result); ++others) {
      state.slots_for[others | (size_t{1} << result)] = (state.slots_for[others] | (1U << slot)) & 15;
    }
  }
}

}  // namespace

std::shared_ptr<const Sampler> make_sampler(const pipeline::Texture& texture) {
  auto state = std::make_shared<State>();
  state->format = format::info(texture.format);
  state->encoding = encoding_of(state->format, texture.sampling.compare);
  state->one = state->format.is_integer() || state->format.kind == Kind::kStencil ? 1 : std::bit_cast<uint32_t>(1.0F);
  state->shortcuts = settings().shortcuts;
  describe_shape(texture.shape, *state);
  if (texture.shape != TextureShape::kBuffer) {
    describe_levels(texture, *state);
  } else if (state->format.bytes != 0) {
    describe_buffer(texture, *state);
  }
  if (state->level_count > 0) {
    describe_filters(texture.sampling, *state);
    describe_wraps(texture, *state);
    describe_swizzle(texture.swizzle, *state);
    state->comparison = describe_comparison(texture.sampling.comparison);
  }
  PENUMBRA_FOR_ISA(choose_routines)(*state);
  return state;
}

}  // namespace penumbra::sample
