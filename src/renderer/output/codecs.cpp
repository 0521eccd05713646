// PNG through libpng, JPEG through stb, EXR through TinyEXR. NumPy and PFM files are a line of text and the values.
#include "output/codecs.hpp"

#include <fmt/core.h>
#include <png.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tinyexr.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <memory>

#include "scene/error.hpp"

namespace penumbra::output {
namespace {

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string write_png(render::Resolution size, png_uint_32 format, const void* values) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(size.width),
                  .height = static_cast<png_uint_32>(size.height),
                  .format = format,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
  const auto room = std::make_unique_for_overwrite<char[]>(length);
  if (!png_image_write_to_memory(&image, room.get(), &length, 0, values, 0, nullptr)) {
    scene::fail("cannot make a PNG file: ", image.message);
  }
  return {room.get(), length};
}

template <class T>
std::string write_npy(Pixels<T> pixels, std::string_view type) {
  constexpr size_t kHeaderBytes = 128;  // The format asks for a multiple of 64.
  std::string file("\x93NUMPY\x01\x00\x76\x00", 10);
  file += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", type, pixels.size.height,
                      pixels.size.width, pixels.channels() == 1 ? "" : fmt::format(", {}", pixels.channels()));
  file.resize(kHeaderBytes - 1, ' ');
  file += '\n';
  file += bytes_of(pixels.values);
  return file;
}

}  // namespace

std::string encode_png(Pixels<uint8_t> pixels) {
  constexpr std::array<png_uint_32, 4> kFormats{PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
  return write_png(pixels.size, kFormats.at(pixels.channels() - 1), pixels.values.data());
}

std::string encode_png(Pixels<uint16_t> pixels) {
  return write_png(pixels.size, PNG_FORMAT_LINEAR_Y, pixels.values.data());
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

std::string encode_npy(Pixels<float> pixels) { return write_npy(pixels, "<f4"); }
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

}  // namespace penumbra::output
