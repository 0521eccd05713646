// Digests a texture and its sampling state into what kernels need.
#include "sample/descriptor.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/settings.hpp"

namespace penumbra::sample {
namespace {

using pipeline::MipFilter;
using pipeline::TextureShape;
using pipeline::Wrap;

constexpr size_t kMaxBufferTexels = size_t{1} << 27;

size_t buffer_texels(const pipeline::Texture& texture) {
  const size_t bytes = texture.omits_padding ? 12 : format::info(texture.format).bytes;
  return texture.buffer_data && bytes ? std::min(texture.buffer_size / bytes, kMaxBufferTexels) : 0;
}

// Kernels work a level's size out from the base level's, so the chain ends at the first image that differs.
int count_levels(const pipeline::Texture& texture, const TextureKey& key) {
  if (texture.shape == TextureShape::kBuffer) return buffer_texels(texture) > 0 ? 1 : 0;
  if (texture.levels.empty() || !texture.levels[0]) return 0;
  const resource::Image& base = *texture.levels[0];
  if (key.is_cube() && (base.layers() % 6 != 0 || base.width() != base.height())) return 0;
  int count = 0;
  for (const auto& image : texture.levels) {
    const auto side = [&](int whole) { return std::max(whole >> count, 1); };
    if (count == kMaxLevels || !image || image->texel_size() != key.info().bytes ||
        image->width() != side(base.width()) || image->height() != side(base.height()) ||
        image->samples() != base.samples() ||
        image->layers() != (key.dimensions() == 3 ? side(base.layers()) : base.layers()))
      break;
    ++count;
  }
  return count;
}

int fixed_lod(float lod) {
  return static_cast<int>(std::nearbyint((lod > -64.0F ? std::min(lod, 64.0F) : -64.0F) * kOne));
}

void choose_filters(const pipeline::Sampling& sampling, int level_count, TextureKey& key) {
  const bool can_mix = !key.info().is_integer() && key.info().kind != format::Kind::kStencil;
  key.min_linear = can_mix && sampling.min_filter == pipeline::Filter::kLinear;
  key.mag_linear = can_mix && sampling.mag_filter == pipeline::Filter::kLinear;
  key.mip_filter = level_count > 1 ? sampling.mip_filter : MipFilter::kNone;
  if (!can_mix && key.mip_filter == MipFilter::kLinear) key.mip_filter = MipFilter::kNearest;
  key.is_anisotropic =
      key.mip_filter != MipFilter::kNone && key.min_linear && key.dimensions() == 2 && sampling.max_anisotropy >= 2.0F;
  key.compares = sampling.compare && key.info().kind == format::Kind::kDepth;
  if (key.compares) key.comparison = sampling.comparison;
}

void choose_wraps(const pipeline::Sampling& sampling, TextureKey& key) {
  key.is_seamless = key.is_cube() && sampling.seamless_cube;
  for (int axis = 0; axis < 3; ++axis) {
    Wrap wrap = sampling.wrap[axis];
    const bool repeats = wrap == Wrap::kRepeat || wrap == Wrap::kMirroredRepeat;
    if (axis >= key.dimensions() || (key.is_rectangle() && repeats)) wrap = Wrap::kClampToEdge;
    // On a seamless cube, the next face stands where kClamp has its border.
    key.wrap[axis] = key.is_seamless && axis < 2 ? Wrap::kClamp : wrap;
  }
}

struct Described : Descriptor {
  std::vector<RowPair> row_pairs;
  std::shared_ptr<resource::DepthBlocks> owned_blocks;
};

void describe_levels(const pipeline::Texture& texture, Described& made) {
  const resource::Image& base = *texture.levels[0];
  made.size = {base.width(), base.height(), made.key.dimensions() == 3 ? base.layers() : 1};
  made.layers = made.key.is_cube() ? base.layers() / 6 : base.layers();
  made.samples = base.samples();
  made.planes = base.layers() * base.samples();
  const int planes = made.key.is_huge ? made.planes : 1;
  for (const size_t before : {0, 1})
    for (int level = 0; level < made.level_count; ++level) {
      const resource::Image& image = *texture.levels[level];
      for (int plane = 0; plane < planes; ++plane) {
        const std::byte* origin = image.texel(0, 0, texture.first_layer) +
                                  std::min(plane, image.layers() * image.samples() - 1) * image.sample_pitch() -
                                  before * (image.row_pitch() + image.texel_size());
        made.row_pairs.push_back({origin, origin + image.row_pitch()});
      }
    }
}

// A float holds depths beyond 0 to 1, so its border is not clamped. Keys that are compared must sort as integers.
format::TexelBits border_texel(const pipeline::Texture& texture) {
  const pipeline::Sampling& sampling = texture.sampling;
  if (texture.format != format::Format::kZ32F) return format::pack_texel(texture.format, sampling.border);
  const uint32_t bits = sampling.border[0], magnitude = bits & INT32_MAX;
  return {sampling.compare && bits != magnitude ? 0 - magnitude : bits};
}

}  // namespace

bool can_sample_by_blocks(const pipeline::Texture& texture) {
  if (texture.shape != TextureShape::k2D || texture.levels.size() != 1 || !settings().shortcuts) return false;
  const format::Info& info = format::info(texture.format);
  const auto clamps = [](Wrap wrap) {
    return wrap == Wrap::kClampToEdge || wrap == Wrap::kClampToBorder || wrap == Wrap::kClamp;
  };
  return info.kind == format::Kind::kDepth && (info.bits[0] < 32 || info.float_key) &&
         texture.levels[0]->format() == texture.format && texture.first_layer == 0 && !texture.levels[0]->is_view() &&
         clamps(texture.sampling.wrap[0]) && clamps(texture.sampling.wrap[1]);
}

TextureKey key_of(const pipeline::Texture& texture) {
  TextureKey key{.shape = texture.shape, .format = texture.format};
  const int level_count = count_levels(texture, key);
  key.is_complete = level_count > 0;
  if (!key.is_complete) return key;
  key.swizzle = texture.swizzle;
  key.omits_padding = texture.omits_padding;
  if (texture.shape == TextureShape::kBuffer) return key;
  const resource::Image& base = *texture.levels[0];
  key.is_huge = base.layer_pitch() * base.layers() / std::min<size_t>(base.texel_size(), 4) > INT32_MAX;
  if (key.is_multisampled()) return key;
  choose_filters(texture.sampling, level_count, key);
  choose_wraps(texture.sampling, key);
  return key;
}

std::shared_ptr<const Descriptor> describe(const pipeline::Texture& texture,
                                           std::shared_ptr<resource::DepthBlocks> blocks) {
  const auto made = std::make_shared<Described>();
  made->key = key_of(texture);
  if (!made->key.is_complete) return made;
  made->level_count = count_levels(texture, made->key);
  if (texture.shape == TextureShape::kBuffer) {
    made->size[0] = static_cast<int32_t>(buffer_texels(texture));
    made->row_pairs = {{texture.buffer_data, texture.buffer_data}};
  } else {
    describe_levels(texture, *made);
  }
  made->origins = made->row_pairs.data();
  made->margin_origins = made->origins + made->row_pairs.size() / 2;

  const pipeline::Sampling& sampling = texture.sampling;
  made->lod_bias = std::clamp(fixed_lod(sampling.lod_bias), -kMaxLodBias, kMaxLodBias);
  const int last_lod = made->key.mip_filter == MipFilter::kNone ? 1 : (made->level_count - 1) * kOne;
  made->max_lod = std::clamp(fixed_lod(sampling.max_lod), 0, last_lod);
  made->min_lod = std::clamp(fixed_lod(sampling.min_lod), 0, made->max_lod);
  made->max_anisotropy = std::floor(std::min(sampling.max_anisotropy, float{kMaxAnisotropy}));
  if (made->key.has_border(0) || made->key.has_border(1) || made->key.has_border(2))
    made->border = border_texel(texture);
  if (blocks) {
    made->key.by_blocks = true;
    made->blocks = blocks.get();
    made->cells = blocks->cells();
    made->cells_across = blocks->cells_across();
    made->owned_blocks = std::move(blocks);
  }
  return made;
}

}  // namespace penumbra::sample
