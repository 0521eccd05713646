// All that decides the code of a texture's look-ups. Sizes, addresses and other numbers are read at run time, from its
// Descriptor, so that many textures share one kernel.
#pragma once

#include <array>
#include <type_traits>

#include "format/format.hpp"
#include "pipeline/texture.hpp"

namespace penumbra::sample {

// What can't matter is left at its default, so that equal code has equal keys.
struct TextureKey {
  pipeline::TextureShape shape = pipeline::TextureShape::k2D;
  format::Format format = format::Format::kNone;
  pipeline::Swizzle swizzle = pipeline::kNoSwizzle;
  std::array<pipeline::Wrap, 3> wrap{};
  pipeline::MipFilter mip_filter = pipeline::MipFilter::kNone;
  pipeline::Compare comparison = pipeline::Compare::kNever;
  bool is_complete = false;  // If not, it has no size and reads as (0, 0, 0, 1).
  bool min_linear = false, mag_linear = false;
  bool is_anisotropic = false;
  bool compares = false;
  bool is_seamless = false;
  bool is_huge = false;  // An index of 31 bits reaches only within one plane.
  bool omits_padding = false;
  bool by_blocks = false;  // Its memory is up to date only where resource::DepthBlocks has stored it.

  [[nodiscard]] const format::Info& info() const { return format::info(format); }
  [[nodiscard]] bool is_cube() const {
    return shape == pipeline::TextureShape::kCube || shape == pipeline::TextureShape::kCubeArray;
  }
  [[nodiscard]] bool is_rectangle() const { return shape == pipeline::TextureShape::kRectangle; }
  [[nodiscard]] bool is_multisampled() const {
    return shape == pipeline::TextureShape::k2DMultisample || shape == pipeline::TextureShape::k2DMultisampleArray;
  }
  [[nodiscard]] bool is_array() const {
    using enum pipeline::TextureShape;
    return shape == k1DArray || shape == k2DArray || shape == k2DMultisampleArray || shape == kCubeArray;
  }
  [[nodiscard]] bool has_levels() const {
    return !is_rectangle() && !is_multisampled() && shape != pipeline::TextureShape::kBuffer;
  }
  // That are filtered. A cube's face has 2.
  [[nodiscard]] int dimensions() const {
    using enum pipeline::TextureShape;
    return shape == k1D || shape == k1DArray || shape == kBuffer ? 1 : shape == k3D ? 3 : 2;
  }
  // Whether the level of detail can change a result. If not, lanes need not form quads.
  [[nodiscard]] bool uses_lod() const { return mip_filter != pipeline::MipFilter::kNone || min_linear != mag_linear; }
  [[nodiscard]] bool has_border(int axis) const {
    return axis < dimensions() &&
           (wrap[axis] == pipeline::Wrap::kClampToBorder || wrap[axis] == pipeline::Wrap::kClamp);
  }
  // Whether the images' margins must be filled: see resource::Image.
  [[nodiscard]] bool reads_margins() const {
    return (min_linear || mag_linear) && (wrap[0] == pipeline::Wrap::kRepeat || wrap[1] == pipeline::Wrap::kRepeat);
  }

  bool operator==(const TextureKey&) const = default;
};

static_assert(std::has_unique_object_representations_v<TextureKey>, "its bytes are hashed");

}  // namespace penumbra::sample
