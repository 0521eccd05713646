// The names of pixel storage and transfer modes (GL 3.3 compatibility, tables 3.1, 3.2 and 4.7).
#include "state/pixel_parameters.hpp"

#include <cstdint>

#include "state/pixel_store.hpp"

namespace penumbra::state {

void PixelParameter::set(double value) const {
  if (flag) *flag = value != 0;
  if (integer) *integer = round_to_int(value);
  if (real) *real = static_cast<float>(value);
}

PixelParameter find_store_parameter(Context& ctx, GLenum pname) {
  PixelAddressing& pack = ctx.pixel_store().pack;
  PixelAddressing& unpack = ctx.pixel_store().unpack;
  const auto on_desktop = [&](PixelParameter parameter) { return ctx.is_es() ? PixelParameter{} : parameter; };
  // clang-format off
  switch (pname) {
    case GL_UNPACK_ALIGNMENT: return {.integer = &unpack.alignment};
    case GL_UNPACK_ROW_LENGTH: return {.integer = &unpack.row_length};
    case GL_UNPACK_IMAGE_HEIGHT: return {.integer = &unpack.image_height};
    case GL_UNPACK_SKIP_PIXELS: return {.integer = &unpack.skip_pixels};
    case GL_UNPACK_SKIP_ROWS: return {.integer = &unpack.skip_rows};
    case GL_UNPACK_SKIP_IMAGES: return {.integer = &unpack.skip_images};
    case GL_UNPACK_SWAP_BYTES: return on_desktop({.flag = &unpack.swap_bytes});
    case GL_UNPACK_LSB_FIRST: return on_desktop({.flag = &unpack.lsb_first});
    case GL_UNPACK_COMPRESSED_BLOCK_WIDTH: return on_desktop({.integer = &unpack.block_width});
    case GL_UNPACK_COMPRESSED_BLOCK_HEIGHT: return on_desktop({.integer = &unpack.block_height});
    case GL_UNPACK_COMPRESSED_BLOCK_DEPTH: return on_desktop({.integer = &unpack.block_depth});
    case GL_UNPACK_COMPRESSED_BLOCK_SIZE: return on_desktop({.integer = &unpack.block_bytes});
    case GL_PACK_COMPRESSED_BLOCK_WIDTH: return on_desktop({.integer = &pack.block_width});
    case GL_PACK_COMPRESSED_BLOCK_HEIGHT: return on_desktop({.integer = &pack.block_height});
    case GL_PACK_COMPRESSED_BLOCK_DEPTH: return on_desktop({.integer = &pack.block_depth});
    case GL_PACK_COMPRESSED_BLOCK_SIZE: return on_desktop({.integer = &pack.block_bytes});
    case GL_PACK_ALIGNMENT: return {.integer = &pack.alignment};
    case GL_PACK_ROW_LENGTH: return {.integer = &pack.row_length};
    case GL_PACK_IMAGE_HEIGHT: return on_desktop({.integer = &pack.image_height});
    case GL_PACK_SKIP_PIXELS: return {.integer = &pack.skip_pixels};
    case GL_PACK_SKIP_ROWS: return {.integer = &pack.skip_rows};
    case GL_PACK_SKIP_IMAGES: return on_desktop({.integer = &pack.skip_images});
    case GL_PACK_SWAP_BYTES: return on_desktop({.flag = &pack.swap_bytes});
    case GL_PACK_LSB_FIRST: return on_desktop({.flag = &pack.lsb_first});
    default: return {};
  }
  // clang-format on
}

PixelParameter find_transfer_parameter(Context& ctx, GLenum pname) {
  PixelTransfer& transfer = ctx.pixel_store().transfer;
  // clang-format off
  switch (pname) {
    case GL_MAP_COLOR: return {.flag = &transfer.map_color};
    case GL_MAP_STENCIL: return {.flag = &transfer.map_stencil};
    case GL_INDEX_SHIFT: return {.integer = &transfer.index_shift};
    case GL_INDEX_OFFSET: return {.integer = &transfer.index_offset};
    case GL_RED_SCALE: return {.real = &transfer.scale[0]};
    case GL_GREEN_SCALE: return {.real = &transfer.scale[1]};
    case GL_BLUE_SCALE: return {.real = &transfer.scale[2]};
    case GL_ALPHA_SCALE: return {.real = &transfer.scale[3]};
    case GL_DEPTH_SCALE: return {.real = &transfer.depth_scale};
    case GL_RED_BIAS: return {.real = &transfer.bias[0]};
    case GL_GREEN_BIAS: return {.real = &transfer.bias[1]};
    case GL_BLUE_BIAS: return {.real = &transfer.bias[2]};
    case GL_ALPHA_BIAS: return {.real = &transfer.bias[3]};
    case GL_DEPTH_BIAS: return {.real = &transfer.depth_bias};
    default: return {};
  }
  // clang-format on
}

}  // namespace penumbra::state
