// A texture made ready for kernels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "format/texel.hpp"
#include "resource/depth_blocks.hpp"
#include "sample/texture_key.hpp"

namespace penumbra::sample {

inline constexpr int kMaxLevels = 16;
inline constexpr int kMaxAnisotropy = 16;
// Levels of detail, and the weights of fixed-point filters, have this many bits of fraction.
inline constexpr int kFractionBits = 8;
inline constexpr int kOne = 1 << kFractionBits;
inline constexpr int kMaxLodBias = 16 * kOne;

// A texel, and the one above it.
using RowPair = std::array<const std::byte*, 2>;

// Kernels read its fields by their offsets.
struct Descriptor {
  TextureKey key;
  std::array<int32_t, 3> size{1, 1, 1};  // Of the base level; later ones halve, down to 1.
  int32_t planes = 1;  // Of the base level. A plane is a slice, a layer, a face, or one sample of a layer.
  int32_t layers = 1;  // Of a cube array: whole cubes.
  int32_t samples = 1;
  int32_t level_count = 0;
  int32_t lod_bias = 0;
  // Cut to what a filter can tell apart: 0 stands for all that is magnified, and no level follows the last.
  int32_t min_lod = 0, max_lod = 0;
  float max_anisotropy = 1;
  format::TexelBits border{};
  // By level: texel (0, 0) of its first plane, and texel (-1, -1), from which filters with a border count. If the
  // texture is huge, these go by level * planes + plane instead.
  const RowPair* origins = nullptr;
  const RowPair* margin_origins = nullptr;
  resource::DepthBlocks* blocks = nullptr;
  const void* cells = nullptr;
  int32_t cells_across = 0;
};

// Whether look-ups can read the texture's tile states through resource::DepthBlocks.
bool can_sample_by_blocks(const pipeline::Texture& texture);

TextureKey key_of(const pipeline::Texture& texture);

// Reads no texels, and holds no images: the caller keeps them, and the buffer's bytes, alive while the descriptor is
// used. `blocks` may be null.
std::shared_ptr<const Descriptor> describe(const pipeline::Texture& texture,
                                           std::shared_ptr<resource::DepthBlocks> blocks = nullptr);

}  // namespace penumbra::sample
