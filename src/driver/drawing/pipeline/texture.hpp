// A texture with its sampling state, as one draw sees it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "pipeline/state.hpp"
#include "resource/buffer.hpp"
#include "resource/image.hpp"

namespace penumbra::pipeline {

enum class TextureShape : uint8_t {
  k1D,
  k2D,
  k3D,
  kCube,
  kRectangle,
  k1DArray,
  k2DArray,
  kBuffer,
  k2DMultisample,
  k2DMultisampleArray,
  kCubeArray
};
enum class Filter : uint8_t { kNearest, kLinear };
enum class MipFilter : uint8_t { kNone, kNearest, kLinear };
enum class Wrap : uint8_t { kRepeat, kMirroredRepeat, kClampToEdge, kClampToBorder, kClamp, kMirrorClampToEdge };
enum class Channel : uint8_t { kRed, kGreen, kBlue, kAlpha, kZero, kOne };
using Swizzle = std::array<Channel, 4>;
inline constexpr Swizzle kNoSwizzle{Channel::kRed, Channel::kGreen, Channel::kBlue, Channel::kAlpha};

struct Sampling {
  Filter min_filter = Filter::kNearest, mag_filter = Filter::kNearest;
  MipFilter mip_filter = MipFilter::kNone;
  std::array<Wrap, 3> wrap{};
  float min_lod = -1000, max_lod = 1000, lod_bias = 0, max_anisotropy = 1;
  // Float or integer bits, by the stored channel, before the swizzle. Sampling clamps it to the format's range.
  std::array<uint32_t, 4> border{};
  bool compare = false;  // Set exactly when the shader's sampler is a shadow sampler and the format is depth.
  Compare comparison = Compare::kLessEqual;
  bool seamless_cube = false;

  bool operator==(const Sampling&) const = default;
};

struct Texture {
  TextureShape shape = TextureShape::k2D;  // The shader's, also when the texture is incomplete.
  // The levels that may be read, the base level first. None for a buffer, or an incomplete texture: (0, 0, 0, 1).
  std::vector<std::shared_ptr<resource::Image>> levels;
  int first_layer = 0;  // Not 0 only for a 2D texture that is one layer of a larger image, through an EGL image.
  // How to read the texels. For an incomplete texture, any format of the kind that the shader expects.
  format::Format format = format::Format::kRgba8;
  Swizzle swizzle = kNoSwizzle;  // Of the filtered texel, where depth or a comparison is (value, 0, 0, 1).
  Sampling sampling;

  std::shared_ptr<resource::Buffer> buffer;
  size_t buffer_offset = 0, buffer_limit = SIZE_MAX;  // The part of it that holds the texels, in bytes.
  bool omits_padding = false;                         // Its texels are three words long, where the format has four.
  // The buffer's bytes at the time of the draw. The queue fills these in its own copy.
  const std::byte* buffer_data = nullptr;
  size_t buffer_size = 0;

  bool operator==(const Texture&) const = default;
};

}  // namespace penumbra::pipeline
