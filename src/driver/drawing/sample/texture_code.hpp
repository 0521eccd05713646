// A bound texture as the code of a look-up sees it, and the loads of its texels. Private to this layer.
//
// In all of this layer a lane is one look-up. Whatever its coordinates, NaN too, every index is brought into range
// before it is used, so lanes that nobody wants are harmless.
#pragma once

#include <array>
#include <cstddef>

#include "ir/kernel_builder.hpp"
#include "sample/descriptor.hpp"
#include "sample/texel_code.hpp"

namespace penumbra::sample {

// A mipmap level, which may differ from lane to lane.
struct Level {
  Int number;
  std::array<Int, 3> size;
};

// The 2x2 texels from some (x, y), as [y][x].
struct Footprint {
  std::array<std::array<Words, 2>, 2> texels;
  // If the texels of a row fit one word and still lie side by side in it: that word.
  std::array<Value, 2> packed_rows;
  bool is_packed = false;
};

class TextureCode {
 public:
  TextureCode(ir::KernelBuilder& code, const TextureKey& key, ir::Pointer descriptor)
      : code(code), key(key), info(key.info()), descriptor(descriptor) {}

  [[nodiscard]] Int field(size_t offset) const { return code.load_int(descriptor + offset); }
  [[nodiscard]] Int base_size(int axis) const { return field(offsetof(Descriptor, size) + axis * sizeof(int32_t)); }
  [[nodiscard]] Level level(Int number) const;
  [[nodiscard]] Words border() const;

  // Every argument is in range.
  [[nodiscard]] Words load_texel(const Level& level, Int plane, Int x, Int y) const;
  // x and y are inside the level, or -1 along an axis that has a border. What lies outside holds anything, unless the
  // margins are filled. A texture of one dimension has only the first row.
  [[nodiscard]] Footprint load_footprint(const Level& level, Int plane, Int x, Int y) const;

  ir::KernelBuilder& code;
  const TextureKey& key;
  const format::Info& info;
  ir::Pointer descriptor;
  bool follows_effects = false;  // A call may just have written the texels.

 private:
  [[nodiscard]] std::array<Words, 2> load(size_t origins, const Level& level, Int plane, Int x, Int y, int words,
                                          int rows, uint32_t displacement = 0) const;
};

}  // namespace penumbra::sample
