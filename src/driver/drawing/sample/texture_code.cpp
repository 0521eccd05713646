#include "sample/texture_code.hpp"

#include <algorithm>
#include <bit>

#include "resource/image.hpp"

namespace penumbra::sample {

Level TextureCode::level(Int number) const {
  Level level{number, {1, 1, 1}};
  const bool is_base = number.is_constant() && number.bits() == 0;
  for (int axis = 0; axis < key.dimensions(); ++axis)
    level.size[axis] = is_base ? base_size(axis) : max(base_size(axis) >> number, 1);
  return level;
}

Words TextureCode::border() const {
  Words words;
  for (int word = 0; word < info.words(); ++word)
    words[word] = field(offsetof(Descriptor, border) + word * sizeof(uint32_t));
  return words;
}

// Rows and their lengths fit 15 bits, so their product is a dot product of pairs. The index of a texel fits 32, unless
// the texture is huge.
std::array<Words, 2> TextureCode::load(size_t origins, const Level& level, Int plane, Int x, Int y, int words, int rows,
                                       uint32_t displacement) const {
  const Int row_length = resource::texels_in_row(level.size[0], info.bytes);
  const auto times_row = [&](Int count) {
    return count.is_constant() ? row_length * count : Int(apply(ir::Op::kDotPairs, count, row_length));
  };
  Int index = x + times_row(y), choice = level.number;
  if (key.is_huge)
    choice = choice * field(offsetof(Descriptor, planes)) + plane;
  else
    index = index + plane * times_row(level.size[1] + 1);
  // An address can scale its index by 8 at most.
  if (info.bytes == 16) index = key.omits_padding ? index + index + index : index + index;
  const int shift = key.omits_padding ? 2 : std::min(std::countr_zero(uint32_t{info.bytes}), 3);
  const ir::Pointer table = code.load_pointer(descriptor + origins);
  return code.gather_chosen(follows_effects ? code.after_effects(table) : table, choice, index, shift, words, rows,
                            displacement);
}

Words TextureCode::load_texel(const Level& level, Int plane, Int x, Int y) const {
  return load(offsetof(Descriptor, origins), level, plane, x, y, info.words(), 1)[0];
}

Footprint TextureCode::load_footprint(const Level& level, Int plane, Int x, Int y) const {
  const bool has_border = key.has_border(0) || key.has_border(1);
  const size_t origins = has_border ? offsetof(Descriptor, margin_origins) : offsetof(Descriptor, origins);
  if (has_border) x = x + 1, y = y + 1;
  const int rows = std::min(key.dimensions(), 2);
  const std::array<Words, 2> first = load(origins, level, plane, x, y, std::clamp(info.bytes / 2, 1, 4), rows);
  const std::array<Words, 2> second = info.bytes == 16 ? load(origins, level, plane, x, y, 4, rows, 16) : first;
  Footprint footprint{.is_packed = info.bytes <= 2};
  for (int row = 0; row < rows; ++row) {
    auto& [left, right] = footprint.texels[row];
    left = first[row];
    for (int word = 0; word < info.words(); ++word) right[word] = second[row][(info.words() + word) % 4];
    if (footprint.is_packed) right[0] = Uint(left[0]) >> 8U * info.bytes;
    footprint.packed_rows[row] = left[0];
  }
  return footprint;
}

}  // namespace penumbra::sample
