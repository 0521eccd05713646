#include "raster/blend.hpp"

#include "raster/byte_blender.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

bool reads_second_color(const pipeline::ColorState& color) {
  const auto is_second = [](BlendFactor factor) {
    return factor >= BlendFactor::kSrc1Color && factor <= BlendFactor::kOneMinusSrc1Alpha;
  };
  return is_second(color.rgb.source) || is_second(color.rgb.destination) || is_second(color.alpha.source) ||
         is_second(color.alpha.destination);
}

VFloat clamp_to_format(const format::Info& info, VFloat value) {
  if (info.kind == format::Kind::kFloat) return value;
  return simd::clamp(value, VFloat(info.kind == format::Kind::kSnorm ? -1.0F : 0.0F), VFloat(1.0F));
}

class FloatBlender {
 public:
  FloatBlender(const pipeline::ColorState& state, const format::Info& info, const SourceColor& source,
               const VFloat* stored)
      : state_(state), info_(info), source_(source), stored_(stored) {}

  [[nodiscard]] PENUMBRA_INLINE VFloat blend(int channel) const {
    const BlendEquation& equation = channel == 3 ? state_.alpha : state_.rgb;
    if (equation.op == BlendOp::kMin) return simd::min(source_.rgba[channel], stored_[channel]);
    if (equation.op == BlendOp::kMax) return simd::max(source_.rgba[channel], stored_[channel]);
    const VFloat incoming = scaled(source_.rgba[channel], equation.source, channel);
    const VFloat kept = scaled(stored_[channel], equation.destination, channel);
    if (equation.op == BlendOp::kAdd) return incoming + kept;
    return equation.op == BlendOp::kSubtract ? incoming - kept : kept - incoming;
  }

 private:
  [[nodiscard]] PENUMBRA_INLINE VFloat plain_factor(BlendFactor factor, int channel) const {
    switch (factor) {
      case BlendFactor::kSrcColor:
        return source_.rgba[channel];
      case BlendFactor::kSrcAlpha:
        return source_.rgba[3];
      case BlendFactor::kDstColor:
        return stored_[channel];
      case BlendFactor::kDstAlpha:
        return stored_[3];
      case BlendFactor::kConstantColor:
        return clamp_to_format(info_, state_.constant[channel]);
      case BlendFactor::kConstantAlpha:
        return clamp_to_format(info_, state_.constant[3]);
      case BlendFactor::kSrc1Color:
        return source_.second_rgba[channel];
      case BlendFactor::kSrc1Alpha:
        return source_.second_rgba[3];
      default:
        return channel == 3 ? VFloat(1.0F) : simd::min(source_.rgba[3], 1.0F - stored_[3]);
    }
  }

  [[nodiscard]] PENUMBRA_INLINE VFloat scaled(VFloat color, BlendFactor factor, int channel) const {
    if (factor == BlendFactor::kZero) return 0.0F;
    if (factor == BlendFactor::kOne) return color;
    const VFloat weight = plain_factor(without_complement(factor), channel);
    return color * (is_complement(factor) ? 1.0F - weight : weight);
  }

  const pipeline::ColorState& state_;
  const format::Info& info_;
  const SourceColor& source_;
  const VFloat* stored_;
};

VUint apply_logic(uint32_t table, VUint source, VUint stored) {
  const auto row = [&](int bit) { return table >> bit & 1 ? ~0U : 0U; };
  return (source & stored & row(0)) | (source & ~stored & row(1)) | (~source & stored & row(2)) |
         (~source & ~stored & row(3));
}

bool is_four_halves(const format::Info& info) {
  return info.kind == format::Kind::kFloat && info.bits[3] == 16 && info.bytes == 8;
}

void blend_floats(const Setup& setup, const format::Info& info, const SourceColor& source, const VUint* texels,
                  VUint* result) {
  VFloat stored[4], blended[4];
  if (is_four_halves(info)) {
#pragma unroll
    for (int channel = 0; channel < 4; ++channel)
      stored[channel] = format::half_to_float(texels[channel / 2] >> channel % 2 * 16);
  } else {
    format::decode_texels(info, texels, stored);
  }
  const FloatBlender blender(setup.state->color, info, source, stored);
#pragma unroll
  for (int channel = 0; channel < 4; ++channel) blended[channel] = blender.blend(channel);
  if (!is_four_halves(info)) return format::encode_texels(info, blended, result);
  result[0] = format::float_to_half(blended[0]) | format::float_to_half(blended[1]) << 16;
  result[1] = format::float_to_half(blended[2]) | format::float_to_half(blended[3]) << 16;
}

}  // namespace

void prepare_source(const Setup& setup, const ColorOutput& output, const Row* outputs, SourceColor& source) {
  const format::Info& info = *output.info;
  read_color(outputs, output.rows, info.is_integer() ? simd::bit_cast<VFloat>(VInt(1)) : VFloat(1.0F), source.rgba);
  if (setup.alpha_to_one && !info.is_integer()) source.rgba[3] = 1.0F;
  const bool has_second = output.merge >= Merge::kBlendBytes && reads_second_color(setup.state->color);
  if (has_second) {
    read_color(outputs, setup.program->second_color, 1.0F, source.second_rgba);
    if (setup.alpha_to_one) source.second_rgba[3] = 1.0F;
    for (VFloat& channel : source.second_rgba) channel = clamp_to_format(info, channel);
  }
  if (output.is_four_bytes) {
    source.words[0] = encode_four_bytes(info, source.rgba);
    source.words[1] = has_second ? encode_four_bytes(info, source.second_rgba) : 0U;
  } else if (output.merge == Merge::kBlendFloats) {
    for (VFloat& channel : source.rgba) channel = clamp_to_format(info, channel);
  } else {
    format::encode_texels(info, source.rgba, source.words);
  }
}

void merge_texels(const Setup& setup, const ColorOutput& output, const SourceColor& source, VUint* texels) {
  const pipeline::ColorState& state = setup.state->color;
  const auto write = [&](int word, VUint result) {
    texels[word] ^= (texels[word] ^ result) & output.written_bits[word];
  };
  if (output.merge == Merge::kBlendBytes) {
    const ByteBlender blender(source.words[0], source.words[1], texels[0] | (output.info->bits[3] ? 0 : 0xFF000000),
                              output.constant_bytes[0]);
    const VUint rgb = blender.blend(state.rgb);
    return write(0, state.alpha == state.rgb ? rgb : (rgb & 0x00FFFFFF) | (blender.blend(state.alpha) & 0xFF000000));
  }
  VUint blended[4];
  if (output.merge == Merge::kBlendFloats) blend_floats(setup, *output.info, source, texels, blended);
  for (int word = 0; word < output.info->words(); ++word) {
    if (output.merge == Merge::kLogic)
      write(word, apply_logic(state.logic_op, source.words[word], texels[word]));
    else
      write(word, output.merge == Merge::kReplace ? source.words[word] : blended[word]);
  }
}

}  // namespace penumbra::raster::PENUMBRA_ISA
