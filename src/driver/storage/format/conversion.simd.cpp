// Converts a row by decoding and encoding sixteen texels at a time.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/simd.hpp"
#include "format/conversion.hpp"
#include "format/texel_vector.hpp"

namespace penumbra::format::rows::PENUMBRA_ISA {
namespace {

using Staging = std::array<uint8_t, size_t{16} * kLanes>;

template <size_t kBytes>
void restride_as(const uint8_t* from, size_t from_step, uint8_t* to, size_t to_step, size_t count) {
  for (size_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, kBytes);
}

// Copies texels between two spacings, the narrower of which is their size.
void restride(const uint8_t* from, size_t from_step, uint8_t* to, size_t to_step, size_t count) {
  switch (from_step == to_step ? 0 : std::min(from_step, to_step)) {
    case 3:
      return restride_as<3>(from, from_step, to, to_step, count);
    case 6:
      return restride_as<6>(from, from_step, to, to_step, count);
    case 12:
      return restride_as<12>(from, from_step, to, to_step, count);
    default:
      std::memcpy(to, from, count * to_step);
  }
}

// Integers that change sign are clamped to the range that both kinds hold.
PENUMBRA_INLINE VFloat clamp_to_common_range(VFloat value, Kind from) {
  if (from == Kind::kSint) return simd::bit_cast<VFloat>(simd::max(simd::bit_cast<VInt>(value), VInt(0)));
  return simd::bit_cast<VFloat>(simd::min(simd::bit_cast<VUint>(value), VUint(0x7FFFFFFF)));
}

void recode_vector(const Info& from, VUint* words, const Info& to, const Swizzle& swizzle) {
  VFloat channels[6];
  decode_texels(from, words, channels);
  channels[kSwizzleZero] = 0.0F;
  channels[kSwizzleOne] = to.is_integer() ? simd::bit_cast<VFloat>(VInt(1)) : VFloat(1.0F);
  const bool sign_changes = (from.kind == Kind::kSint) != (to.kind == Kind::kSint);
  VFloat rgba[4];
  for (size_t i = 0; i < 4; ++i) {
    rgba[i] = sign_changes ? clamp_to_common_range(channels[swizzle[i]], from.kind) : channels[swizzle[i]];
  }
  encode_texels(to, rgba, words);
}

// Depth read as floats, which is how most programs read it. Returns how many were converted.
size_t keys_to_floats(const Info& from, const uint8_t* source, uint8_t* destination, size_t count) {
  const Info keys = from;
  size_t done = 0;
  for (; done + kLanes <= count; done += kLanes) {
    simd::store(destination + 4 * done, key_to_depth(keys, simd::load<VUint>(source + 4 * done)));
  }
  return done;
}

}  // namespace

void recode_row(const Info& from, const void* source, const Info& to, void* destination, size_t count,
                const Swizzle& swizzle) {
  const auto* in = static_cast<const uint8_t*>(source);
  auto* out = static_cast<uint8_t*>(destination);
  const size_t from_padded = std::bit_ceil(from.bytes);
  const size_t to_padded = std::bit_ceil(to.bytes);
  size_t done = 0;
  if (from.kind == Kind::kDepth && to.kind == Kind::kFloat && to.bytes == 4 && to.bits[0] == 32 && swizzle[0] == 0) {
    done = keys_to_floats(from, in, out, count);
  }
  Staging staging{};
  for (; done < count; done += kLanes) {
    const size_t texels = std::min<size_t>(kLanes, count - done);
    const bool stage_in = texels < kLanes || from_padded != from.bytes;
    const bool stage_out = texels < kLanes || to_padded != to.bytes;
    VUint words[4];
    if (stage_in) restride(in + done * from.bytes, from.bytes, staging.data(), from_padded, texels);
    load_texels(from_padded, stage_in ? staging.data() : in + done * from.bytes, words);
    recode_vector(from, words, to, swizzle);
    store_texels(to_padded, words, stage_out ? staging.data() : out + done * to.bytes);
    if (stage_out) restride(staging.data(), to_padded, out + done * to.bytes, to.bytes, texels);
  }
}

}  // namespace penumbra::format::rows::PENUMBRA_ISA
