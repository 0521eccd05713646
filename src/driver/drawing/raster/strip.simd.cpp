#include "raster/strip.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

void load_any_strip(const TileMemory& memory, int stamp, Row* stamps, size_t word_pitch) {
  const int width = std::min(kLanes, memory.width - stamp_x(stamp));
  VUint rows[4][kStampSize];
  for (int y = 0; y < kStampSize; ++y) {
    const std::byte* from = memory.texel(stamp_x(stamp), std::min(stamp_y(stamp) + y, memory.height - 1));
    Row padded[4];
    if (width < kLanes) {
      std::memset(padded, 0, sizeof padded);
      from = static_cast<const std::byte*>(std::memcpy(padded, from, width * memory.texel_size));
    }
    VUint words[4];
    format::load_texels(memory.texel_size, from, words);
    for (int word = 0; word < memory.words(); ++word) rows[word][y] = words[word];
  }
  for (int word = 0; word < memory.words(); ++word) rows_to_stamps(rows[word], stamps + word * word_pitch);
}

void store_any_strip(const TileMemory& memory, int stamp, const Row* stamps, size_t word_pitch) {
  const int width = std::min(kLanes, memory.width - stamp_x(stamp));
  VUint rows[4][kStampSize];
  for (int word = 0; word < memory.words(); ++word) stamps_to_rows(stamps + word * word_pitch, rows[word]);
  for (int y = 0; y < std::min(kStampSize, memory.height - stamp_y(stamp)); ++y) {
    VUint words[4] = {};
    for (int word = 0; word < memory.words(); ++word) words[word] = rows[word][y];
    std::byte* to = memory.texel(stamp_x(stamp), stamp_y(stamp) + y);
    Row padded[4];
    format::store_texels(memory.texel_size, words, width < kLanes ? static_cast<void*>(padded) : to);
    if (width < kLanes) std::memcpy(to, padded, width * memory.texel_size);
  }
}

}  // namespace penumbra::raster::PENUMBRA_ISA
