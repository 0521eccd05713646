// Must equal tests/driver/reference bit for bit.
#include "raster/kernels/blend.hpp"

#include "ir/math.hpp"
#include "raster/kernels/advanced_blend.hpp"
#include "raster/setup.hpp"

namespace penumbra::raster {
namespace {

using ir::kZeroByte;
using ir::Op;
using pipeline::BlendEquation;
using pipeline::BlendFactor;
using pipeline::BlendOp;
using sample::shuffle_bytes;

constexpr bool is_complement(BlendFactor factor) { return static_cast<int>(factor) & 1; }
constexpr BlendFactor without_complement(BlendFactor factor) {
  return static_cast<BlendFactor>(static_cast<int>(factor) & ~1);
}

// Where a factor comes from, for all but kZero, kOne and kSrcAlphaSaturate.
struct FactorSource {
  const Words& color;
  bool is_alpha;
};

FactorSource source_of(BlendFactor factor, const ColorMerger::Sources& sources, const Words& stored) {
  using enum BlendFactor;
  factor = without_complement(factor);
  const bool is_alpha = factor == kSrcAlpha || factor == kDstAlpha || factor == kConstantAlpha || factor == kSrc1Alpha;
  return {factor <= kSrcAlpha        ? sources.color
          : factor <= kDstAlpha      ? stored
          : factor <= kConstantAlpha ? sources.constant
                                     : sources.second_color,
          is_alpha};
}

Float blend_channel(const BlendEquation& equation, const ColorMerger::Sources& sources, const Words& stored,
                    size_t channel) {
  const Float incoming(sources.color[channel]), kept(stored[channel]);
  if (equation.op == BlendOp::kMin) return Float(apply(Op::kMin, incoming, kept));
  if (equation.op == BlendOp::kMax) return Float(apply(Op::kMax, incoming, kept));
  const auto scaled = [&](Float color, BlendFactor factor) -> Float {
    if (factor == BlendFactor::kZero) return 0.0F;
    if (factor == BlendFactor::kOne || (factor == BlendFactor::kSrcAlphaSaturate && channel == 3)) return color;
    if (factor == BlendFactor::kSrcAlphaSaturate)
      return color * Float(apply(Op::kMin, sources.color[3], 1.0F - Float(stored[3])));
    const FactorSource source = source_of(factor, sources, stored);
    const Float weight(source.color[source.is_alpha ? 3 : channel]);
    return color * (is_complement(factor) ? 1.0F - weight : weight);
  };
  const Float first = scaled(incoming, equation.source), second = scaled(kept, equation.destination);
  return equation.op == BlendOp::kAdd        ? first + second
         : equation.op == BlendOp::kSubtract ? first - second
                                             : second - first;
}

constexpr uint32_t kAlphaByte = 0xFF00'0000, kRgbBytes = ~kAlphaByte;

// Blends four bytes with alpha in the last, in fixed point: each product is rounded to a byte, and sums saturate. The
// even bytes of a word are one pair of 16-bit numbers, and the odd bytes another.
class ByteBlender {
 public:
  ByteBlender(const ColorKey& key, const ColorMerger::Sources& sources, Uint stored)
      : key_(key), sources_(sources), stored_{stored} {}

  [[nodiscard]] Uint blend() const {
    const Uint rgb = combine(key_.rgb.op);
    return key_.alpha.op == key_.rgb.op ? rgb : (rgb & kRgbBytes) | (combine(key_.alpha.op) & kAlphaByte);
  }

 private:
  static constexpr uint32_t kFullPair = 0x00FF'00FF;  // 255 in both numbers of a pair.

  static Uint pair_of(Value word, uint32_t low, uint32_t high) {
    return low == 0 && high == 2 ? Uint(word) & kFullPair
                                 : Uint(shuffle_bytes(word, {low, kZeroByte, high, kZeroByte}));
  }

  [[nodiscard]] Uint combine(BlendOp op) const {
    const Uint color(sources_.color[0]), stored(stored_[0]);
    if (op == BlendOp::kMin || op == BlendOp::kMax)
      return Uint(apply(op == BlendOp::kMin ? Op::kMinBytes : Op::kMaxBytes, color, stored));
    const Uint incoming = scaled(color, key_.rgb.source, key_.alpha.source),
               kept = scaled(stored, key_.rgb.destination, key_.alpha.destination);
    if (op == BlendOp::kAdd) return Uint(apply(Op::kAddBytes, incoming, kept));
    return Uint(op == BlendOp::kSubtract ? apply(Op::kSubtractBytes, incoming, kept)
                                         : apply(Op::kSubtractBytes, kept, incoming));
  }

  // For the bytes `parity` and `parity` + 2.
  [[nodiscard]] Uint weights(BlendFactor factor, uint32_t parity) const {
    const uint32_t complement = is_complement(factor) ? kFullPair : 0;
    if (factor <= BlendFactor::kOne) return complement;
    if (factor == BlendFactor::kSrcAlphaSaturate)
      return pair_of(apply(Op::kMinBytes, sources_.color[0], ~Uint(stored_[0])), 3, 3);
    const FactorSource source = source_of(factor, sources_, stored_);
    return (source.is_alpha ? pair_of(source.color[0], 3, 3) : pair_of(source.color[0], parity, parity + 2)) ^
           complement;
  }

  [[nodiscard]] Uint scaled(Uint color, BlendFactor of_rgb, BlendFactor of_alpha) const {
    if (of_alpha == BlendFactor::kSrcAlphaSaturate) of_alpha = BlendFactor::kOne;
    if (of_rgb <= BlendFactor::kOne && of_alpha <= BlendFactor::kOne)
      return color &
             ((of_rgb == BlendFactor::kOne ? kRgbBytes : 0U) | (of_alpha == BlendFactor::kOne ? kAlphaByte : 0U));
    // For p up to 255 * 255, (p + 128) * 257 >> 16 is p / 255 rounded to nearest.
    const auto product = [&](uint32_t parity, Uint by) {
      const Uint whole(apply(Op::kMultiplyPairs, pair_of(color, parity, parity + 2), by));
      return Uint(apply(Op::kMultiplyPairsHigh, whole + 0x0080'0080U, Uint(0x0101'0101U)));
    };
    // The odd pair is green below alpha.
    const Uint odd = of_alpha == of_rgb ? weights(of_rgb, 1)
                                        : (weights(of_rgb, 1) & 0xFFFFU) | (weights(of_alpha, 1) & 0xFFFF'0000U);
    return product(0, weights(of_rgb, 0)) | product(1, odd) << 8U;
  }

  const ColorKey& key_;
  const ColorMerger::Sources& sources_;
  Words stored_;
};

// Bit 0 of the table is for a set source and a set stored bit, bit 1 for the source alone, bit 2 for the stored bit
// alone.
Uint apply_logic(uint32_t table, Uint source, Uint stored) {
  const auto row = [&](int bit) { return table >> bit & 1 ? ~0U : 0U; };
  return (source & stored & row(0)) | (source & ~stored & row(1)) | (~source & stored & row(2)) |
         (~source & ~stored & row(3));
}

Words prepare(const ColorKey& key, format::Info info, Words rgba) {
  if (key.merge == Merge::kBlendBytes) info.bits[3] = 8, info.offset[3] = 24;  // Padding holds alpha.
  if (key.merge != Merge::kBlendFloats) return sample::encode_texel(info, rgba);
  if (info.kind != format::Kind::kFloat)
    for (Value& channel : rgba)
      channel = ir::clamp(Float(channel), info.kind == format::Kind::kSnorm ? -1.0F : 0.0F, 1.0F);
  return rgba;
}

}  // namespace

ColorMerger::ColorMerger(const ColorKey& key, const Sources& sources)
    : key_(key),
      info_(format::info(key.format)),
      sources_{prepare(key, info_, sources.color), prepare(key, info_, sources.second_color),
               prepare(key, info_, sources.constant)} {}

Words ColorMerger::combine(const Words& stored) const {
  Words result = sources_.color;
  if (key_.merge == Merge::kBlendBytes)
    return {ByteBlender(key_, sources_, Uint(stored[0]) | (info_.bits[3] ? 0U : kAlphaByte)).blend()};
  if (key_.merge == Merge::kBlendFloats) {
    const Words decoded = sample::decode_texel(info_, stored);
    if (is_advanced(key_.rgb.op))
      return sample::encode_texel(info_, blend_advanced(key_.rgb.op, sources_.color, decoded));
    for (size_t channel = 0; channel < 4; ++channel)
      result[channel] = blend_channel(channel == 3 ? key_.alpha : key_.rgb, sources_, decoded, channel);
    return sample::encode_texel(info_, result);
  }
  for (int word = 0; key_.merge == Merge::kLogic && word < word_count(); ++word)
    result[word] = apply_logic(key_.logic_op, Uint(result[word]), Uint(stored[word]));
  return result;
}

Words ColorMerger::merge(const Words& stored) const {
  const resource::Texel written = channel_bits(info_, key_.write_mask);
  Words result = combine(stored);
  for (int word = 0; word < word_count(); ++word)
    result[word] = (Uint(result[word]) & written[word]) | (Uint(stored[word]) & ~written[word]);
  return result;
}

}  // namespace penumbra::raster
