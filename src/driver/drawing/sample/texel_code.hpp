// Texels of any format, in IR: for look-ups and for the writes of fragments alike.
//
// A texel is info.words() words; one of 1 or 2 bytes lies in the low bits, and the bits above it are ignored. Channels
// are floats, or for integer and stencil formats integers. Results equal format::unpack_texel and pack_texel bit for
// bit, except that sRGB is decoded by a polynomial.
#pragma once

#include <array>

#include "format/channel.hpp"
#include "format/format.hpp"
#include "ir/kernel_builder.hpp"
#include "pipeline/state.hpp"

namespace penumbra::sample {

using ir::Bool;
using ir::Float;
using ir::Int;
using ir::Uint;
using ir::Value;
using ir::Words;

Words decode_texel(const format::Info& info, const Words& texel);
inline Float unorm_to_float(Float stored, int bits) {
  return stored * (1.0F / static_cast<float>(format::max_of_bits(bits)));
}
// Padding is written as zeros.
Words encode_texel(const format::Info& info, const Words& rgba);
// What an absent alpha channel reads as.
Value one_of(const format::Info& info);

// `depth` lies in [0, 1].
Uint depth_to_key(const format::Info& info, Float depth);

// The one definition of OpenGL's eight comparisons, for depth, stencil and shadow look-ups. Given constants, it gives a
// constant. Signed comparisons are cheaper on some CPUs, and serve all that fits 31 bits.
Bool passes(pipeline::Compare compare, Value incoming, Value stored, bool is_signed = true);
// Whether keys of that format fit 31 bits.
inline bool has_narrow_keys(const format::Info& info) { return info.bits[0] < 32 || info.float_key; }

// Byte i of the result is byte bytes[i] of the word, or 0 for ir::kZeroByte.
inline Value shuffle_bytes(Value word, std::array<uint32_t, 4> bytes) {
  return ir::apply(ir::Op::kShuffleBytes, word, Uint(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24));
}

}  // namespace penumbra::sample
