// Converts rows between any two descriptions of a texel. Private to this layer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/settings.hpp"
#include "format/channel.hpp"
#include "format/format.hpp"
#include "format/texel.hpp"

namespace penumbra::format {

// To the nearest value of `to_bits` bits.
constexpr uint32_t rescale_unorm(uint32_t value, int from_bits, int to_bits) {
  const uint64_t from_max = max_of_bits(from_bits);
  return static_cast<uint32_t>((uint64_t{value} * max_of_bits(to_bits) + from_max / 2) / from_max);
}

// Here an Info may also describe client pixels: of 3, 6 or 12 bytes, or with 32 normalised bits.
class Conversion {
 public:
  Conversion(const Info& from, const Info& to, const Swizzle& swizzle);

  void run(const void* source, void* destination, size_t count) const;

 private:
  enum class Method : uint8_t { kCopy, kShuffle, kRecode };

  Method choose_method();
  void shuffle(const uint8_t* source, uint8_t* destination, size_t count) const;

  Info from_;
  Info to_;
  Swizzle swizzle_;
  // For each byte of as many texels as fit 16 bytes: its source, or a set top bit and a constant.
  std::array<uint8_t, 16> byte_sources_{};
  std::array<uint8_t, 16> byte_constants_{};
  Method method_;
};

namespace rows {
PENUMBRA_DECLARE_PER_ISA(void recode_row(const Info& from, const void* source, const Info& to, void* destination,
                                         size_t count, const Swizzle& swizzle))
inline auto* recoder() { return &PENUMBRA_FOR_ISA(recode_row); }
}  // namespace rows

}  // namespace penumbra::format
