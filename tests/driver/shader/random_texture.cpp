#include "shader/random_texture.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "format/texel.hpp"

namespace penumbra::shader_test {
namespace {

using format::Format;
using pipeline::TextureShape;

format::Word4 random_color(const format::Info& info, Dice& dice) {
  format::Word4 color{};
  for (uint32_t& channel : color)
    channel = info.is_integer() ? static_cast<uint32_t>(dice.below(100)) : std::bit_cast<uint32_t>(dice.between(0, 1));
  return color;
}

Format random_format(Dice& dice) {
  constexpr std::array kCommon{Format::kRgba8, Format::kRgba8, Format::kRgbx8, Format::kSrgba8, Format::kR8,
                               Format::kZ24,   Format::kZ32F,  Format::kR32F,  Format::kR16,    Format::kRgba32F};
  return dice.one_in(2) ? kCommon[dice.below(kCommon.size())]
                        : static_cast<Format>(1 + dice.below(static_cast<int>(Format::kZ32F)));
}

pipeline::Sampling random_sampling(const pipeline::Texture& texture, Dice& dice) {
  const format::Info& info = format::info(texture.format);
  const bool rectangle = texture.shape == TextureShape::kRectangle;
  const auto filter = [&] { return static_cast<pipeline::Filter>(!info.is_integer() && !dice.one_in(3)); };
  const auto wrap = [&] {
    return static_cast<pipeline::Wrap>(rectangle        ? 2 + dice.below(3)
                                       : dice.one_in(2) ? dice.below(6)
                                                        : 2 * dice.below(2));
  };
  pipeline::Sampling sampling{.min_filter = filter()};
  sampling.mag_filter = dice.one_in(4) ? filter() : sampling.min_filter;
  if (!rectangle) sampling.mip_filter = static_cast<pipeline::MipFilter>(dice.below(info.is_integer() ? 2 : 3));
  sampling.wrap.fill(wrap());
  if (dice.one_in(3)) sampling.wrap = {wrap(), wrap(), wrap()};
  if (dice.one_in(5)) sampling.lod_bias = dice.between(-2, 2);
  if (dice.one_in(8)) sampling.min_lod = dice.between(0.1F, 0.4F), sampling.max_lod = dice.between(1.6F, 2.4F);
  sampling.border = random_color(info, dice);
  sampling.compare = info.kind == format::Kind::kDepth && texture.shape != TextureShape::k3D && !dice.one_in(3);
  sampling.comparison = static_cast<pipeline::Compare>(dice.below(8));
  sampling.seamless_cube = dice.one_in(2);
  return sampling;
}

}  // namespace

void fill_levels(pipeline::Texture& texture, std::array<int, 3> size, bool mipmapped, Dice& dice) {
  const format::Info& info = format::info(texture.format);
  const int shrinking_axes = texture.shape == TextureShape::k3D ? 3 : 2;
  texture.levels.clear();
  for (bool more = true; more;) {
    const auto& image =
        texture.levels.emplace_back(std::make_shared<resource::Image>(texture.format, size[0], size[1], size[2]));
    for (int index = 0; index < size[0] * size[1] * size[2]; ++index)
      std::memcpy(image->texel(index % size[0], index / size[0] % size[1], index / size[0] / size[1]),
                  format::pack_texel(texture.format, random_color(info, dice)).data(), info.bytes);
    more = mipmapped && *std::max_element(size.begin(), size.begin() + shrinking_axes) > 1;
    for (int axis = 0; axis < shrinking_axes; ++axis) size[axis] = std::max(size[axis] / 2, 1);
  }
}

pipeline::Texture random_texture(Dice& dice) {
  pipeline::Texture texture{.shape = dice.one_in(2) ? TextureShape::k2D : static_cast<TextureShape>(dice.below(7)),
                            .format = random_format(dice)};
  texture.sampling = random_sampling(texture, dice);
  if (dice.one_in(4))
    for (pipeline::Channel& channel : texture.swizzle) channel = static_cast<pipeline::Channel>(dice.below(6));

  const auto side = [&] { return dice.one_in(2) ? 1 << dice.below(6) : 1 + dice.below(24); };
  std::array size{side(), side(), 1};
  if (texture.shape == TextureShape::k1D || texture.shape == TextureShape::k1DArray) size[1] = 1;
  if (texture.shape == TextureShape::kCube) size = {size[0], size[0], 6};
  if (texture.shape == TextureShape::k3D || texture.shape >= TextureShape::k1DArray) size[2] = 1 + dice.below(6);
  fill_levels(texture, size, texture.sampling.mip_filter != pipeline::MipFilter::kNone, dice);
  return texture;
}

}  // namespace penumbra::shader_test
