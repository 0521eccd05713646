// The table of storage formats.
#include "format/format.hpp"

namespace penumbra::format {
namespace {

enum class Shape : uint8_t { kR, kRg, kRgbx, kRgba, kA };

// Channels of equal size, one after the other.
constexpr Info plain(Kind kind, uint8_t bits, Shape shape) {
  const auto size = static_cast<uint8_t>(bits / 8);
  const auto twice = [](uint8_t value) { return static_cast<uint8_t>(2 * value); };
  const auto alpha_offset = static_cast<uint8_t>(3 * bits);
  switch (shape) {
    case Shape::kR:
      return {size, kind, {bits, 0, 0, 0}};
    case Shape::kRg:
      return {twice(size), kind, {bits, bits, 0, 0}, {0, bits, 0, 0}};
    case Shape::kRgbx:
      return {twice(twice(size)), kind, {bits, bits, bits, 0}, {0, bits, twice(bits), 0}};
    case Shape::kRgba:
      return {twice(twice(size)), kind, {bits, bits, bits, bits}, {0, bits, twice(bits), alpha_offset}};
    case Shape::kA:
      break;
  }
  return {size, kind, {0, 0, 0, bits}};
}

constexpr Info srgb(Info linear) {
  linear.srgb = true;
  return linear;
}

constexpr std::array<Info, kFormatCount> make_format_table() {
  struct Entry {
    Format format;
    Info info;
  };
  const std::array<Entry, kFormatCount - 1> entries = {{
      {Format::kR8, plain(Kind::kUnorm, 8, Shape::kR)},
      {Format::kRg8, plain(Kind::kUnorm, 8, Shape::kRg)},
      {Format::kRgbx8, plain(Kind::kUnorm, 8, Shape::kRgbx)},
      {Format::kRgba8, plain(Kind::kUnorm, 8, Shape::kRgba)},
      {Format::kA8, plain(Kind::kUnorm, 8, Shape::kA)},
      {Format::kR16, plain(Kind::kUnorm, 16, Shape::kR)},
      {Format::kRg16, plain(Kind::kUnorm, 16, Shape::kRg)},
      {Format::kRgbx16, plain(Kind::kUnorm, 16, Shape::kRgbx)},
      {Format::kRgba16, plain(Kind::kUnorm, 16, Shape::kRgba)},
      {Format::kA16, plain(Kind::kUnorm, 16, Shape::kA)},
      {Format::kR8Snorm, plain(Kind::kSnorm, 8, Shape::kR)},
      {Format::kRg8Snorm, plain(Kind::kSnorm, 8, Shape::kRg)},
      {Format::kRgbx8Snorm, plain(Kind::kSnorm, 8, Shape::kRgbx)},
      {Format::kRgba8Snorm, plain(Kind::kSnorm, 8, Shape::kRgba)},
      {Format::kA8Snorm, plain(Kind::kSnorm, 8, Shape::kA)},
      {Format::kR16Snorm, plain(Kind::kSnorm, 16, Shape::kR)},
      {Format::kRg16Snorm, plain(Kind::kSnorm, 16, Shape::kRg)},
      {Format::kRgbx16Snorm, plain(Kind::kSnorm, 16, Shape::kRgbx)},
      {Format::kRgba16Snorm, plain(Kind::kSnorm, 16, Shape::kRgba)},
      {Format::kA16Snorm, plain(Kind::kSnorm, 16, Shape::kA)},
      {Format::kR16F, plain(Kind::kFloat, 16, Shape::kR)},
      {Format::kRg16F, plain(Kind::kFloat, 16, Shape::kRg)},
      {Format::kRgbx16F, plain(Kind::kFloat, 16, Shape::kRgbx)},
      {Format::kRgba16F, plain(Kind::kFloat, 16, Shape::kRgba)},
      {Format::kA16F, plain(Kind::kFloat, 16, Shape::kA)},
      {Format::kR32F, plain(Kind::kFloat, 32, Shape::kR)},
      {Format::kRg32F, plain(Kind::kFloat, 32, Shape::kRg)},
      {Format::kRgbx32F, plain(Kind::kFloat, 32, Shape::kRgbx)},
      {Format::kRgba32F, plain(Kind::kFloat, 32, Shape::kRgba)},
      {Format::kA32F, plain(Kind::kFloat, 32, Shape::kA)},
      {Format::kR8UI, plain(Kind::kUint, 8, Shape::kR)},
      {Format::kRg8UI, plain(Kind::kUint, 8, Shape::kRg)},
      {Format::kRgbx8UI, plain(Kind::kUint, 8, Shape::kRgbx)},
      {Format::kRgba8UI, plain(Kind::kUint, 8, Shape::kRgba)},
      {Format::kA8UI, plain(Kind::kUint, 8, Shape::kA)},
      {Format::kR8I, plain(Kind::kSint, 8, Shape::kR)},
      {Format::kRg8I, plain(Kind::kSint, 8, Shape::kRg)},
      {Format::kRgbx8I, plain(Kind::kSint, 8, Shape::kRgbx)},
      {Format::kRgba8I, plain(Kind::kSint, 8, Shape::kRgba)},
      {Format::kA8I, plain(Kind::kSint, 8, Shape::kA)},
      {Format::kR16UI, plain(Kind::kUint, 16, Shape::kR)},
      {Format::kRg16UI, plain(Kind::kUint, 16, Shape::kRg)},
      {Format::kRgbx16UI, plain(Kind::kUint, 16, Shape::kRgbx)},
      {Format::kRgba16UI, plain(Kind::kUint, 16, Shape::kRgba)},
      {Format::kA16UI, plain(Kind::kUint, 16, Shape::kA)},
      {Format::kR16I, plain(Kind::kSint, 16, Shape::kR)},
      {Format::kRg16I, plain(Kind::kSint, 16, Shape::kRg)},
      {Format::kRgbx16I, plain(Kind::kSint, 16, Shape::kRgbx)},
      {Format::kRgba16I, plain(Kind::kSint, 16, Shape::kRgba)},
      {Format::kA16I, plain(Kind::kSint, 16, Shape::kA)},
      {Format::kR32UI, plain(Kind::kUint, 32, Shape::kR)},
      {Format::kRg32UI, plain(Kind::kUint, 32, Shape::kRg)},
      {Format::kRgbx32UI, plain(Kind::kUint, 32, Shape::kRgbx)},
      {Format::kRgba32UI, plain(Kind::kUint, 32, Shape::kRgba)},
      {Format::kA32UI, plain(Kind::kUint, 32, Shape::kA)},
      {Format::kR32I, plain(Kind::kSint, 32, Shape::kR)},
      {Format::kRg32I, plain(Kind::kSint, 32, Shape::kRg)},
      {Format::kRgbx32I, plain(Kind::kSint, 32, Shape::kRgbx)},
      {Format::kRgba32I, plain(Kind::kSint, 32, Shape::kRgba)},
      {Format::kA32I, plain(Kind::kSint, 32, Shape::kA)},
      {Format::kSr8, srgb(plain(Kind::kUnorm, 8, Shape::kR))},
      {Format::kSr8A8, srgb({2, Kind::kUnorm, {8, 0, 0, 8}, {0, 0, 0, 8}})},
      {Format::kSrgbx8, srgb(plain(Kind::kUnorm, 8, Shape::kRgbx))},
      {Format::kSrgba8, srgb(plain(Kind::kUnorm, 8, Shape::kRgba))},
      {Format::kR8A8, {2, Kind::kUnorm, {8, 0, 0, 8}, {0, 0, 0, 8}}},
      {Format::kBgrx8, {4, Kind::kUnorm, {8, 8, 8, 0}, {16, 8, 0, 0}}},
      {Format::kBgra8, {4, Kind::kUnorm, {8, 8, 8, 8}, {16, 8, 0, 24}}},
      {Format::kRgb565, {2, Kind::kUnorm, {5, 6, 5, 0}, {11, 5, 0, 0}}},
      {Format::kRgba4, {2, Kind::kUnorm, {4, 4, 4, 4}, {12, 8, 4, 0}}},
      {Format::kRgb5A1, {2, Kind::kUnorm, {5, 5, 5, 1}, {11, 6, 1, 0}}},
      {Format::kRgb10X2, {4, Kind::kUnorm, {10, 10, 10, 0}, {0, 10, 20, 0}}},
      {Format::kRgb10A2, {4, Kind::kUnorm, {10, 10, 10, 2}, {0, 10, 20, 30}}},
      {Format::kRgb10A2UI, {4, Kind::kUint, {10, 10, 10, 2}, {0, 10, 20, 30}}},
      {Format::kR11G11B10F, {4, Kind::kFloat, {11, 11, 10, 0}, {0, 11, 22, 0}}},
      {Format::kRgb9E5, {4, Kind::kFloat, {9, 9, 9, 0}, {0, 9, 18, 0}}},
      {Format::kZ16, {4, Kind::kDepth, {16, 0, 0, 0}}},
      {Format::kZ24, {4, Kind::kDepth, {24, 0, 0, 0}}},
      {Format::kZ32, {4, Kind::kDepth, {32, 0, 0, 0}}},
      {Format::kZ32F, {4, Kind::kDepth, {32, 0, 0, 0}, {}, false, true}},
      {Format::kS8, {1, Kind::kStencil, {8, 0, 0, 0}}},
  }};
  std::array<Info, kFormatCount> table{};
  for (const Entry& entry : entries) table[static_cast<size_t>(entry.format)] = entry.info;
  return table;
}

}  // namespace

constinit const std::array<Info, kFormatCount> kFormatTable = make_format_table();

}  // namespace penumbra::format
