// Blending of 8-bit colours, in fixed point: each product is rounded to a byte, and sums saturate.
#pragma once

#include "pipeline/state.hpp"
#include "raster/stamp.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

using pipeline::BlendEquation;
using pipeline::BlendFactor;
using pipeline::BlendOp;

constexpr bool is_complement(BlendFactor factor) { return static_cast<int>(factor) & 1; }
constexpr BlendFactor without_complement(BlendFactor factor) {
  return static_cast<BlendFactor>(static_cast<int>(factor) & ~1);
}

// Lanes: a texel each, with alpha in its top byte.
class ByteBlender {
 public:
  PENUMBRA_INLINE ByteBlender(VUint source, VUint second, VUint stored, uint32_t constant)
      : source_(source), second_(second), stored_(stored), constant_(constant) {}

  [[nodiscard]] PENUMBRA_INLINE VUint blend(const BlendEquation& equation) const {
    if (equation.op == BlendOp::kMin) return texels(simd::min(bytes(source_), bytes(stored_)));
    if (equation.op == BlendOp::kMax) return texels(simd::max(bytes(source_), bytes(stored_)));
    const Bytes incoming = bytes(scaled(source_, equation.source));
    const Bytes kept = bytes(scaled(stored_, equation.destination));
    if (equation.op == BlendOp::kAdd) return texels(__builtin_elementwise_add_sat(incoming, kept));
    return texels(equation.op == BlendOp::kSubtract ? __builtin_elementwise_sub_sat(incoming, kept)
                                                    : __builtin_elementwise_sub_sat(kept, incoming));
  }

 private:
  using Bytes = simd::Vector<uint8_t, 64>;
  using Shorts = simd::Vector<uint16_t, 32>;

  PENUMBRA_INLINE static Bytes bytes(VUint value) { return simd::bit_cast<Bytes>(value); }
  PENUMBRA_INLINE static VUint texels(Bytes value) { return simd::bit_cast<VUint>(value); }
  PENUMBRA_INLINE static VUint alphas(VUint value) {
    const VUint pair = value >> 24 | (value >> 24) << 8;
    return pair | pair << 16;
  }

  [[nodiscard]] PENUMBRA_INLINE VUint plain_factor(BlendFactor factor) const {
    switch (factor) {
      case BlendFactor::kSrcColor:
        return source_;
      case BlendFactor::kSrcAlpha:
        return alphas(source_);
      case BlendFactor::kDstColor:
        return stored_;
      case BlendFactor::kDstAlpha:
        return alphas(stored_);
      case BlendFactor::kConstantColor:
        return constant_;
      case BlendFactor::kConstantAlpha:
        return alphas(constant_);
      case BlendFactor::kSrc1Color:
        return second_;
      case BlendFactor::kSrc1Alpha:
        return alphas(second_);
      default:
        return alphas(simd::min(source_, ~stored_)) | 0xFF000000;
    }
  }

  [[nodiscard]] PENUMBRA_INLINE VUint scaled(VUint color, BlendFactor factor) const {
    if (factor == BlendFactor::kZero) return 0U;
    if (factor == BlendFactor::kOne) return color;
    const auto weights =
        simd::bit_cast<Shorts>(plain_factor(without_complement(factor)) ^ (is_complement(factor) ? ~0U : 0U));
    const auto colors = simd::bit_cast<Shorts>(color);
    // For p up to 255 * 255, the top byte of t + (t >> 8) with t = p + 128 is p / 255 rounded to nearest.
    const Shorts even = (colors & 0xFF) * (weights & 0xFF) + 128;
    const Shorts odd = (colors >> 8) * (weights >> 8) + 128;
    return simd::bit_cast<VUint>(Shorts((even + (even >> 8)) >> 8 | ((odd + (odd >> 8)) & 0xFF00)));
  }

  VUint source_, second_, stored_, constant_;
};

}  // namespace penumbra::raster::PENUMBRA_ISA
