// Reads texels for sixteen lanes, and turns them into values. For *.simd.cpp files.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/simd.hpp"
#include "format/texel_vector.hpp"
#include "sample/coordinates.hpp"
#include "sample/state.hpp"

namespace penumbra::sample::PENUMBRA_ISA {

// The words of a texel. Bits above one of 1 or 2 bytes may hold anything.
struct Texels {
  VUint words[4];
};

// The 2x2 texels at x and y and one beyond, which need not be within the level.
struct Footprint {
  VInt level;
  VInt plane;      // In range.
  VInt is_border;  // The plane lies beyond a volume.
  VInt x;
  VInt y;
};

// Any texels at all; every argument is in range.
void read_texels(const State& state, VInt level, VInt plane, VInt x, VInt y, Texels& texels);

// Any footprint at all, wrapped. Corners are in the order (0, 0), (1, 0), (0, 1), (1, 1).
void read_footprint(const State& state, const Footprint& footprint, Texels* corners);

// Lanes kept in memory. Scalar loads from there cost less than extraction, which the compiler would prefer.
class Spilled {
 public:
  PENUMBRA_INLINE explicit Spilled(VInt value) {
    simd::store(&row_, value);
    asm("" : "+m"(row_));
  }
  PENUMBRA_INLINE size_t operator[](size_t lane) const { return row_.bits[lane]; }

 private:
  Row row_;
};

template <class Quarter>
PENUMBRA_INLINE VUint join_quarters(const Quarter* quarters) {
  return bit_cast<VUint>(simd::load_quarters(&quarters[0], &quarters[1], &quarters[2], &quarters[3]));
}

PENUMBRA_INLINE VUint load_words(const std::byte* base, VInt byte_offsets) {
  const Spilled offsets(byte_offsets);
  VUint words;
#pragma unroll
  for (size_t lane = 0; lane < kLanes; ++lane) words[lane] = simd::load<uint32_t>(base + offsets[lane]);
  return words;
}

PENUMBRA_INLINE VUint gather_words(const std::byte* base, VInt byte_offsets) {
#ifdef __AVX512F__
  return bit_cast<VUint>(_mm512_i32gather_epi32(bit_cast<__m512i>(byte_offsets), base, 1));
#else
  return load_words(base, byte_offsets);
#endif
}

// Whether this CPU's gather instruction beats sixteen loads.
bool gathers_are_fast();

// The word at each byte offset.
PENUMBRA_INLINE VUint read_words(const State& state, const std::byte* base, VInt byte_offsets) {
  return state.gathers ? gather_words(base, byte_offsets) : load_words(base, byte_offsets);
}

// Eight bytes for each lane, from the first texel of each of a footprint's rows. In every quarter of a vector, `front`
// has those of the quad's first two lanes, and `back` those of the other two.
struct RowPairs {
  VUint front;
  VUint back;

  [[nodiscard]] PENUMBRA_INLINE VUint word(int which) const {
    if (which == 0)
      return __builtin_shufflevector(front, back, 0, 2, 16, 18, 4, 6, 20, 22, 8, 10, 24, 26, 12, 14, 28, 30);
    return __builtin_shufflevector(front, back, 1, 3, 17, 19, 5, 7, 21, 23, 9, 11, 25, 27, 13, 15, 29, 31);
  }
};

struct PairRows {
  RowPairs row[2];
};

template <class Start>
PENUMBRA_INLINE RowPairs read_row_pairs(Start start_of_quad, const Spilled& offsets) {
  using Two = simd::Vector<double, 2>;
  Two pairs[2][4];
#pragma unroll
  for (size_t lane = 0; lane < kLanes; lane += 2) {
    const std::byte* start = start_of_quad(lane / 4);
    pairs[lane / 2 % 2][lane / 4] =
        Two{simd::load<double>(start + offsets[lane]), simd::load<double>(start + offsets[lane + 1])};
  }
  return {join_quarters(pairs[0]), join_quarters(pairs[1])};
}

// Offsets lie in a row that has a next one, or in a level of one row. A quad's lanes share a level.
PENUMBRA_INLINE PairRows read_pairs(const State& state, VInt level, VInt byte_offsets) {
  using Two = simd::Vector<double, 2>;
  const Spilled levels(level);
  const Spilled offsets(byte_offsets);
  Two pairs[2][2][4];
#pragma unroll
  for (size_t quad = 0; quad < 4; ++quad) {
    const std::byte* first_row = state.data[levels[4 * quad]];
    const std::byte* rows[2] = {first_row, first_row + state.next_row[levels[4 * quad]]};
#pragma unroll
    for (size_t i = 0; i < 4; ++i) {
      const size_t lane = 4 * quad + (i & 2);
      pairs[i & 1][i / 2][quad] =
          Two{simd::load<double>(rows[i & 1] + offsets[lane]), simd::load<double>(rows[i & 1] + offsets[lane + 1])};
    }
  }
  return {{{join_quarters(pairs[0][0]), join_quarters(pairs[0][1])},
           {join_quarters(pairs[1][0]), join_quarters(pairs[1][1])}}};
}

// As read_pairs(), for wide texels: four words from `row` of each footprint, `skipped` bytes in.
PENUMBRA_INLINE void read_sixteen_bytes(const State& state, const Spilled& levels, const Spilled& offsets, size_t row,
                                        size_t skipped, VFloat* words) {
  const std::byte* starts[4];
#pragma unroll
  for (size_t quad = 0; quad < 4; ++quad)
    starts[quad] = state.data[levels[4 * quad]] + row * state.next_row[levels[4 * quad]] + skipped;
  simd::load_transposed([&](size_t lane) { return starts[lane / 4] + offsets[lane]; }, words);
}

// What read_pairs() would have found, had two texels of up to 4 bytes been neighbours.
PENUMBRA_INLINE RowPairs pair_up(VUint first, VUint second, int bytes) {
  if (bytes < 4) first = (first & format::max_of_bits(8 * bytes)) | (second << (8 * bytes));
  return {__builtin_shufflevector(first, second, 0, 16, 1, 17, 4, 20, 5, 21, 8, 24, 9, 25, 12, 28, 13, 29),
          __builtin_shufflevector(first, second, 2, 18, 3, 19, 6, 22, 7, 23, 10, 26, 11, 27, 14, 30, 15, 31)};
}

// What a texel's key is compared with. Keys compare as signed numbers: those of kZ32 lose their lowest bit for it, and
// a float reference is not clamped to [0, 1] (GL 3.3 core, section 3.8.16).
PENUMBRA_INLINE VInt comparison_bound(const State& state, VFloat reference) {
  if (state.format.float_key) {
    return bit_cast<VInt>(simd::clamp(reference, VFloat(-1.0F), VFloat(2.0F)) + 0.0F) + state.comparison.bound_step;
  }
  const VUint key = format::depth_to_key(state.format, reference);
  return bit_cast<VInt>(state.format.bits[0] == 32 ? key >> 1 : key) + state.comparison.bound_step;
}

PENUMBRA_INLINE VFloat compare_keys(const State& state, VUint keys, VInt bound) {
  const Comparison& comparison = state.comparison;
  const auto key = bit_cast<VInt>(state.format.bits[0] == 32 && !state.format.float_key ? keys >> 1 : keys);
  if (comparison.equality) return select(key == bound, VFloat(comparison.above), VFloat(comparison.below));
  return select(key > bound, VFloat(comparison.above), VFloat(comparison.below));
}

PENUMBRA_INLINE bool is_srgb_slot(const State& state, int slot) {
  return state.format.bits[3] == 0 || 8 * slot != state.format.offset[3];
}

// One slot, in any encoding but kOther.
PENUMBRA_INLINE VFloat decode_slot(const State& state, const VUint* words, int slot, VInt bound) {
  const auto byte = [&] { return bit_cast<VInt>(words[0] >> (8 * slot)) & 0xFF; };
  const auto halfword = [&] { return (words[slot / 2] >> (16 * (slot % 2))) & 0xFFFF; };
  switch (state.encoding) {
    case Encoding::kSrgb8:
      if (is_srgb_slot(state, slot)) return format::srgb8_to_linear(byte());
      [[fallthrough]];
    case Encoding::kUnorm8:
      return simd::to_float(byte()) * (1.0F / 255.0F);
    case Encoding::kUnorm16:
      return simd::to_float(bit_cast<VInt>(halfword())) * (1.0F / 65535.0F);
    case Encoding::kHalf:
      return format::half_to_float(halfword());
    case Encoding::kDepth:
      return format::key_to_depth(state.format, words[0]);
    case Encoding::kComparison:
      return compare_keys(state, words[0], bound);
    default:
      return bit_cast<VFloat>(words[slot]);
  }
}

// Writes at least the slots that `slots` has a bit for.
void decode_slots(const State& state, const Texels& texels, VInt bound, uint32_t slots, Row* values);

void move_results(const State& state, uint32_t moved, Row* result);

// Turns slots into results.
PENUMBRA_INLINE void apply_swizzle(const State& state, ir::Lookup& lookup) {
  const uint32_t moved = state.moved_results & lookup.wanted;
  if (moved != 0) move_results(state, moved, lookup.result);
}

PENUMBRA_INLINE uint32_t wanted_slots(const State& state, const ir::Lookup& lookup) {
  return state.slots_for[lookup.wanted & 15];
}

}  // namespace penumbra::sample::PENUMBRA_ISA
