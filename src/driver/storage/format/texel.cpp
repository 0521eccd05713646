// Single texels in scalar code, and the entry points for rows.
#include "format/texel.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "format/channel.hpp"
#include "format/conversion.hpp"

namespace penumbra::format {
namespace {

bool holds_integers(const Info& layout) { return layout.is_integer() || layout.kind == Kind::kStencil; }

// The format of a Word4.
const Info& words_info(Format format) {
  if (info(format).kind == Kind::kSint) return info(Format::kRgba32I);
  return info(holds_integers(info(format)) ? Format::kRgba32UI : Format::kRgba32F);
}

uint32_t unpack_channel(Format format, size_t channel, uint32_t word) {
  const Info& layout = info(format);
  const int bits = layout.bits[channel];
  const uint32_t field = (word >> (layout.offset[channel] % 32)) & max_of_bits(bits);
  switch (layout.kind) {
    case Kind::kUnorm:
      return std::bit_cast<uint32_t>(layout.srgb && channel < 3 ? kSrgbToLinear[field] : unorm_to_float(field, bits));
    case Kind::kSnorm:
      return std::bit_cast<uint32_t>(snorm_to_float(sign_extend(field, bits), bits));
    case Kind::kSint:
      return static_cast<uint32_t>(sign_extend(field, bits));
    case Kind::kFloat:
      if (bits == 32) return field;
      if (bits == 16) return std::bit_cast<uint32_t>(half_to_float(static_cast<uint16_t>(field)));
      return std::bit_cast<uint32_t>(bits == 9 ? rgb9e5_to_floats(word)[channel] : small_float_to_float(field, bits));
    case Kind::kDepth:
      return std::bit_cast<uint32_t>(key_to_depth(format, word));
    default:
      return field;
  }
}

uint32_t pack_channel(Format format, size_t channel, uint32_t word) {
  const Info& layout = info(format);
  const int bits = layout.bits[channel];
  const auto value = std::bit_cast<float>(word);
  switch (layout.kind) {
    case Kind::kUnorm:
      return layout.srgb && channel < 3 ? linear_to_srgb8(value) : float_to_unorm(value, bits);
    case Kind::kSnorm:
      return static_cast<uint32_t>(float_to_snorm(value, bits)) & max_of_bits(bits);
    case Kind::kSint: {
      const auto high = static_cast<int32_t>(max_of_bits(bits - 1));
      return static_cast<uint32_t>(std::clamp(static_cast<int32_t>(word), -high - 1, high)) & max_of_bits(bits);
    }
    case Kind::kFloat:
      if (bits == 32) return word;
      return bits == 16 ? float_to_half(value) : float_to_small_float(value, bits);
    case Kind::kDepth:
      return depth_to_key(format, value);
    default:
      return std::min(word, max_of_bits(bits));
  }
}

}  // namespace

Word4 unpack_texel(Format format, const void* texel) {
  const Info& layout = info(format);
  TexelBits words{};
  std::memcpy(words.data(), texel, layout.bytes);
  Word4 rgba = {0, 0, 0, holds_integers(layout) ? 1 : std::bit_cast<uint32_t>(1.0F)};
  for (size_t channel = 0; channel < 4; ++channel) {
    if (layout.bits[channel] != 0) rgba[channel] = unpack_channel(format, channel, words[layout.offset[channel] / 32]);
  }
  return rgba;
}

TexelBits pack_texel(Format format, const Word4& rgba) {
  if (format == Format::kRgb9E5) {
    const auto floats = std::bit_cast<Float4>(rgba);
    return {floats_to_rgb9e5({floats[0], floats[1], floats[2]})};
  }
  const Info& layout = info(format);
  TexelBits words{};
  for (size_t channel = 0; channel < 4; ++channel) {
    if (layout.bits[channel] == 0) continue;
    words[layout.offset[channel] / 32] |= pack_channel(format, channel, rgba[channel]) << (layout.offset[channel] % 32);
  }
  return words;
}

Float4 unpack_floats(Format format, const void* texel) { return std::bit_cast<Float4>(unpack_texel(format, texel)); }

TexelBits pack_floats(Format format, const Float4& rgba) { return pack_texel(format, std::bit_cast<Word4>(rgba)); }

void unpack_row(Format format, const void* texels, std::span<Word4> rgba) {
  const Info& words = words_info(format);
  Conversion(info(format), words, kNoSwizzle).run(texels, rgba.data(), rgba.size());
}

void unpack_row(Format format, const void* texels, std::span<Float4> rgba) {
  convert_row(format, texels, Format::kRgba32F, rgba.data(), rgba.size());
}

void pack_row(Format format, std::span<const Word4> rgba, void* texels) {
  Conversion(words_info(format), info(format), kNoSwizzle).run(rgba.data(), texels, rgba.size());
}

void pack_row(Format format, std::span<const Float4> rgba, void* texels) {
  convert_row(Format::kRgba32F, rgba.data(), format, texels, rgba.size());
}

void convert_row(Format from, const void* source, Format to, void* destination, size_t count, const Swizzle& swizzle) {
  Conversion(info(from), info(to), swizzle).run(source, destination, count);
}

}  // namespace penumbra::format
