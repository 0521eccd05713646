// A builder that also reads context state and textures, and lists what it reads in the program under construction.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "glsl/program.hpp"
#include "ir/builder.hpp"

namespace penumbra::fixedfn {

using ShaderPtr = std::shared_ptr<const ir::Shader>;
using State = glsl::BuiltinState;
using ir::Float;
using Vec3 = std::array<Float, 3>;
using Vec4 = std::array<Float, 4>;

class Emitter : public ir::Builder {
 public:
  Emitter(glsl::LinkedProgram& program, ir::Stage stage, int vertices_in = 1, int vertices_out = 0)
      : Builder(stage, vertices_in, vertices_out), program_(program) {}

  template <size_t kWords>
  std::array<Float, kWords> state(State which, int index = 0) {
    const uint32_t first = word_of(which, index);
    std::array<Float, kWords> values;
    for (uint32_t word = 0; word < kWords; ++word) values[word] = Float(uniform(first + word));
    return values;
  }
  Float scalar(State which, int index = 0, uint32_t word = 0) { return Float(uniform(word_of(which, index) + word)); }
  // A 4x4 matrix of the state times a column.
  Vec4 transform(State matrix, const Vec4& column, int index = 0);

  Vec4 input4(ir::Slot first);
  Vec4 attribute(int index) { return input4(static_cast<ir::Slot>(ir::slot::kAttribute + 4 * index)); }
  Vec4 output4(ir::Slot first);
  void set_output4(ir::Slot first, const Vec4& values);

  // Adds a sampler of that texture unit to the program, and returns its texture index.
  int add_sampler(glsl::SamplerShape shape, bool shadow, int unit);

  ShaderPtr share() { return std::make_shared<const ir::Shader>(finish()); }

 private:
  uint32_t word_of(State which, int index);

  glsl::LinkedProgram& program_;
};

constexpr ir::Slot tex_coord_slot(int set) { return static_cast<ir::Slot>(ir::slot::kTexCoord + 4 * set); }
// Of the shapes that have no layers.
constexpr int coordinate_count(glsl::SamplerShape shape) {
  if (shape == glsl::SamplerShape::k1D) return 1;
  return shape == glsl::SamplerShape::k3D || shape == glsl::SamplerShape::kCube ? 3 : 2;
}
constexpr bool has_bit(unsigned bits, int bit) { return (bits >> bit & 1) != 0; }

// Whether any of `count` flags from `first` is set, in a shader's `reads` or `writes`.
bool any_slot(const std::array<bool, ir::slot::kCount>& flags, ir::Slot first, int count);

template <size_t kSize>
Float dot(const std::array<Float, kSize>& a, const std::array<Float, kSize>& b) {
  Float sum = a[0] * b[0];
  for (size_t i = 1; i < kSize; ++i) sum = sum + a[i] * b[i];
  return sum;
}

inline Vec3 xyz(const Vec4& v) { return {v[0], v[1], v[2]}; }
inline Vec3 scaled(const Vec3& v, Float factor) { return {v[0] * factor, v[1] * factor, v[2] * factor}; }
inline Vec3 plus(const Vec3& a, const Vec3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Vec3 minus(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
// 1 / sqrt(x), but finite at 0, so that a vector of no length stays one when it is normalised.
Float inverse_length(Float squared_length);
inline Vec3 normalized(const Vec3& v) { return scaled(v, inverse_length(dot(v, v))); }
Vec4 saturated(const Vec4& v);

}  // namespace penumbra::fixedfn
