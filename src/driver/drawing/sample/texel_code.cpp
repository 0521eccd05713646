#include "sample/texel_code.hpp"

#include "base/assert.hpp"
#include "format/channel.hpp"
#include "ir/math.hpp"

namespace penumbra::sample {
namespace {

using format::Kind;
using format::max_of_bits;
using ir::kZeroByte;
using ir::Op;

constexpr uint32_t kInfinityBits = 0x7F80'0000;

Uint field_of(Uint word, uint32_t offset, uint32_t bits) {
  if (bits == 8 && (offset == 8 || offset == 16))
    return Uint(shuffle_bytes(word, {offset / 8, kZeroByte, kZeroByte, kZeroByte}));
  return offset + bits == 32 ? word >> offset : word >> offset & max_of_bits(static_cast<int>(bits));
}

Int signed_field_of(Uint word, uint32_t offset, uint32_t bits) {
  return Int(word << (32 - bits - offset)) >> static_cast<int>(32 - bits);
}

// A table would cost a load for each lane. This minimax fit errs by less than 1/75 of the step to the next code, so
// every code comes back when it is encoded; 0 and 255 are exact.
Float srgb8_to_linear(Int code) {
  const Float x = to_float(code);
  Float curve = 7.54102199e-14F;
  for (const float next : {-6.97233825e-11F, 3.96840815e-8F, 8.02978676e-6F, 1.27130471e-4F, 9.28850541e-4F})
    curve = fma(curve, x, next);
  return select(code < 11, x * (1.0F / format::kSrgbToeSlope), min(curve, 1.0F));
}

Uint linear_to_srgb8(Float linear) {
  const Float clamped = ir::saturate(linear), root = sqrt(sqrt(clamped));
  Float code = format::kSrgbCurve.back();
  for (size_t power = format::kSrgbCurve.size() - 1; power-- > 0;) code = code * root + format::kSrgbCurve[power];
  return Uint(round_to_int(select(clamped <= format::kSrgbKnee, clamped * format::kSrgbToeSlope, code)));
}

Float decode_float(Uint word, uint32_t offset, uint32_t bits) {
  if (bits == 32) return Float(word);
  if (bits == 16) return Float(apply(Op::kHalfToFloat, word >> offset));
  const Uint field = field_of(word, offset, bits);
  if (bits == 9) return to_float(Int(field)) * Float(((word >> 27U) + (127U - 24)) << 23U);
  return Float(apply(Op::kHalfToFloat, field << (15 - bits)));  // They have a half's exponent, and a shorter mantissa.
}

Value decode_channel(const format::Info& info, size_t channel, const Words& texel) {
  const uint32_t bits = info.bits[channel], offset = info.offset[channel] % 32;
  const Uint word(texel[info.offset[channel] / 32]);
  const auto largest = static_cast<float>(max_of_bits(info.bits[channel] - (info.kind == Kind::kSnorm)));
  switch (info.kind) {
    case Kind::kUnorm:
      PENUMBRA_ASSERT(bits <= 16);
      if (info.srgb && channel < 3) return srgb8_to_linear(Int(field_of(word, offset, bits)));
      return unorm_to_float(to_float(Int(field_of(word, offset, bits))), info.bits[channel]);
    case Kind::kSnorm:
      return max(to_float(signed_field_of(word, offset, bits)) * (1.0F / largest), -1.0F);
    case Kind::kSint:
      return signed_field_of(word, offset, bits);
    case Kind::kFloat:
      return decode_float(word, offset, bits);
    case Kind::kDepth:
      return info.float_key ? Float(word) : (bits < 32 ? to_float(Int(word)) : to_float(word)) / largest;
    default:
      return field_of(word, offset, bits);
  }
}

Uint encode_unorm(Float value, int bits) {
  return Uint(round_to_int(ir::saturate(value) * static_cast<float>(max_of_bits(bits))));
}

// Five bits of exponent above a mantissa, and no sign. Finite values stay finite.
Uint encode_small_float(Uint word, int bits) {
  const auto dropped = static_cast<uint32_t>(23 - (bits - 5));
  const uint32_t infinity = 31U << (bits - 5), smallest_normal = 113U << 23;
  // Adding this leaves a denormal's bits, rounded, at the bottom of the mantissa.
  const Uint aligner = smallest_normal + (dropped << 23);
  const Uint denormal = Uint(Float(word) + Float(aligner)) - aligner;
  const Uint normal =
      (word - (112U << 23) + max_of_bits(static_cast<int>(dropped - 1)) + (word >> dropped & 1U)) >> dropped;
  const Uint finite = min(select(word < smallest_normal, denormal, normal), infinity - 1);
  const Uint positive = select(word == kInfinityBits, Uint(infinity), select(word > kInfinityBits, Uint(0U), finite));
  return select(ir::is_nan(Float(word)), Uint(max_of_bits(bits)), positive);
}

Uint encode_channel(const format::Info& info, size_t channel, Value value) {
  const int bits = info.bits[channel];
  switch (info.kind) {
    case Kind::kUnorm:
      return info.srgb && channel < 3 ? linear_to_srgb8(Float(value)) : encode_unorm(Float(value), bits);
    case Kind::kSnorm: {
      const Uint magnitude = encode_unorm(abs(Float(value)), bits - 1);
      return select(Float(value) < 0.0F, -magnitude, magnitude) & max_of_bits(bits);
    }
    case Kind::kSint: {
      const auto high = static_cast<int32_t>(max_of_bits(bits - 1));
      return bits == 32 ? Uint(value) : Uint(min(max(Int(value), -high - 1), high)) & max_of_bits(bits);
    }
    case Kind::kFloat:
      return bits == 32   ? Uint(value)
             : bits == 16 ? Uint(apply(Op::kFloatToHalf, value))
                          : encode_small_float(Uint(value), bits);
    case Kind::kDepth:
      return depth_to_key(info, ir::saturate(Float(value)));
    default:
      return min(Uint(value), max_of_bits(bits));
  }
}

Uint encode_shared_exponent(const Words& rgba) {
  std::array<Float, 3> clamped;
  for (size_t channel = 0; channel < 3; ++channel) clamped[channel] = ir::clamp(Float(rgba[channel]), 0.0F, 65408.0F);
  const Int largest = Int(max(clamped[0], max(clamped[1], clamped[2]))) + (1 << 14);
  const Int exponent = max((largest >> 23) - 111, 0);
  Uint texel = Uint(exponent) << 27U;
  for (uint32_t channel = 0; channel < 3; ++channel)
    texel = texel | Uint((to_int(clamped[channel] * Float((Int(152) - exponent) << 23)) + 1) >> 1) << (9 * channel);
  return texel;
}

}  // namespace

Value one_of(const format::Info& info) {
  return info.is_integer() || info.kind == Kind::kStencil ? Value(Int(1)) : Value(Float(1.0F));
}

Words decode_texel(const format::Info& info, const Words& texel) {
  Words rgba{Value(), Value(), Value(), one_of(info)};
  for (size_t channel = 0; channel < 4; ++channel)
    if (info.bits[channel]) rgba[channel] = decode_channel(info, channel, texel);
  return rgba;
}

Words encode_texel(const format::Info& info, const Words& rgba) {
  if (info.bits[0] == 9) return {encode_shared_exponent(rgba)};
  Words texel;
  for (size_t channel = 0; channel < 4; ++channel) {
    if (!info.bits[channel]) continue;
    Value& word = texel[info.offset[channel] / 32];
    word = Uint(word) | encode_channel(info, channel, rgba[channel]) << (info.offset[channel] % 32U);
  }
  return texel;
}

Uint depth_to_key(const format::Info& info, Float depth) {
  if (info.float_key) return Uint(depth);
  if (info.bits[0] < 32) return Uint(round_to_int(depth * static_cast<float>(max_of_bits(info.bits[0]))));
  const Float scaled = depth * 0x1p32F;
  return Uint(round_to_int(select(depth >= 0.5F, scaled - 0x1p32F, scaled))) | Uint(depth == 1.0F);
}

Bool passes(pipeline::Compare compare, Value incoming, Value stored, bool is_signed) {
  const auto less = [&](Value a, Value b) { return is_signed ? Int(a) < Int(b) : Uint(a) < Uint(b); };
  switch (compare) {
      // clang-format off
    case pipeline::Compare::kNever: return false;
    case pipeline::Compare::kLess: return less(incoming, stored);
    case pipeline::Compare::kEqual: return Int(incoming) == Int(stored);
    case pipeline::Compare::kLessEqual: return !less(stored, incoming);
    case pipeline::Compare::kGreater: return less(stored, incoming);
    case pipeline::Compare::kNotEqual: return Int(incoming) != Int(stored);
    case pipeline::Compare::kGreaterEqual: return !less(incoming, stored);
    default: return true;
      // clang-format on
  }
}

}  // namespace penumbra::sample
