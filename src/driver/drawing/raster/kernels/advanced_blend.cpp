// Both sides of each select are computed, so a quotient may be infinite or NaN only where it is not chosen.
#include "raster/kernels/advanced_blend.hpp"

#include "ir/math.hpp"

namespace penumbra::raster {
namespace {

using Rgb = std::array<Float, 3>;

Rgb without_alpha(const Words& color) {
  const Float alpha(color[3]);
  Rgb rgb;
  for (size_t channel = 0; channel < 3; ++channel)
    rgb[channel] = select(alpha == 0.0F, Float(0.0F), Float(color[channel]) / alpha);
  return rgb;
}

Float hard_light(Float top, Float bottom) {
  return select(top <= 0.5F, 2.0F * top * bottom, 1.0F - 2.0F * (1.0F - top) * (1.0F - bottom));
}

Float soft_light(Float source, Float stored) {
  const Float lighter =
      select(stored <= 0.25F, stored * ((16.0F * stored - 12.0F) * stored + 3.0F), sqrt(stored) - stored);
  return stored + (2.0F * source - 1.0F) * select(source <= 0.5F, stored * (1.0F - stored), lighter);
}

Float mix_separately(pipeline::BlendOp op, Float source, Float stored) {
  using enum pipeline::BlendOp;
  switch (op) {
    case kMultiply:
      return source * stored;
    case kScreen:
      return source + stored - source * stored;
    case kOverlay:
      return hard_light(stored, source);
    case kDarken:
      return min(source, stored);
    case kLighten:
      return max(source, stored);
    case kColorDodge:
      return select(stored <= 0.0F, Float(0.0F),
                    select(source < 1.0F, min(stored / (1.0F - source), 1.0F), Float(1.0F)));
    case kColorBurn:
      return select(stored >= 1.0F, Float(1.0F),
                    select(source > 0.0F, 1.0F - min((1.0F - stored) / source, 1.0F), Float(0.0F)));
    case kHardLight:
      return hard_light(source, stored);
    case kSoftLight:
      return soft_light(source, stored);
    case kDifference:
      return abs(stored - source);
    default:
      return source + stored - 2.0F * source * stored;
  }
}

Float lowest_of(const Rgb& color) { return min(color[0], min(color[1], color[2])); }
Float highest_of(const Rgb& color) { return max(color[0], max(color[1], color[2])); }
Float luminosity(const Rgb& color) { return 0.30F * color[0] + 0.59F * color[1] + 0.11F * color[2]; }

// Then drawn towards grey until it fits in [0, 1].
Rgb with_luminosity(Rgb color, const Rgb& model) {
  const Float grey = luminosity(model), shift = grey - luminosity(color);
  for (Float& channel : color) channel = channel + shift;
  const Float lowest = lowest_of(color), highest = highest_of(color);
  for (Float& channel : color) {
    channel = select((lowest < 0.0F) & (grey > lowest), grey + (channel - grey) * grey / (grey - lowest), channel);
    channel = select((highest > 1.0F) & (highest > grey), grey + (channel - grey) * (1.0F - grey) / (highest - grey),
                     channel);
  }
  return color;
}

Rgb with_saturation(Rgb color, const Rgb& model) {
  const Float lowest = lowest_of(color), spread = highest_of(color) - lowest;
  const Float wanted = highest_of(model) - lowest_of(model);
  for (Float& channel : color) channel = select(spread > 0.0F, (channel - lowest) * wanted / spread, Float(0.0F));
  return color;
}

Rgb mix_colors(pipeline::BlendOp op, const Rgb& source, const Rgb& stored) {
  using enum pipeline::BlendOp;
  if (op == kHslHue) return with_luminosity(with_saturation(source, stored), stored);
  if (op == kHslSaturation) return with_luminosity(with_saturation(stored, source), stored);
  if (op == kHslColor) return with_luminosity(source, stored);
  if (op == kHslLuminosity) return with_luminosity(stored, source);
  return {mix_separately(op, source[0], stored[0]), mix_separately(op, source[1], stored[1]),
          mix_separately(op, source[2], stored[2])};
}

}  // namespace

Words blend_advanced(pipeline::BlendOp op, const Words& source, const Words& stored) {
  const Rgb top = without_alpha(source), bottom = without_alpha(stored), mixed = mix_colors(op, top, bottom);
  // The shares of the pixel that both cover, and that each covers alone.
  const Float both = Float(source[3]) * Float(stored[3]), only_top = Float(source[3]) - both,
              only_bottom = Float(stored[3]) - both;
  Words result;
  for (size_t channel = 0; channel < 3; ++channel)
    result[channel] = mixed[channel] * both + top[channel] * only_top + bottom[channel] * only_bottom;
  result[3] = both + only_top + only_bottom;
  return result;
}

}  // namespace penumbra::raster
