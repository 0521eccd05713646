// What glPixelStore, glPixelTransfer and glPixelMap set. Plain data that may be copied.
#pragma once

#include <array>
#include <vector>

#include "state/gl.hpp"
#include "state/limits.hpp"

namespace penumbra::state {

inline constexpr int kPixelMapCount = 10;

struct PixelAddressing {
  bool swap_bytes = false;
  bool lsb_first = false;
  GLint row_length = 0;
  GLint image_height = 0;
  GLint skip_pixels = 0;
  GLint skip_rows = 0;
  GLint skip_images = 0;
  GLint alignment = 4;
  // The modes above apply to compressed data only where these are not 0.
  GLint block_width = 0;
  GLint block_height = 0;
  GLint block_depth = 0;
  GLint block_bytes = 0;
};

// GL_PIXEL_MODE_BIT's share of this state.
struct PixelTransfer {
  bool map_color = false;
  bool map_stencil = false;
  GLint index_shift = 0;
  GLint index_offset = 0;
  std::array<float, 4> scale{1, 1, 1, 1};
  std::array<float, 4> bias{};
  float depth_scale = 1;
  float depth_bias = 0;

  [[nodiscard]] bool changes_color() const {
    return map_color || scale != std::array<float, 4>{1, 1, 1, 1} || bias != std::array<float, 4>{};
  }
  [[nodiscard]] bool changes_depth() const { return depth_scale != 1 || depth_bias != 0; }
  [[nodiscard]] bool changes_stencil() const { return map_stencil || index_shift != 0 || index_offset != 0; }
};

struct PixelMap {
  std::vector<float> values{0.0F};  // Never empty.
};

struct PixelStore {
  PixelAddressing pack;
  PixelAddressing unpack;
  PixelTransfer transfer;
  std::array<PixelMap, kPixelMapCount> maps;  // From GL_PIXEL_MAP_I_TO_I on, in the order of their enumerants.

  [[nodiscard]] const std::vector<float>& map(GLenum name) const { return maps[name - GL_PIXEL_MAP_I_TO_I].values; }
};

}  // namespace penumbra::state
