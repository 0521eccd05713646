// Drawing faces, and resampling them.
#include "render/lenses/lens_colors.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "render/labels/rows.hpp"
#include "render/lights.hpp"

namespace penumbra::render {
namespace {

// The pinhole that covers a face.
struct FacePicture {
  Resolution resolution;
  Intrinsics lens;
};

FacePicture picture_of(const LensFace& face, Resolution wanted) {
  constexpr double kTexelsInStep = 1.5;  // Filtering a picture of the same fineness would blur it.
  constexpr double kMostTexelsForPixel = 8;
  constexpr double kLongestSide = 16000;
  constexpr int kBorder = 2;
  const glm::dvec2 size = face.high - face.low;
  const double focal =
      std::min({kTexelsInStep / face.finest_step, kLongestSide / std::max(size.x, size.y),
                std::sqrt(kMostTexelsForPixel * static_cast<double>(wanted.pixels()) / (size.x * size.y))});
  const glm::ivec2 sides = glm::ivec2(glm::ceil(size * focal)) + 2 * kBorder;
  return {{sides.x, sides.y}, {focal, focal, kBorder - 0.5 - face.low.x * focal, kBorder - 0.5 + face.high.y * focal}};
}

class FaceResampler {
 public:
  FaceResampler(const LensRays& rays, uint8_t face, const FacePicture& picture)
      : rays_(rays), face_(face), picture_(picture) {}

  // Bytes are colours whose alpha is not multiplied in. Nothing happens if `drawn` is empty.
  template <glm::length_t kChannels, class T>
  void resample(const std::vector<T>& drawn, std::vector<T>& result) const {
    using Value = glm::vec<kChannels, float>;
    constexpr bool kBytes = std::is_integral_v<T>;
    if (drawn.empty()) return;
    const auto texel = [&](size_t index) {
      Value value;
      for (int i = 0; i < kChannels; ++i) value[i] = drawn[kChannels * index + i];
      if constexpr (kBytes) value *= Value(glm::vec3(value.a), 1);
      return value;
    };
    for_each_pixel(rays_.resolution, [&](int x, int y, size_t pixel) {
      if (rays_.face_of[pixel] != face_) return;
      Value mean = average<Value>(x, y, pixel, texel);
      if constexpr (kBytes) mean = Value(glm::vec3(mean) / std::max(mean.a, 1e-6F), mean.a) + 0.5F;
      for (int i = 0; i < kChannels; ++i) result[kChannels * pixel + i] = static_cast<T>(mean[i]);
    });
  }

 private:
  template <class Value>
  Value average(int x, int y, size_t pixel, const auto& texel) const {
    constexpr double kMostTaps = 6;
    const glm::dvec2 scale(picture_.lens.fx, -picture_.lens.fy);
    const glm::dvec2 centre =
        rays_.faces[face_].place_of(rays_.directions[pixel]) * scale + glm::dvec2(picture_.lens.cx, picture_.lens.cy);
    const glm::dmat2 footprint = rays_.footprint(x, y);
    const glm::dmat2 steps(footprint[0] * scale, footprint[1] * scale);
    // A bilinear look-up is itself a texel wide, so the taps keep that much inside the pixel.
    const glm::dvec2 lengths = glm::max(glm::dvec2(glm::length(steps[0]), glm::length(steps[1])), 1.0);
    const glm::ivec2 taps = glm::min(glm::ceil(lengths), kMostTaps);
    const glm::dvec2 pitch = (1.0 - 1.0 / lengths) / glm::dvec2(glm::max(taps - 1, 1));
    const size_t width = picture_.resolution.width;
    const glm::dvec2 last = glm::dvec2(width, picture_.resolution.height) - 1.001;
    Value sum(0);
    for (int j = 0; j < taps.y; ++j) {
      for (int i = 0; i < taps.x; ++i) {
        const glm::dvec2 place =
            glm::clamp(centre + steps * (pitch * (glm::dvec2(i, j) - glm::dvec2(taps - 1) / 2.0)), glm::dvec2(0), last);
        const glm::ivec2 corner = place;
        const glm::vec2 share = place - glm::dvec2(corner);
        const size_t first = corner.y * width + corner.x;
        const auto between = [](const Value& one, const Value& other, float part) {
          return one + (other - one) * part;
        };
        sum += between(between(texel(first), texel(first + 1), share.x),
                       between(texel(first + width), texel(first + width + 1), share.x), share.y);
      }
    }
    return sum / static_cast<float>(taps.x * taps.y);
  }

  const LensRays& rays_;
  uint8_t face_;
  FacePicture picture_;
};

}  // namespace

void draw_lens_colors(FrameResources& resources, const LensRays& rays, const Options& options, Frame& frame) {
  const Outputs& wanted = options.outputs;
  Options face_options = options;
  face_options.outputs = {.color = wanted.color,
                          .linear_color = wanted.linear_color,
                          .shadow_mask = wanted.shadow_mask,
                          .ambient_occlusion = wanted.ambient_occlusion};
  if (face_options.outputs == Outputs{.color = false}) return;

  // A pixel with no ray is black, as outside a fisheye's circle.
  const size_t pixels = rays.resolution.pixels();
  frame.color.resize(wanted.color ? 4 * pixels : 0);
  frame.linear_color.resize(wanted.linear_color ? 4 * pixels : 0);
  frame.shadow_mask.resize(wanted.shadow_mask ? pixels : 0, 1);
  frame.ambient_occlusion.resize(wanted.ambient_occlusion ? pixels : 0, 1);
  for (size_t i = 3; options.background && i < frame.color.size(); i += 4) frame.color[i] = 255;
  for (size_t i = 3; options.background && i < frame.linear_color.size(); i += 4) frame.linear_color[i] = 1;

  std::optional<Dome> dome;
  if (rays.faces.size() > 1) {
    // Such a lens sees near and far at once, so its maps are as fine as those of a picture twice as wide.
    dome = whole_dome(*frame.scene, 4 * pixels, world_to_room(frame.scene->up, options.hdri_rotation));
  }
  for (size_t index = 0; index < rays.faces.size(); ++index) {
    const LensFace& face = rays.faces[index];
    const FacePicture picture = picture_of(face, rays.resolution);
    face_options.resolution = picture.resolution;
    face_options.point_size = options.point_size * picture.lens.fx * face.finest_step;
    const Camera camera{.pose = frame.camera.pose * glm::dmat4(face.axes),
                        .intrinsics = picture.lens,
                        .near = frame.camera.near,
                        .far = frame.camera.far};
    const Frame drawn = draw_frame(resources, frame.scene, camera, face_options, dome);
    const FaceResampler resampler(rays, static_cast<uint8_t>(index), picture);
    resampler.resample<4>(drawn.color, frame.color);
    resampler.resample<4>(drawn.linear_color, frame.linear_color);
    resampler.resample<1>(drawn.shadow_mask, frame.shadow_mask);
    resampler.resample<1>(drawn.ambient_occlusion, frame.ambient_occlusion);
  }
}

}  // namespace penumbra::render
