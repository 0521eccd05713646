// Gives state and samplers their words in the default block.
#include "fixedfn/emitter.hpp"

#include <algorithm>
#include <limits>

#include "base/assert.hpp"
#include "ir/math.hpp"

namespace penumbra::fixedfn {

uint32_t Emitter::word_of(State which, int index) {
  for (const glsl::BuiltinUniform& known : program_.builtin_uniforms) {
    if (known.state == which && known.index == index) return known.word_offset;
  }
  const auto first = static_cast<uint32_t>(program_.default_block.size());
  program_.default_block.resize(first + glsl::state_words(which));
  program_.builtin_uniforms.push_back({which, static_cast<uint16_t>(index), first});
  return first;
}

// The sums are in the order of GLSL's matrix product, so that ftransform() gives the same bits.
Vec4 Emitter::transform(State matrix, const Vec4& column, int index) {
  const std::array<Float, 16> m = state<16>(matrix, index);
  Vec4 result;
  for (size_t row = 0; row < 4; ++row) result[row] = dot(Vec4{m[row], m[4 + row], m[8 + row], m[12 + row]}, column);
  return result;
}

Vec4 Emitter::input4(ir::Slot first) {
  Vec4 values;
  for (ir::Slot i = 0; i < 4; ++i) values[i] = Float(input(first + i));
  return values;
}

Vec4 Emitter::output4(ir::Slot first) {
  Vec4 values;
  for (ir::Slot i = 0; i < 4; ++i) values[i] = Float(output(first + i));
  return values;
}

void Emitter::set_output4(ir::Slot first, const Vec4& values) {
  for (ir::Slot i = 0; i < 4; ++i) set_output(first + i, values[i]);
}

int Emitter::add_sampler(glsl::SamplerShape shape, bool shadow, int unit) {
  PENUMBRA_ASSERT(unit >= 0 && unit < kMaxCombinedTextureImageUnits);
  program_.samplers.push_back({.type = {.shape = shape, .shadow = shadow, .opaque = glsl::Opaque::kSampler},
                               .stages = glsl::stage_bit(stage()),
                               .unit_word = static_cast<uint32_t>(program_.default_block.size())});
  program_.default_block.push_back(static_cast<uint32_t>(unit));
  return static_cast<int>(program_.samplers.size()) - 1;
}

bool any_slot(const std::array<bool, ir::slot::kCount>& flags, ir::Slot first, int count) {
  return std::any_of(flags.begin() + first, flags.begin() + first + count, [](bool flag) { return flag; });
}

Float inverse_length(Float squared_length) {
  return ir::inverse_sqrt(ir::max(squared_length, Float(std::numeric_limits<float>::min())));
}

Vec4 saturated(const Vec4& v) {
  return {ir::saturate(v[0]), ir::saturate(v[1]), ir::saturate(v[2]), ir::saturate(v[3])};
}

}  // namespace penumbra::fixedfn
