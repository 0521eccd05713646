// Scale and bias, shift and offset, and the pixel maps.
#include "state/pixel_transfer.hpp"

#include <cmath>
#include <vector>

#include "format/channel.hpp"

namespace penumbra::state {
namespace {

uint32_t shift_and_offset(const PixelTransfer& transfer, uint32_t index) {
  const int shift = transfer.index_shift;
  const uint32_t shifted = shift <= -32 || shift >= 32 ? 0 : shift < 0 ? index >> -shift : index << shift;
  return shifted + static_cast<uint32_t>(transfer.index_offset);
}

// The size of a map from indices is a power of two.
float look_up_index(const std::vector<float>& map, uint32_t index) { return map[index & (map.size() - 1)]; }

float look_up_component(const std::vector<float>& map, float value) {
  return map[std::lround(format::saturate(value) * static_cast<float>(map.size() - 1))];
}

}  // namespace

void transfer_colors(const PixelStore& store, std::span<format::Float4> colors) {
  const PixelTransfer& transfer = store.transfer;
  for (format::Float4& color : colors) {
    for (GLenum channel = 0; channel < 4; ++channel) {
      const float value = color[channel] * transfer.scale[channel] + transfer.bias[channel];
      color[channel] = transfer.map_color ? look_up_component(store.map(GL_PIXEL_MAP_R_TO_R + channel), value) : value;
    }
  }
}

void transfer_depths(const PixelStore& store, std::span<format::Float4> depths) {
  for (format::Float4& depth : depths) {
    depth[0] = format::saturate(depth[0] * store.transfer.depth_scale + store.transfer.depth_bias);
  }
}

void transfer_stencils(const PixelStore& store, std::span<format::Word4> stencils) {
  for (format::Word4& stencil : stencils) {
    stencil[0] = shift_and_offset(store.transfer, stencil[0]);
    if (store.transfer.map_stencil) {
      stencil[0] = static_cast<uint32_t>(std::llround(look_up_index(store.map(GL_PIXEL_MAP_S_TO_S), stencil[0])));
    }
  }
}

format::Float4 index_to_color(const PixelStore& store, uint32_t index) {
  const uint32_t moved = shift_and_offset(store.transfer, index);
  format::Float4 color;
  for (GLenum channel = 0; channel < 4; ++channel) {
    color[channel] = look_up_index(store.map(GL_PIXEL_MAP_I_TO_R + channel), moved);
  }
  return color;
}

}  // namespace penumbra::state
