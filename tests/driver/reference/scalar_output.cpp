// What happens to one sample: the tests, blending, and clears (GL 3.3, sections 4.1 and 4.2).
#include <algorithm>
#include <cmath>

#include "format/channel.hpp"
#include "reference/scalar.hpp"
#include "sample/texel_code.hpp"

namespace penumbra::reference {
namespace {

using format::Format;
using pipeline::BlendFactor;
using pipeline::BlendOp;
using pipeline::StencilOp;

bool passes(pipeline::Compare compare, uint32_t incoming, uint32_t stored) {
  return static_cast<int>(compare) >> (incoming < stored ? 0 : incoming == stored ? 1 : 2) & 1;
}

int after_stencil_op(StencilOp op, int stored, int reference) {
  const std::array<int, 8> results{stored,  0,          reference, std::min(stored + 1, 255), std::max(stored - 1, 0),
                                   ~stored, stored + 1, stored - 1};
  return results[static_cast<size_t>(op)];
}

// Channels are floats, or for 8-bit formats whole numbers up to 255, whose products are rounded.
struct Blender {
  Float4 source, stored, constant;
  bool in_bytes;

  [[nodiscard]] float one() const { return in_bytes ? 255 : 1; }

  [[nodiscard]] float scaled(float color, BlendFactor factor, int c) const {
    if (factor == BlendFactor::kZero || factor == BlendFactor::kOne) return factor == BlendFactor::kOne ? color : 0;
    const auto index = static_cast<size_t>(factor);
    const float saturated = c == 3 ? one() : source[3] < one() - stored[3] ? source[3] : one() - stored[3];
    const Float4& from = index < 6 ? source : index < 10 ? stored : constant;
    const float plain = factor == BlendFactor::kSrcAlphaSaturate ? saturated : from[index % 4 >= 2 ? c : 3];
    const float product = color * (index % 2 ? one() - plain : plain);
    return in_bytes ? std::round(product / 255) : product;
  }

  [[nodiscard]] float blend(const pipeline::BlendEquation& equation, int c) const {
    if (equation.op == BlendOp::kMin) return source[c] < stored[c] ? source[c] : stored[c];
    if (equation.op == BlendOp::kMax) return source[c] > stored[c] ? source[c] : stored[c];
    const float incoming = scaled(source[c], equation.source, c), kept = scaled(stored[c], equation.destination, c);
    if (equation.op == BlendOp::kAdd) return incoming + kept;
    return equation.op == BlendOp::kSubtract ? incoming - kept : kept - incoming;
  }
};

Float4 blend(Format format, const pipeline::ColorState& state, const Float4& source, const Sample& sample) {
  const format::Info& info = format::info(format);
  const bool in_bytes = info.bytes == 4 && info.bits[0] == 8 && !info.srgb;
  const auto prepare = [&](Float4 color) {
    for (float& channel : color) {
      if (info.kind == format::Kind::kUnorm) channel = format::saturate(channel);
      if (in_bytes) channel = std::nearbyint(channel * 255);
    }
    return color;
  };
  Float4 stored = format::unpack_floats(format, &sample.color);
  // The driver decodes sRGB by a polynomial, whose error the sampling tests bound.
  for (int c = 0; info.srgb && c < 3; ++c)
    stored[c] = std::bit_cast<float>(sample::decode_texel(info, {ir::Uint(sample.color[0])})[c].bits());
  const Blender blender{prepare(source), prepare(stored), prepare(state.constant), in_bytes};
  Float4 result;
  for (int c = 0; c < 4; ++c)
    result[c] = blender.blend(c == 3 ? state.blends[0].alpha : state.blends[0].rgb, c) / blender.one();
  return result;
}

void write_channels(Format format, uint8_t channels, const format::TexelBits& texel, Sample& sample) {
  const format::Info& info = format::info(format);
  for (int c = 0; c < 4; ++c) {
    if (!(channels >> c & 1)) continue;
    const int word = info.offset[c] / 32;
    const uint32_t bits = format::max_of_bits(info.bits[c]) << info.offset[c] % 32;
    sample.color[word] = (sample.color[word] & ~bits) | (texel[word] & bits);
  }
}

}  // namespace

bool test_sample(const Scene& scene, const pipeline::State& state, float depth, bool back_facing, Sample& sample) {
  const bool has_depth = scene.depth_format != Format::kNone;
  const auto key = [&](float value) { return format::depth_to_key(scene.depth_format, value); };
  if (has_depth && state.depth.bounds_test &&
      (sample.depth < key(state.depth.min_bound) || sample.depth > key(state.depth.max_bound)))
    return false;
  const bool tests_depth = has_depth && state.depth.test;
  const bool passes_depth = !tests_depth || passes(state.depth.compare, key(depth), sample.depth);
  if (scene.has_stencil && state.stencil.test) {
    const pipeline::StencilFace& face = back_facing ? state.stencil.back : state.stencil.front;
    const bool passed = passes(face.compare, face.reference & face.compare_mask, sample.stencil & face.compare_mask);
    const StencilOp op = !passed ? face.on_fail : passes_depth ? face.on_pass : face.on_depth_fail;
    const int updated = after_stencil_op(op, sample.stencil, face.reference);
    sample.stencil = (sample.stencil & ~face.write_mask) | (updated & face.write_mask);
    if (!passed) return false;
  }
  if (tests_depth && passes_depth && state.depth.write) sample.depth = key(depth);
  return passes_depth;
}

void write_color(const Scene& scene, const pipeline::ColorState& state, Float4 source, Sample& sample) {
  const Format format = state.encode_srgb ? scene.color_format : format::without_srgb(scene.color_format);
  if (!state.logic && (state.blended & 1)) source = blend(format, state, source, sample);
  format::TexelBits texel = format::pack_floats(format, source);
  if (state.logic && format::info(format).kind != format::Kind::kFloat && !format::info(format).srgb) {
    const uint32_t s = texel[0], d = sample.color[0];
    const std::array terms{s & d, s & ~d, ~s & d, ~s & ~d};
    texel[0] = 0;
    for (int row = 0; row < 4; ++row) texel[0] |= state.logic_op >> row & 1 ? terms[row] : 0;
  }
  write_channels(format, state.write_masks[0], texel, sample);
}

void clear(const Scene& scene, const exec::Clear& clear, Picture& picture) {
  const Rect rect = clear.scissor.intersection({0, 0, scene.width, scene.height});
  const Format format = format::without_srgb(scene.color_format);
  const format::TexelBits color =
      format == Format::kNone ? format::TexelBits{} : format::pack_texel(format, clear.colors[0].value);
  for (int y = rect.y0; y < rect.y1; ++y) {
    for (int i = rect.x0 * scene.samples; i < rect.x1 * scene.samples; ++i) {
      Sample& sample = picture.samples[y * scene.width * scene.samples + i];
      write_channels(format, clear.colors[0].write_mask, color, sample);
      if (clear.depth && scene.depth_format != Format::kNone)
        sample.depth = format::depth_to_key(scene.depth_format, *clear.depth);
      if (scene.has_stencil)
        sample.stencil = (sample.stencil & ~clear.stencil_write_mask) | (clear.stencil & clear.stencil_write_mask);
    }
  }
}

}  // namespace penumbra::reference
