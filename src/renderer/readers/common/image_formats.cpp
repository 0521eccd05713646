// libpng, libjpeg, libwebp and libtiff; stb_image for TGA, BMP and GIF. The first two report errors through a callback
// that must not return, so ours throw.
#include "readers/common/image_formats.hpp"

#include <png.h>
#include <stb_image.h>
#include <tiffio.h>
#include <webp/decode.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

// These need <cstdio>, and the second needs the first.
#include <jpeglib.h>

#include <jerror.h>

#include "scene/error.hpp"

namespace penumbra::scene {
namespace {

constexpr const char* kCutShort = "it is cut short";
constexpr const char* kDamaged = "it is damaged";

const uint8_t* unsigned_bytes(std::string_view bytes) { return reinterpret_cast<const uint8_t*>(bytes.data()); }

uint8_t* row_of(Image& image, size_t row) { return &image.rgba[row * image.width * 4]; }

class PngFile {
 public:
  explicit PngFile(std::string_view bytes) : rest_(bytes) {}
  PngFile(const PngFile&) = delete;
  ~PngFile() { png_destroy_read_struct(&png_, &info_, nullptr); }

  glm::i64vec2 open() {
    png_ = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, png_const_charp) { fail(kDamaged); },
        [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    if (!info_) throw std::bad_alloc();
    png_set_read_fn(png_, &rest_, [](png_structp png, png_bytep into, size_t size) {
      auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
      if (rest.copy(reinterpret_cast<char*>(into), size) < size) fail(kCutShort);
      rest.remove_prefix(size);
    });
    png_read_info(png_, info_);
    return {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
  }

  void decode(Image& image) {
    open();
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
    std::vector<png_bytep> rows(image.height);
    for (size_t i = 0; i < rows.size(); ++i) rows[i] = row_of(image, i);
    png_read_image(png_, rows.data());
  }

 private:
  std::string_view rest_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

class JpegFile {
 public:
  explicit JpegFile(std::string_view bytes) : bytes_(bytes) {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr jpeg) {
      if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
      fail(jpeg->err->msg_code == JERR_BAD_PRECISION ? "it is a JPEG of more than 8 bits, which is not read"
                                                     : kDamaged);
    };
    errors_.emit_message = refuse_made_up_pixels;
    jpeg_create_decompress(&jpeg_);
  }
  JpegFile(const JpegFile&) = delete;
  ~JpegFile() { jpeg_destroy_decompress(&jpeg_); }

  glm::i64vec2 open() {
    jpeg_mem_src(&jpeg_, unsigned_bytes(bytes_), bytes_.size());
    jpeg_read_header(&jpeg_, TRUE);
    return {jpeg_.image_width, jpeg_.image_height};
  }

  void decode(Image& image) {
    open();
    const bool inks = jpeg_.num_components == 4;
    jpeg_.out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      JSAMPROW row = row_of(image, jpeg_.output_scanline);
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    const int inverse = jpeg_.saw_Adobe_marker ? 0 : 255;  // Adobe stores the light that an ink leaves.
    for (size_t i = 0; inks && i < image.rgba.size(); i += 4) {
      const int light = std::exchange(image.rgba[i + 3], 255) ^ inverse;
      for (size_t channel = i; channel < i + 3; ++channel)
        image.rgba[channel] = ((image.rgba[channel] ^ inverse) * light + 127) / 255;
    }
  }

 private:
  // libjpeg only warns when it fills in for data that is lost. A file of one scan may lack its last marker alone.
  static void refuse_made_up_pixels(j_common_ptr jpeg, int level) {
    const int code = level < 0 ? jpeg->err->msg_code : 0;
    if (code == JWRN_JPEG_EOF && reinterpret_cast<j_decompress_ptr>(jpeg)->progressive_mode) fail(kCutShort);
    if (code == JWRN_HIT_MARKER) fail(kCutShort);
    if (code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) fail(kDamaged);
  }

  std::string_view bytes_;
  jpeg_error_mgr errors_{};
  jpeg_decompress_struct jpeg_{};
};

class WebpFile {
 public:
  explicit WebpFile(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] glm::i64vec2 open() const {
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(unsigned_bytes(bytes_), bytes_.size(), &features) != VP8_STATUS_OK) fail(kDamaged);
    if (features.has_animation) fail("it is an animated WebP, which is not read");
    return {features.width, features.height};
  }

  void decode(Image& image) const {
    if (!WebPDecodeRGBAInto(unsigned_bytes(bytes_), bytes_.size(), image.rgba.data(), image.rgba.size(),
                            4 * image.width))
      fail(kDamaged);
  }

 private:
  std::string_view bytes_;
};

class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes) : bytes_(bytes) {}
  TiffFile(const TiffFile&) = delete;

  glm::i64vec2 open() {
    [[maybe_unused]] static const bool silenced = (TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr), true);
    tiff_.reset(TIFFClientOpen(
        "", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek, [](thandle_t) { return 0; },
        [](thandle_t file) -> toff_t { return static_cast<TiffFile*>(file)->bytes_.size(); }, nullptr, nullptr));
    if (!tiff_) fail(kDamaged);
    uint32_t width = 0;
    uint32_t height = 0;
    TIFFGetField(tiff_.get(), TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff_.get(), TIFFTAG_IMAGELENGTH, &height);
    return {width, height};
  }

  void decode(Image& image) {
    open();
    // libtiff multiplies colours by alpha unless it takes that to have been done, and textures need them as they are.
    uint16_t extras = 0;
    const uint16_t* kinds = nullptr;
    TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    const bool premultiplied = extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    if (extras > 0 && kinds[0] == EXTRASAMPLE_UNASSALPHA) {
      const std::vector<uint16_t> associated(extras, EXTRASAMPLE_ASSOCALPHA);
      TIFFSetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, extras, associated.data());
    }
    std::array<char, 1024> reason{};
    if (!TIFFRGBAImageOK(tiff_.get(), reason.data()))
      fail("it is a kind of TIFF that is not read, such as one of floats");
    auto* pixels = reinterpret_cast<uint32_t*>(image.rgba.data());
    if (!TIFFReadRGBAImageOriented(tiff_.get(), image.width, image.height, pixels, ORIENTATION_TOPLEFT, 1))
      fail(kDamaged);
    if (premultiplied) divide_by_alpha(image.rgba);
  }

 private:
  static tmsize_t read(thandle_t handle, void* into, tmsize_t size) {
    auto& file = *static_cast<TiffFile*>(handle);
    const size_t count = file.at_ > file.bytes_.size() ? 0 : file.bytes_.copy(static_cast<char*>(into), size, file.at_);
    file.at_ += count;
    return static_cast<tmsize_t>(count);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    auto& file = *static_cast<TiffFile*>(handle);
    return file.at_ = offset + (whence == SEEK_CUR ? file.at_ : whence == SEEK_END ? file.bytes_.size() : 0);
  }

  std::string_view bytes_;
  size_t at_ = 0;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

class StbFile {
 public:
  explicit StbFile(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] glm::i64vec2 open() const {
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(unsigned_bytes(rest_), static_cast<int>(rest_.size()), &width, &height, nullptr)) {
      fail("it is not a PNG, JPEG, WebP, TIFF, TGA, BMP or GIF image");
    }
    return {width, std::abs(int64_t{height})};  // A BMP's is negative if its rows run from the top.
  }

  // stb makes up the rest of some files that end early. Fed through callbacks, it shows when it asks for more.
  void decode(Image& image) {
    static constexpr stbi_io_callbacks kCallbacks{
        .read = [](void* file, char* into, int wanted) { return static_cast<StbFile*>(file)->read(into, wanted); },
        .skip =
            [](void* file, int count) {
              std::string_view& rest = static_cast<StbFile*>(file)->rest_;
              rest.remove_prefix(std::min<size_t>(count, rest.size()));
            },
        .eof = [](void* file) { return static_cast<StbFile*>(file)->rest_.empty() ? 1 : 0; },
    };
    int width = 0;
    int height = 0;
    errno = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&kCallbacks, this, &width, &height, nullptr, STBI_rgb_alpha), stbi_image_free);
    if (!pixels && errno == ENOMEM) throw std::bad_alloc();
    if (ran_out_) fail(kCutShort);
    if (!pixels || width != image.width || height != image.height) fail(kDamaged);
    std::memcpy(image.rgba.data(), pixels.get(), image.rgba.size());
  }

 private:
  int read(char* into, int wanted) {
    if (!look_ahead_) look_ahead_ = into;
    const auto taken = static_cast<int>(rest_.copy(into, wanted));
    rest_.remove_prefix(taken);
    ran_out_ |= taken < (into == look_ahead_ ? 1 : wanted);
    return taken;
  }

  std::string_view rest_;
  const char* look_ahead_ = nullptr;  // stb's own buffer, which it fills first, and then with more than it needs.
  bool ran_out_ = false;
};

template <class File>
constexpr ImageFormat decoded_by(std::string_view signature) {
  return {signature, [](std::string_view bytes) { return File(bytes).open(); },
          [](std::string_view bytes, Image& image) { File(bytes).decode(image); }};
}

// TGA has no signature, so the last row takes whatever is left.
constexpr std::array kImageFormats{
    decoded_by<PngFile>("\x89PNG"), decoded_by<JpegFile>("\xFF\xD8"), decoded_by<WebpFile>("RIFF"),
    decoded_by<TiffFile>("II"),     decoded_by<TiffFile>("MM"),       decoded_by<StbFile>(""),
};

}  // namespace

const ImageFormat& image_format_of(std::string_view bytes) {
  return *std::ranges::find_if(kImageFormats,
                               [&](const ImageFormat& format) { return bytes.starts_with(format.signature); });
}

}  // namespace penumbra::scene
