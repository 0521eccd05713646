// JPEG through stb, and EXR through TinyEXR. A PNG is libdeflate's stream in a few chunks, which takes half of
// libpng's time. NumPy, PFM and flow files are a short header and the values.
#include "output/codecs.hpp"

#include <fmt/core.h>
#include <libdeflate.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tinyexr.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "output/files.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"

namespace penumbra::output {
namespace {

constexpr size_t kNpyHeaderBytes = 128;  // The format asks for a multiple of 64.

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string big_endian(uint32_t number) {
  number = __builtin_bswap32(number);
  return std::string(bytes_of<uint32_t>({&number, 1}));
}

void append_png_chunk(std::string& file, std::string_view type, std::string_view data) {
  file.append(big_endian(data.size())).append(type).append(data);
  file += big_endian(libdeflate_crc32(0, &file[file.size() - data.size() - type.size()], type.size() + data.size()));
}

// Rows are not filtered, which is quickest.
std::string write_png(render::Resolution size, int channels, int bits, std::string_view values) {
  constexpr std::array<char, 4> kColorTypes{0, 4, 2, 6};
  const int level = channels == 1 && bits == 8 ? 2 : 1;  // The quickest for masks, and for the rest.
  const size_t row_bytes = values.size() / size.height;
  std::string rows;
  rows.reserve(values.size() + size.height);
  for (size_t first = 0; first < values.size(); first += row_bytes)
    rows.append(1, '\0').append(values.substr(first, row_bytes));
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const size_t bound = libdeflate_zlib_compress_bound(compressor.get(), rows.size());
  const auto packed = std::make_unique_for_overwrite<char[]>(bound);
  const size_t length = libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), packed.get(), bound);

  std::string file = "\x89PNG\r\n\x1A\n";
  append_png_chunk(file, "IHDR",
                   big_endian(size.width) + big_endian(size.height) +
                       std::string{static_cast<char>(bits), kColorTypes.at(channels - 1), 0, 0, 0});
  if (channels >= 3) append_png_chunk(file, "sRGB", {"\0", 1});
  append_png_chunk(file, "IDAT", {packed.get(), length});
  append_png_chunk(file, "IEND", {});
  return file;
}

template <class T>
std::string write_npy(Pixels<T> pixels, std::string_view type) {
  std::string file("\x93NUMPY\x01\x00\x76\x00", 10);
  file += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", type, pixels.size.height,
                      pixels.size.width, pixels.channels() == 1 ? "" : fmt::format(", {}", pixels.channels()));
  file.resize(kNpyHeaderBytes - 1, ' ');
  file += '\n';
  file += bytes_of(pixels.values);
  return file;
}

}  // namespace

std::string encode_png(Pixels<uint8_t> pixels) {
  return write_png(pixels.size, pixels.channels(), 8, bytes_of(pixels.values));
}

std::string encode_png(Pixels<uint16_t> pixels) {
  std::vector<uint16_t> swapped(pixels.values.size());
  std::ranges::transform(pixels.values, swapped.begin(), [](uint16_t value) { return __builtin_bswap16(value); });
  return write_png(pixels.size, 1, 16, bytes_of<uint16_t>(swapped));
}

std::string encode_jpeg(Pixels<uint8_t> pixels) {
  constexpr int kQuality = 92;
  std::string file;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
  };
  if (!stbi_write_jpg_to_func(append, &file, pixels.size.width, pixels.size.height, pixels.channels(),
                              pixels.values.data(), kQuality)) {
    scene::fail("cannot make a JPEG file");
  }
  return file;
}

std::string encode_exr(Pixels<float> pixels) {
  // The format wants its channels in alphabetical order, each in a plane of its own.
  const int count = pixels.channels();
  const std::string_view names = count == 1 ? "Y" : std::string_view("ABGR").substr(4 - count);
  std::vector<float> planar(pixels.values.size());
  std::vector<unsigned char*> planes;
  std::vector<EXRChannelInfo> channels(count);
  std::vector<int> types(count, TINYEXR_PIXELTYPE_FLOAT);
  for (int channel = 0; channel < count; ++channel) {
    float* plane = &planar[channel * pixels.size.pixels()];
    for (size_t i = 0; i < pixels.size.pixels(); ++i) plane[i] = pixels.values[i * count + count - 1 - channel];
    planes.push_back(reinterpret_cast<unsigned char*>(plane));
    channels[channel].name[0] = names[channel];
  }

  EXRImage image;
  InitEXRImage(&image);
  image.images = planes.data();
  image.width = pixels.size.width;
  image.height = pixels.size.height;
  EXRHeader header;
  InitEXRHeader(&header);
  header.num_channels = image.num_channels = count;
  header.channels = channels.data();
  header.pixel_types = header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;

  unsigned char* memory = nullptr;
  const size_t length = SaveEXRImageToMemory(&image, &header, &memory, nullptr);
  const std::unique_ptr<void, void (*)(void*)> owner(memory, std::free);
  if (length == 0) scene::fail("cannot make an EXR file");
  return {reinterpret_cast<const char*>(memory), length};
}

// The format has the bottom row first, and a negative scale means little-endian.
std::string encode_pfm(Pixels<float> pixels) {
  std::string file =
      fmt::format("P{}\n{} {}\n-1.0\n", pixels.channels() == 1 ? 'f' : 'F', pixels.size.width, pixels.size.height);
  const size_t row_length = pixels.values.size() / pixels.size.height;
  for (size_t row = pixels.size.height; row-- > 0;)
    file += bytes_of(pixels.values.subspan(row * row_length, row_length));
  return file;
}

// The format marks unknown flow by a value above 1e9.
std::string encode_flo(Pixels<float> pixels) {
  std::vector<float> values(pixels.values.begin(), pixels.values.end());
  std::ranges::replace_if(values, [](float value) { return std::isnan(value); }, 1e10F);
  return scene::text("PIEH", bytes_of<int>(std::array{pixels.size.width, pixels.size.height}), bytes_of<float>(values));
}

std::string encode_scaled_png(Pixels<float> distances, double scale) {
  std::vector<uint16_t> values(distances.values.size());
  std::ranges::transform(distances.values, values.begin(), [scale](float distance) {
    const double steps = std::nearbyint(distance * scale);
    if (distance != 0 && !(steps >= 1 && steps <= UINT16_MAX)) {
      scene::fail("a depth of ", distance, " does not fit a 16-bit PNG, which holds ", 1 / scale, " to ",
                  UINT16_MAX / scale, "; use another --depth-scale, or .npy, .exr or .pfm");
    }
    return static_cast<uint16_t>(steps);
  });
  return encode_png(Pixels<uint16_t>{distances.size, values});
}

std::string encode_npy(Pixels<float> pixels) { return write_npy(pixels, "<f4"); }
std::vector<float> decode_npy(std::string_view bytes, render::Resolution size) {
  std::vector<float> values(size.pixels());
  if (bytes.size() != kNpyHeaderBytes + std::span(values).size_bytes())
    scene::fail("it is not the NumPy file that was written");
  bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size(), kNpyHeaderBytes);
  return values;
}

std::string encode_npy(Pixels<uint32_t> pixels) { return write_npy(pixels, "<u4"); }

std::optional<render::Resolution> picture_size(std::string_view bytes) {
  render::Resolution size;
  const int length = static_cast<int>(std::min<size_t>(bytes.size(), INT32_MAX));
  if (!stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), length, &size.width, &size.height,
                             nullptr))
    return std::nullopt;
  return size;
}

std::vector<uint8_t> decode_picture(const std::string& bytes, render::Resolution& size) {
  errno = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgba(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()), &size.width,
                            &size.height, nullptr, STBI_rgb_alpha),
      stbi_image_free);
  if (!rgba && errno == ENOMEM) throw std::bad_alloc();
  if (!rgba) scene::fail("a picture is damaged");
  return {rgba.get(), rgba.get() + 4 * size.pixels()};
}

std::shared_ptr<const scene::Image> read_picture(const std::string& path) {
  const std::string bytes = read_file(path);
  try {
    render::Resolution size = picture_size(bytes).value_or(render::Resolution{0, 0});
    if (size.pixels() == 0) scene::fail("it is no PNG or JPEG picture");
    if (std::max(size.width, size.height) > scene::kMaxImageSide)
      scene::fail("a side is longer than the limit of ", scene::kMaxImageSide);
    std::vector<uint8_t> rgba = decode_picture(bytes, size);
    return std::make_shared<const scene::Image>(scene::Image{size.width, size.height, std::move(rgba)});
  } catch (const scene::Error& error) {
    scene::fail(scene::one_line(path), ": ", error.what());
  }
}

}  // namespace penumbra::output
