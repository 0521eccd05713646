// Chooses how to convert a row, and does it when bytes only move.
#include "format/conversion.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/short_vectors.hpp"
#include "format/channel.hpp"

namespace penumbra::format {
namespace {

constexpr uint8_t kConstantByte = 0x80;

uint32_t bits_of_one(Kind kind, int bits) {
  switch (kind) {
    case Kind::kUnorm:
      return max_of_bits(bits);
    case Kind::kSnorm:
      return max_of_bits(bits - 1);
    case Kind::kFloat:
      return bits == 16 ? float_to_half(1.0F) : std::bit_cast<uint32_t>(1.0F);
    default:
      return 1;
  }
}

}  // namespace

Conversion::Conversion(const Info& from, const Info& to, const Swizzle& swizzle)
    : from_(from), to_(to), swizzle_(swizzle) {
  for (uint8_t& source : swizzle_) {
    if (source < 4 && from.bits[source] == 0) source = source == 3 ? kSwizzleOne : kSwizzleZero;
  }
  method_ = choose_method();
}

Conversion::Method Conversion::choose_method() {
  if (from_.kind != to_.kind || from_.srgb != to_.srgb || from_.float_key != to_.float_key) return Method::kRecode;
  bool same_fields = from_.bytes == to_.bytes;
  bool whole_bytes = to_.kind != Kind::kDepth && (!to_.srgb || swizzle_ == kNoSwizzle);
  byte_sources_.fill(kConstantByte);
  for (size_t channel = 0; channel < 4; ++channel) {
    const int bits = to_.bits[channel];
    if (bits == 0) continue;
    const uint8_t source = swizzle_[channel];
    const bool constant = source >= 4;
    if (!constant && from_.bits[source] != bits) return Method::kRecode;
    same_fields = same_fields && !constant && from_.offset[source] == to_.offset[channel];
    whole_bytes = whole_bytes && bits % 8 == 0;
    for (int byte = 0; whole_bytes && byte < bits / 8; ++byte) {
      const size_t at = to_.offset[channel] / 8 + byte;
      if (!constant) byte_sources_[at] = static_cast<uint8_t>(from_.offset[source] / 8 + byte);
      if (source == kSwizzleOne) byte_constants_[at] = static_cast<uint8_t>(bits_of_one(to_.kind, bits) >> (8 * byte));
    }
  }
  if (same_fields) return Method::kCopy;
  if (!whole_bytes) return Method::kRecode;
  for (size_t at = to_.bytes; at < 16; ++at) {
    const uint8_t before = byte_sources_[at - to_.bytes];
    byte_sources_[at] = before == kConstantByte ? before : (before + from_.bytes) & 15;
    byte_constants_[at] = byte_constants_[at - to_.bytes];
  }
  return Method::kShuffle;
}

void Conversion::shuffle(const uint8_t* source, uint8_t* destination, size_t count) const {
  using short_vectors::Bytes, short_vectors::load;
  const auto sources = load<Bytes>(byte_sources_.data());
  const auto constants = load<Bytes>(byte_constants_.data());
  const auto move_bytes = [&](const uint8_t* from, uint8_t* to) {
    short_vectors::store(to, short_vectors::shuffle(load<Bytes>(from), sources) | constants);
  };
  const size_t from_bytes = from_.bytes;
  const size_t to_bytes = to_.bytes;
  const size_t step = 16 / std::max(from_bytes, to_bytes);
  const size_t narrower = std::min(from_bytes, to_bytes);
  size_t done = 0;
  // A step touches 16 bytes on both sides, so the last few go through a buffer.
#pragma unroll 4
  for (; (count - done) * narrower >= 16; done += step) {
    move_bytes(source + done * from_bytes, destination + done * to_bytes);
  }
  for (; done < count; done += step) {
    std::array<uint8_t, 16> buffer{};
    const size_t texels = std::min(step, count - done);
    std::memcpy(buffer.data(), source + done * from_bytes, texels * from_bytes);
    move_bytes(buffer.data(), buffer.data());
    std::memcpy(destination + done * to_bytes, buffer.data(), texels * to_bytes);
  }
}

void Conversion::run(const void* source, void* destination, size_t count) const {
  if (count == 0 || from_.bytes == 0 || to_.bytes == 0) return;
  if (method_ == Method::kCopy) {
    std::memcpy(destination, source, count * to_.bytes);
  } else if (method_ == Method::kShuffle) {
    shuffle(static_cast<const uint8_t*>(source), static_cast<uint8_t*>(destination), count);
  } else {
    rows::recoder()(from_, source, to_, destination, count, swizzle_);
  }
}

}  // namespace penumbra::format
