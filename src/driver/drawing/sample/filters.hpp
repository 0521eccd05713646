// The arithmetic of bilinear filters, for each kind of texel. For *.simd.cpp files.
//
// A filter is made for one plane of one level. value() gives a slot of that plane, mix() joins two planes' values, and
// finish() turns the outcome into a float. Every filter gives back exactly the value of texels that are all alike.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/simd.hpp"
#include "sample/coordinates.hpp"
#include "sample/fetch.hpp"
#include "sample/srgb_table.hpp"
#include "sample/state.hpp"

namespace penumbra::sample::PENUMBRA_ISA {

// In fixed point, the planes of a look-up divide this total among them, so that their values need only be added.
inline constexpr int kWholeShare = 1 << 14;

PENUMBRA_INLINE VInt part_of_share(VInt share, VInt weight) { return simd::dot_pairs(share, weight) >> kFractionBits; }

// A plane's footprint, with what is known about it.
template <class Weight>
struct Site {
  Footprint footprint;
  Weight x_weight;
  Weight y_weight;
  VInt share;
  VInt byte_offsets;  // Of the first corner from its level's start, or 0 in idle lanes, if `adjacent`.
  bool adjacent;      // In every live lane, the corners that have weight are neighbours in memory.
};

template <class Weight>
PENUMBRA_INLINE PairRows read_site_pairs(const State& state, const Site<Weight>& site) {
  if (site.adjacent) [[likely]] {
    return read_pairs(state, site.footprint.level, site.byte_offsets);
  }
  const Footprint footprint = site.footprint;  // A copy, so that the site can stay in registers.
  Texels corners[4];
  read_footprint(state, footprint, corners);
  return {{pair_up(corners[0].words[0], corners[1].words[0], state.format.bytes),
           pair_up(corners[2].words[0], corners[3].words[0], state.format.bytes)}};
}

#define PENUMBRA_ON_PARTS(intrinsic, a, b)      \
  simd::by_native_parts<VInt, simd::NativeInt>( \
      [](simd::NativeInt x, simd::NativeInt y) { return PENUMBRA_NATIVE(intrinsic)(x, y); }, a, b)

PENUMBRA_INLINE VInt in_each_quarter(int32_t a, int32_t b, int32_t c, int32_t d) {
  return VInt{a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d};
}

// Texels of 8-bit slots, regrouped so that each lane's word has the four corners of one slot.
class ByteCorners {
 public:
  using Weight = VInt;
  using Value = VInt;

  PENUMBRA_INLINE static Split<VInt> split(VFloat position) { return split_fixed(position); }
  PENUMBRA_INLINE static VInt fixed_weight(VInt weight) { return weight; }
  PENUMBRA_INLINE static VInt from_fixed_weight(VInt weight) { return weight; }
  PENUMBRA_INLINE static VInt mix(VInt a, VInt b, VInt /*weight*/) { return a + b; }

 protected:
  PENUMBRA_INLINE void read(const State& state, const Site<VInt>& site) {
    const PairRows pairs = read_site_pairs(state, site);
    const VInt by_slot =
        in_each_quarter(0x08080000, 0x09090101, 0x0A0A0202, 0x0B0B0303) + state.format.bytes * 0x01000100;
    const VInt front0 = PENUMBRA_ON_PARTS(shuffle_epi8, pairs.row[0].front, by_slot);
    const VInt front1 = PENUMBRA_ON_PARTS(shuffle_epi8, pairs.row[1].front, by_slot);
    const VInt back0 = PENUMBRA_ON_PARTS(shuffle_epi8, pairs.row[0].back, by_slot);
    const VInt back1 = PENUMBRA_ON_PARTS(shuffle_epi8, pairs.row[1].back, by_slot);
    front_[0] = PENUMBRA_ON_PARTS(unpacklo_epi16, front0, front1);
    front_[1] = PENUMBRA_ON_PARTS(unpackhi_epi16, front0, front1);
    back_[0] = PENUMBRA_ON_PARTS(unpacklo_epi16, back0, back1);
    back_[1] = PENUMBRA_ON_PARTS(unpackhi_epi16, back0, back1);
    const VInt second_row = part_of_share(site.share, site.y_weight);
    row_weights_ = (site.share - second_row) | (second_row << 16);
  }

  [[nodiscard]] PENUMBRA_INLINE VInt corners(int slot) const {
    return slot % 2 == 0 ? PENUMBRA_ON_PARTS(unpacklo_epi64, front_[slot / 2], back_[slot / 2])
                         : PENUMBRA_ON_PARTS(unpackhi_epi64, front_[slot / 2], back_[slot / 2]);
  }

  VInt row_weights_;  // Two of 16 bits, which add up to the share.

 private:
  VInt front_[2];
  VInt back_[2];
};

// Rows are weighed in 16 bits with no rounding. The instruction for it takes signed texels, so 128 is taken off, and
// weights up to 255, so a lane that is all in its first column weighs that column twice, by 255 and by 1.
class Unorm8Filter : public ByteCorners {
 public:
  PENUMBRA_INLINE void load(const State& state, const Site<VInt>& site, VInt /*bound*/, uint32_t /*slots*/) {
    read(state, site);
    const VInt in_place = in_each_quarter(0x03020100, 0x07060504, 0x0B0A0908, 0x0F0E0D0C);
    columns_ = select(site.x_weight == 0, in_place - 0x01000100, in_place);
    column_weights_ = bit_cast<VInt>(bit_cast<VUint>(simd::max(site.x_weight, VInt(1))) * 0x00FF00FF + 0x01000100);
  }

  [[nodiscard]] PENUMBRA_INLINE VInt value(const State& /*state*/, int slot) const {
    const VInt centred = PENUMBRA_ON_PARTS(shuffle_epi8, corners(slot), columns_) ^ static_cast<int32_t>(0x80808080);
    return simd::dot_pairs(PENUMBRA_ON_PARTS(maddubs_epi16, column_weights_, centred), row_weights_);
  }

  PENUMBRA_INLINE static VFloat finish(const State& /*state*/, int /*slot*/, VInt sum) {
    return simd::to_float(sum + 128 * kOne * kWholeShare) * (1.0F / 255.0F / (kOne * kWholeShare));
  }

 private:
  VInt columns_;
  VInt column_weights_;
};

// Decodes to 15 bits of linear light before it weighs. The four weights add up to the share.
class Srgb8Filter : public ByteCorners {
 public:
  PENUMBRA_INLINE void load(const State& state, const Site<VInt>& site, VInt /*bound*/, uint32_t /*slots*/) {
    read(state, site);
    second_column_ = PENUMBRA_ON_PARTS(mulhi_epu16, row_weights_, bit_cast<VUint>(site.x_weight) * 0x01000100);
  }

  [[nodiscard]] PENUMBRA_INLINE VInt value(const State& state, int slot) const {
    const VInt codes = corners(slot);
    VInt first = codes & 0x00FF00FF;
    VInt second = (codes >> 8) & 0x00FF00FF;
    if (is_srgb_slot(state, slot)) {
      first = to_linear(first);
      second = to_linear(second);
    }
    return simd::dot_pairs(first, row_weights_ - second_column_) + simd::dot_pairs(second, second_column_);
  }

  PENUMBRA_INLINE static VFloat finish(const State& state, int slot, VInt sum) {
    return simd::to_float(sum) * ((is_srgb_slot(state, slot) ? 1.0F / kLinear15Max : 1.0F / 255.0F) / kWholeShare);
  }

 private:
#ifdef __AVX512F__
  PENUMBRA_INLINE static VInt to_linear(VInt code_pairs) {
    const auto codes = bit_cast<__m512i>(code_pairs);
    const auto look_up = [&](size_t first) {
      return _mm512_permutex2var_epi16(_mm512_loadu_si512(&kSrgbToLinear15[first]), codes,
                                       _mm512_loadu_si512(&kSrgbToLinear15[first + 32]));
    };
    const __mmask32 odd = _mm512_test_epi16_mask(codes, _mm512_set1_epi16(64));
    return bit_cast<VInt>(_mm512_mask_blend_epi16(_mm512_test_epi16_mask(codes, _mm512_set1_epi16(128)),
                                                  _mm512_mask_blend_epi16(odd, look_up(0), look_up(64)),
                                                  _mm512_mask_blend_epi16(odd, look_up(128), look_up(192))));
  }
#else
  [[gnu::noinline]] static VInt to_linear(VInt code_pairs) {
    auto codes = bit_cast<std::array<uint16_t, 2 * kLanes> >(code_pairs);
    asm("" : "+m"(codes));
    simd::Vector<uint16_t, 2 * kLanes> linear;
#pragma unroll
    for (size_t i = 0; i < codes.size(); ++i) linear[i] = kSrgbToLinear15[codes[i]];
    return bit_cast<VInt>(linear);
  }
#endif

  VInt second_column_;
};

#undef PENUMBRA_ON_PARTS

// A texel that has no weight has no say, even if it is infinite.
PENUMBRA_INLINE VFloat lerp(VFloat a, VFloat b, VFloat weight) {
  return select(weight == 0.0F, a, simd::fma(weight, b - a, a));
}

// All other formats are filtered in floats, with weights of full precision.
class FloatArithmetic {
 public:
  using Weight = VFloat;
  using Value = VFloat;

  PENUMBRA_INLINE static Split<VFloat> split(VFloat position) { return split_float(position); }
  PENUMBRA_INLINE static VInt fixed_weight(VFloat /*weight*/) { return 0; }
  PENUMBRA_INLINE static VFloat from_fixed_weight(VInt weight) { return simd::to_float(weight) * (1.0F / kOne); }
  PENUMBRA_INLINE static VFloat mix(VFloat a, VFloat b, VFloat weight) { return lerp(a, b, weight); }
  PENUMBRA_INLINE static VFloat finish(const State& /*state*/, int /*slot*/, VFloat value) { return value; }

 protected:
  PENUMBRA_INLINE static VFloat bilinear(const Site<VFloat>& site, VFloat a, VFloat b, VFloat c, VFloat d) {
    return lerp(lerp(a, b, site.x_weight), lerp(c, d, site.x_weight), site.y_weight);
  }
};

// One slot of 2 or 4 bytes: depth, comparisons, and most volumes.
class ScalarFilter : public FloatArithmetic {
 public:
  PENUMBRA_INLINE void load(const State& state, const Site<VFloat>& site, VInt bound, uint32_t /*slots*/) {
    const PairRows pairs = read_site_pairs(state, site);
    VUint words[4] = {pairs.row[0].word(0), pairs.row[0].word(1), pairs.row[1].word(0), pairs.row[1].word(1)};
    if (state.format.bytes == 2) {
      words[1] = words[0] >> 16;
      words[3] = words[2] >> 16;
    }
    const auto filter = [&](auto decode) {
      value_ = bilinear(site, decode(words[0]), decode(words[1]), decode(words[2]), decode(words[3]));
    };
    switch (state.encoding) {
      case Encoding::kComparison:
        return filter([&](VUint word) { return compare_keys(state, word, bound); });
      case Encoding::kDepth:
        return filter([&](VUint word) { return format::key_to_depth(state.format, word); });
      case Encoding::kUnorm16:
        return filter([](VUint word) { return simd::to_float(bit_cast<VInt>(word & 0xFFFF)) * (1.0F / 65535.0F); });
      case Encoding::kHalf:
        return filter([](VUint word) { return format::half_to_float(word); });
      default:
        return filter([](VUint word) { return bit_cast<VFloat>(word); });
    }
  }

  [[nodiscard]] PENUMBRA_INLINE VFloat value(const State& /*state*/, int /*slot*/) const { return value_; }

 private:
  VFloat value_;
};

// Texels of 8 bytes in half floats, the usual target of a pass in high dynamic range. One load gets a row's two.
class HalfFilter : public FloatArithmetic {
 public:
  PENUMBRA_INLINE void load(const State& state, const Site<VFloat>& site, VInt /*bound*/, uint32_t /*slots*/) {
    x_weight_ = site.x_weight;
    y_weight_ = site.y_weight;
    if (site.adjacent) [[likely]] {
      const Spilled levels(site.footprint.level);
      const Spilled offsets(site.byte_offsets);
      read_sixteen_bytes(state, levels, offsets, 0, 0, rows_[0]);
      read_sixteen_bytes(state, levels, offsets, 1, 0, rows_[1]);
      return;
    }
    const Footprint footprint = site.footprint;  // A copy, so that the site can stay in registers.
    Texels corners[4];
    read_footprint(state, footprint, corners);
#pragma unroll
    for (int i = 0; i < 8; ++i) rows_[i / 4][i % 4] = bit_cast<VFloat>(corners[i / 2].words[i % 2]);
  }

  [[nodiscard]] PENUMBRA_INLINE VFloat value(const State& /*state*/, int slot) const {
    const auto along = [&](const VFloat* row) {
      const auto decode = [&](int word) {
        return format::half_to_float(bit_cast<VUint>(row[word]) >> (slot % 2 * 16));
      };
      return lerp(decode(slot / 2), decode(slot / 2 + 2), x_weight_);
    };
    return lerp(along(rows_[0]), along(rows_[1]), y_weight_);
  }

 private:
  VFloat rows_[2][4];
  VFloat x_weight_;
  VFloat y_weight_;
};

// Any format.
class GeneralFilter : public FloatArithmetic {
 public:
  void load(const State& state, const Site<VFloat>& site, VInt bound, uint32_t slots);

  [[nodiscard]] PENUMBRA_INLINE VFloat value(const State& /*state*/, int slot) const { return values_[slot]; }

 private:
  VFloat values_[4];
};

}  // namespace penumbra::sample::PENUMBRA_ISA
