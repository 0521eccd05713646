// Describes client pixels as texels, so that one converter serves both; depth and stencil take their own ways.
#include "format/pixel_layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "format/channel.hpp"
#include "format/conversion.hpp"

namespace penumbra::format {
namespace {

struct ComponentOrder {
  int count;
  std::array<uint8_t, 4> channels;
};

constexpr std::array<ComponentOrder, 15> kComponentOrders = {{
    {1, {0}},           // kRed
    {1, {1}},           // kGreen
    {1, {2}},           // kBlue
    {1, {3}},           // kAlpha
    {2, {0, 1}},        // kRg
    {3, {0, 1, 2}},     // kRgb
    {3, {2, 1, 0}},     // kBgr
    {4, {0, 1, 2, 3}},  // kRgba
    {4, {2, 1, 0, 3}},  // kBgra
    {4, {3, 2, 1, 0}},  // kAbgr
    {1, {0}},           // kLuminance
    {2, {0, 3}},        // kLuminanceAlpha
    {1, {0}},           // kDepth
    {1, {0}},           // kStencil
    {2, {0, 1}},        // kDepthStencil
}};

struct TypeFields {
  uint8_t bytes;
  Kind kind;                      // When normalised.
  std::array<uint8_t, 4> bits{};  // Of a packed type, by component.
  bool from_lowest = false;
};

constexpr std::array<TypeFields, 24> kTypeFields = {{
    {1, Kind::kUnorm},                         // kUint8
    {1, Kind::kSnorm},                         // kInt8
    {2, Kind::kUnorm},                         // kUint16
    {2, Kind::kSnorm},                         // kInt16
    {4, Kind::kUnorm},                         // kUint32
    {4, Kind::kSnorm},                         // kInt32
    {2, Kind::kFloat},                         // kHalf
    {4, Kind::kFloat},                         // kFloat
    {1, Kind::kUnorm, {3, 3, 2}},              // k332
    {1, Kind::kUnorm, {3, 3, 2}, true},        // k233Rev
    {2, Kind::kUnorm, {5, 6, 5}},              // k565
    {2, Kind::kUnorm, {5, 6, 5}, true},        // k565Rev
    {2, Kind::kUnorm, {4, 4, 4, 4}},           // k4444
    {2, Kind::kUnorm, {4, 4, 4, 4}, true},     // k4444Rev
    {2, Kind::kUnorm, {5, 5, 5, 1}},           // k5551
    {2, Kind::kUnorm, {5, 5, 5, 1}, true},     // k1555Rev
    {4, Kind::kUnorm, {8, 8, 8, 8}},           // k8888
    {4, Kind::kUnorm, {8, 8, 8, 8}, true},     // k8888Rev
    {4, Kind::kUnorm, {10, 10, 10, 2}},        // k1010102
    {4, Kind::kUnorm, {10, 10, 10, 2}, true},  // k2101010Rev
    {4, Kind::kFloat, {11, 11, 10}, true},     // k10F11F11FRev
    {4, Kind::kFloat, {9, 9, 9}, true},        // k5999Rev
    {4, Kind::kUnorm, {24, 8}},                // kDepth24Stencil8
    {8, Kind::kFloat, {32, 8}, true},          // kDepth32FStencil8
}};

// Rows that need a step in between go through a buffer of this many pixels.
constexpr size_t kChunkPixels = 256;

const TypeFields& fields_of(PixelType type) { return kTypeFields[static_cast<size_t>(type)]; }

Info describe_pixels(const PixelLayout& layout) {
  const TypeFields& type = fields_of(layout.type);
  const ComponentOrder& order = kComponentOrders[static_cast<size_t>(layout.components)];
  Info pixels{static_cast<uint8_t>(pixel_bytes(layout)), type.kind};
  if (layout.integer) pixels.kind = is_signed(layout.type) ? Kind::kSint : Kind::kUint;
  const bool packed = is_packed(layout.type);
  int used = 0;
  for (int i = 0; i < order.count; ++i) {
    const int bits = packed ? type.bits[i] : 8 * type.bytes;
    pixels.bits[order.channels[i]] = static_cast<uint8_t>(bits);
    pixels.offset[order.channels[i]] =
        static_cast<uint8_t>(!packed || type.from_lowest ? used : 8 * type.bytes - used - bits);
    used += bits;
  }
  return pixels;
}

bool needs_swap(const PixelLayout& layout) { return layout.swap_bytes && element_bytes(layout.type) > 1; }

void swap_elements(const PixelLayout& layout, uint8_t* pixels, size_t count) {
  const size_t size = std::min<size_t>(element_bytes(layout.type), 4);
  const uint8_t* end = pixels + count * pixel_bytes(layout);
  for (uint8_t* element = pixels; element != end; element += size) std::reverse(element, element + size);
}

// Calls read(pixels, first, count) on the parts of a row, in the machine's byte order.
template <class Read>
void read_unswapped(const PixelLayout& layout, const void* pixels, size_t count, Read read) {
  const auto* bytes = static_cast<const uint8_t*>(pixels);
  if (!needs_swap(layout)) return read(bytes, 0, count);
  const size_t size = pixel_bytes(layout);
  std::array<uint8_t, 16 * kChunkPixels> buffer;
  for (size_t first = 0; first < count; first += kChunkPixels) {
    const size_t part = std::min(kChunkPixels, count - first);
    std::memcpy(buffer.data(), bytes + first * size, part * size);
    swap_elements(layout, buffer.data(), part);
    read(buffer.data(), first, part);
  }
}

// Calls write() with the row in the machine's byte order, as half of a depth-stencil pixel must survive.
template <class Write>
void write_unswapped(const PixelLayout& layout, void* pixels, size_t count, Write write) {
  auto* bytes = static_cast<uint8_t*>(pixels);
  if (needs_swap(layout) && layout.components == Components::kDepthStencil) swap_elements(layout, bytes, count);
  write(bytes);
  if (needs_swap(layout)) swap_elements(layout, bytes, count);
}

template <class T>
T load_element(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void store_element(uint8_t* bytes, T value) {
  std::memcpy(bytes, &value, sizeof value);
}

bool has_stencil(const PixelLayout& layout) {
  return layout.components == Components::kStencil || layout.components == Components::kDepthStencil;
}

uint32_t read_stencil(PixelType type, const uint8_t* pixel) {
  const auto whole_part = [](float value) {
    return value > -0x1p31F && value < 0x1p31F ? static_cast<int32_t>(value) : 0;
  };
  if (type == PixelType::kDepth24Stencil8) return pixel[0];
  if (type == PixelType::kDepth32FStencil8) return pixel[4];
  if (type == PixelType::kFloat) return whole_part(load_element<float>(pixel));
  if (type == PixelType::kHalf) return whole_part(half_to_float(load_element<uint16_t>(pixel)));
  uint32_t index = 0;
  std::memcpy(&index, pixel, element_bytes(type));
  return is_signed(type) ? sign_extend(index, 8 * fields_of(type).bytes) : index;
}

// GL 3.3 core, table 4.6: an index is masked to the type's positive range.
void write_stencil(PixelType type, uint32_t index, uint8_t* pixel) {
  if (type == PixelType::kDepth24Stencil8) return store_element(pixel, static_cast<uint8_t>(index));
  if (type == PixelType::kDepth32FStencil8) return store_element(pixel + 4, index & 0xFF);
  if (type == PixelType::kFloat) return store_element(pixel, static_cast<float>(index));
  if (type == PixelType::kHalf) return store_element(pixel, float_to_half(static_cast<float>(index)));
  const uint32_t masked = index & max_of_bits(8 * fields_of(type).bytes - (is_signed(type) ? 1 : 0));
  std::memcpy(pixel, &masked, element_bytes(type));
}

// The depth format whose keys these pixels hold, if floats would lose bits or a stencil index lies between them.
Format key_format_of(const PixelLayout& layout) {
  if (layout.components != Components::kDepth && layout.components != Components::kDepthStencil) return Format::kNone;
  if (layout.type == PixelType::kUint32) return Format::kZ32;
  if (layout.type == PixelType::kDepth24Stencil8) return Format::kZ24;
  return layout.type == PixelType::kDepth32FStencil8 ? Format::kZ32F : Format::kNone;
}

uint32_t read_key(Format keys, const uint8_t* pixel) {
  return load_element<uint32_t>(pixel) >> (keys == Format::kZ24 ? 8 : 0);
}

void write_key(Format keys, uint32_t key, uint8_t* pixel) {
  store_element(pixel, keys == Format::kZ24 ? (key << 8) | pixel[0] : key);
}

// Calls use(convert) with convert_key() for those formats; for the usual pairs, as code that needs no call or division.
template <class Use>
void with_key_conversion(Format from, Format to, Use use) {
  if (from == to) return use([](uint32_t key) { return key; });
  if (from == Format::kZ24 && to == Format::kZ32) return use([](uint32_t key) { return rescale_unorm(key, 24, 32); });
  if (from == Format::kZ32 && to == Format::kZ24) return use([](uint32_t key) { return rescale_unorm(key, 32, 24); });
  use([=](uint32_t key) { return convert_key(from, key, to); });
}

Conversion conversion_from(const PixelLayout& layout, const Info& to, Swizzle swizzle) {
  if (layout.components == Components::kLuminance || layout.components == Components::kLuminanceAlpha) {
    for (uint8_t& source : swizzle) source = source < 3 ? 0 : source;
  }
  return {describe_pixels(layout), to, swizzle};
}

void read_with(const Conversion& conversion, const PixelLayout& layout, const void* pixels, void* texels,
               size_t texel_bytes, size_t count) {
  read_unswapped(layout, pixels, count, [&](const uint8_t* part, size_t first, size_t part_count) {
    conversion.run(part, static_cast<uint8_t*>(texels) + first * texel_bytes, part_count);
  });
}

// Calls visit(pixel, index) for each pixel of a row.
template <class Visit>
void read_each(const PixelLayout& layout, const void* pixels, size_t count, Visit visit) {
  const size_t size = pixel_bytes(layout);
  read_unswapped(layout, pixels, count, [&](const uint8_t* part, size_t first, size_t part_count) {
    for (size_t i = 0; i < part_count; ++i) visit(part + i * size, first + i);
  });
}

template <class Visit>
void write_each(const PixelLayout& layout, void* pixels, size_t count, Visit visit) {
  const size_t size = pixel_bytes(layout);
  write_unswapped(layout, pixels, count, [&](uint8_t* row) {
    for (size_t i = 0; i < count; ++i) visit(row + i * size, i);
  });
}

}  // namespace

int component_count(Components components) { return kComponentOrders[static_cast<size_t>(components)].count; }

bool is_packed(PixelType type) { return fields_of(type).bits[0] != 0; }

bool is_signed(PixelType type) { return !is_packed(type) && fields_of(type).kind != Kind::kUnorm; }

size_t element_bytes(PixelType type) { return fields_of(type).bytes; }

size_t pixel_bytes(const PixelLayout& layout) {
  return element_bytes(layout.type) * (is_packed(layout.type) ? 1 : component_count(layout.components));
}

void read_pixels(const PixelLayout& layout, const void* pixels, std::span<Float4> rgba) {
  if (const Format keys = key_format_of(layout); keys != Format::kNone) {
    return read_each(layout, pixels, rgba.size(), [&](const uint8_t* pixel, size_t i) {
      rgba[i] = {key_to_depth(keys, read_key(keys, pixel)), 0.0F, 0.0F, 1.0F};
    });
  }
  const Conversion conversion = conversion_from(layout, info(Format::kRgba32F), kNoSwizzle);
  read_with(conversion, layout, pixels, rgba.data(), sizeof(Float4), rgba.size());
}

void read_pixels(const PixelLayout& layout, const void* pixels, std::span<Word4> rgba) {
  if (has_stencil(layout)) {
    return read_each(layout, pixels, rgba.size(),
                     [&](const uint8_t* pixel, size_t i) { rgba[i] = {read_stencil(layout.type, pixel), 0, 0, 1}; });
  }
  const Info& words = info(is_signed(layout.type) ? Format::kRgba32I : Format::kRgba32UI);
  read_with(conversion_from(layout, words, kNoSwizzle), layout, pixels, rgba.data(), sizeof(Word4), rgba.size());
}

void write_pixels(const PixelLayout& layout, std::span<const Float4> rgba, void* pixels) {
  if (const Format keys = key_format_of(layout); keys != Format::kNone) {
    return write_each(layout, pixels, rgba.size(),
                      [&](uint8_t* pixel, size_t i) { write_key(keys, depth_to_key(keys, rgba[i][0]), pixel); });
  }
  texels_to_pixels(Format::kRgba32F, {rgba.data()}, layout, {pixels}, rgba.size(), 1);
}

void write_pixels(const PixelLayout& layout, std::span<const Word4> rgba, bool rgba_is_signed, void* pixels) {
  if (has_stencil(layout)) {
    return write_each(layout, pixels, rgba.size(),
                      [&](uint8_t* pixel, size_t i) { write_stencil(layout.type, rgba[i][0], pixel); });
  }
  const Format words = rgba_is_signed ? Format::kRgba32I : Format::kRgba32UI;
  texels_to_pixels(words, {rgba.data()}, layout, {pixels}, rgba.size(), 1);
}

void pixels_to_texels(const PixelLayout& layout, SourceRows pixels, Format format, DestinationRows texels, size_t width,
                      size_t height, const Swizzle& swizzle) {
  const Info& storage = info(without_srgb(format));
  const Format keys = storage.kind == Kind::kDepth ? key_format_of(layout) : Format::kNone;
  const Conversion conversion = conversion_from(layout, storage, swizzle);
  for (ptrdiff_t y = 0; y < static_cast<ptrdiff_t>(height); ++y) {
    const auto* from = static_cast<const uint8_t*>(pixels.data) + y * pixels.stride;
    auto* to = static_cast<uint8_t*>(texels.data) + y * texels.stride;
    if (format == Format::kS8) {
      read_each(layout, from, width, [&](const uint8_t* pixel, size_t i) {
        to[i] = static_cast<uint8_t>(read_stencil(layout.type, pixel));
      });
    } else if (keys == Format::kZ32F) {
      read_each(layout, from, width, [&](const uint8_t* pixel, size_t i) {
        store_element(to + 4 * i, depth_to_key(format, load_element<float>(pixel)));
      });
    } else if (keys != Format::kNone) {
      with_key_conversion(keys, format, [&](auto convert) {
        read_each(layout, from, width,
                  [=](const uint8_t* pixel, size_t i) { store_element(to + 4 * i, convert(read_key(keys, pixel))); });
      });
    } else {
      read_with(conversion, layout, from, to, storage.bytes, width);
    }
  }
}

void texels_to_pixels(Format format, SourceRows texels, const PixelLayout& layout, DestinationRows pixels, size_t width,
                      size_t height, const Swizzle& swizzle) {
  const Info& storage = info(without_srgb(format));
  const Format keys = storage.kind == Kind::kDepth ? key_format_of(layout) : Format::kNone;
  const Conversion conversion(storage, describe_pixels(layout), swizzle);
  for (ptrdiff_t y = 0; y < static_cast<ptrdiff_t>(height); ++y) {
    const auto* from = static_cast<const uint8_t*>(texels.data) + y * texels.stride;
    auto* to = static_cast<uint8_t*>(pixels.data) + y * pixels.stride;
    // A tile's rows are too short and too far apart for the CPU to foresee.
    constexpr ptrdiff_t kRowsAhead = 4;
    if (y + kRowsAhead < static_cast<ptrdiff_t>(height))
      for (size_t byte = 0; byte <= std::min<size_t>(width * storage.bytes, 256); byte += 64)
        __builtin_prefetch(to + kRowsAhead * pixels.stride + byte);
    if (format == Format::kS8) {
      write_each(layout, to, width, [&](uint8_t* pixel, size_t i) { write_stencil(layout.type, from[i], pixel); });
    } else if (keys != Format::kNone) {
      with_key_conversion(format, keys, [&](auto convert) {
        write_each(layout, to, width, [=](uint8_t* pixel, size_t i) {
          write_key(keys, convert(load_element<uint32_t>(from + 4 * i)), pixel);
        });
      });
    } else {
      write_unswapped(layout, to, width, [&](uint8_t* row) { conversion.run(from, row, width); });
    }
  }
}

}  // namespace penumbra::format
