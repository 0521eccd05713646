// giflib compresses. Each frame's palette comes from splitting the box of colours with the greatest squared error,
// again and again. There is no dither, which would flicker.
#include "output/gif.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "scene/error.hpp"

namespace penumbra::output {
namespace {

constexpr int kTransparentIndex = 255;

struct Shade {
  uint32_t key;
  glm::dvec3 color;
  double pixels;
};

struct ShadeBox {
  explicit ShadeBox(std::span<Shade> held) : shades(held) {
    double pixels = 0;
    for (const Shade& shade : shades) {
      mean += shade.color * shade.pixels;
      pixels += shade.pixels;
    }
    mean /= pixels;
    glm::dvec3 errors(0);
    for (const Shade& shade : shades) errors += (shade.color - mean) * (shade.color - mean) * shade.pixels;
    error = shades.size() > 1 ? std::max({errors.r, errors.g, errors.b}) : 0;
    axis = error == errors.r ? 0 : error == errors.g ? 1 : 2;
  }

  std::span<Shade> shades;
  glm::dvec3 mean{0};
  double error = 0;
  int axis = 0;
};

struct Paletted {
  std::array<GifColorType, 256> palette{};
  std::vector<uint8_t> indices;
};

Paletted with_palette(Pixels<uint8_t> rgba) {
  constexpr uint32_t kClear = UINT32_MAX;
  const auto key_at = [&](size_t i) {
    const uint8_t* pixel = &rgba.values[4 * i];
    return pixel[3] < 128 ? kClear : static_cast<uint32_t>(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
  };
  std::unordered_map<uint32_t, uint32_t> table;  // For each colour: its count, and later its index.
  for (size_t i = 0; i < rgba.size.pixels(); ++i) ++table[key_at(i)];
  std::vector<Shade> shades;
  for (const auto& [key, count] : table) {
    if (key != kClear)
      shades.push_back({key, glm::dvec3(key >> 16U, key >> 8U & 255U, key & 255U), static_cast<double>(count)});
  }
  std::ranges::sort(shades, {}, &Shade::key);

  std::vector<ShadeBox> boxes;
  if (!shades.empty()) boxes.emplace_back(shades);
  while (!boxes.empty() && boxes.size() < kTransparentIndex) {
    ShadeBox& worst = *std::ranges::max_element(boxes, {}, &ShadeBox::error);
    if (worst.error == 0) break;
    const auto upper = std::ranges::partition(
        worst.shades, [&](const Shade& shade) { return shade.color[worst.axis] <= worst.mean[worst.axis]; });
    worst = ShadeBox({worst.shades.begin(), upper.begin()});
    boxes.emplace_back(std::span<Shade>(upper));
  }

  Paletted result{.indices = std::vector<uint8_t>(rgba.size.pixels())};
  table[kClear] = kTransparentIndex;
  for (uint32_t i = 0; i < boxes.size(); ++i) {
    const glm::vec<3, uint8_t> color = glm::round(boxes[i].mean);
    result.palette[i] = {color.r, color.g, color.b};
    for (const Shade& shade : boxes[i].shades) table[shade.key] = i;
  }
  for (size_t i = 0; i < result.indices.size(); ++i) {
    result.indices[i] =
        i > 0 && key_at(i) == key_at(i - 1) ? result.indices[i - 1] : static_cast<uint8_t>(table[key_at(i)]);
  }
  return result;
}

}  // namespace

GifEncoder::GifEncoder(render::Resolution size, double frames_per_second) : frames_per_second_(frames_per_second) {
  const auto append = [](GifFileType* file, const GifByteType* bytes, int count) {
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
  };
  int error = 0;
  file_ = EGifOpen(&bytes_, append, &error);
  if (!file_) throw std::bad_alloc();
  EGifSetGifVersion(file_, true);
  check(EGifPutScreenDesc(file_, size.width, size.height, 8, 0, nullptr));
  check(EGifPutExtensionLeader(file_, APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(file_, 11, "NETSCAPE2.0"));
  check(EGifPutExtensionBlock(file_, 3, "\1\0\0"));
  check(EGifPutExtensionTrailer(file_));
}

GifEncoder::~GifEncoder() {
  if (file_) EGifCloseFile(file_, nullptr);
}

void GifEncoder::check(int status) const {
  if (status != GIF_OK) scene::fail("cannot make a GIF file: ", GifErrorString(file_->Error));
}

void GifEncoder::add(Pixels<uint8_t> rgba) {
  Paletted picture = with_palette(rgba);
  // Delays are whole hundredths of a second, so each makes up for the rounding of those before it.
  const auto start_of = [this](int frame) { return static_cast<int>(std::lround(100 * frame / frames_per_second_)); };
  const GraphicsControlBlock control{DISPOSE_BACKGROUND, false, start_of(frames_ + 1) - start_of(frames_),
                                     kTransparentIndex};
  ++frames_;
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check(EGifPutExtension(file_, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  const ColorMapObject palette{256, 8, false, picture.palette.data()};
  check(EGifPutImageDesc(file_, 0, 0, rgba.size.width, rgba.size.height, false, &palette));
  check(EGifPutLine(file_, picture.indices.data(), static_cast<int>(picture.indices.size())));
}

std::string GifEncoder::finish() {
  EGifCloseFile(std::exchange(file_, nullptr), nullptr);
  return std::move(bytes_);
}

}  // namespace penumbra::output
