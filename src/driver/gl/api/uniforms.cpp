// Sets and reads the uniforms of the default block: GL 3.3, section 2.11.4.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "api/shader_objects.hpp"
#include "api/variants.hpp"
#include "state/joined_program.hpp"
#include "state/limits.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {
namespace {

static_assert(static_cast<int>(glsl::ScalarType::kInt) == UniformShape::kInt &&
              static_cast<int>(glsl::ScalarType::kUint) == UniformShape::kUint &&
              static_cast<int>(glsl::ScalarType::kDouble) == UniformShape::kDouble);

// The program's values need not be aligned.
uint32_t uniform_word(const void* values, size_t index) {
  uint32_t word = 0;
  std::memcpy(&word, static_cast<const std::byte*>(values) + (index * sizeof word), sizeof word);
  return word;
}

bool uniform_accepts(const glsl::ValueType& type, UniformShape shape) {
  if (type.is_sampler() || type.is_image()) return shape.base == UniformShape::kInt && shape.rows == 1;
  return type.rows == shape.rows && type.columns == shape.columns &&
         (type.scalar == glsl::ScalarType::kBool ? shape.base != UniformShape::kDouble
                                                 : static_cast<int>(type.scalar) == shape.base);
}

void write_units(Context& ctx, const glsl::ValueType& type, std::span<uint32_t> words, const void* values) {
  if (type.is_image() && ctx.is_es()) return ctx.error(GL_INVALID_OPERATION, "only a shader's layout binds an image");
  for (size_t i = 0; i < words.size(); ++i) {
    if (uniform_word(values, i) >= (type.is_image() ? kMaxImageUnits : kMaxCombinedTextureImageUnits))
      return ctx.error(GL_INVALID_VALUE, "there is no such texture unit or image unit");
  }
  if (std::memcmp(words.data(), values, words.size_bytes()) != 0) ctx.touch(kDirtyTextures);
  std::memcpy(words.data(), values, words.size_bytes());
}

void write_booleans(std::span<uint32_t> words, UniformShape shape, const void* values) {
  const uint32_t magnitude = shape.base == UniformShape::kFloat ? INT32_MAX : UINT32_MAX;  // -0.0 is false.
  for (size_t i = 0; i < words.size(); ++i) words[i] = (uniform_word(values, i) & magnitude) != 0 ? 1 : 0;
}

void write_transposed(std::span<uint32_t> words, const glsl::ValueType& type, const void* values) {
  for (size_t at = 0, width = type.component_words(); at < words.size(); ++at) {
    const size_t component = at % type.words() / width, column = component / type.rows, row = component % type.rows;
    words[at] = uniform_word(values, at + (row * type.columns + column) * width - component * width);
  }
}

void read_uniform_words(const glsl::ValueType& type, std::span<const uint32_t> words, StateValue& value) {
  const auto convert = [&](auto from_word) {
    std::array<decltype(from_word(0U)), 16> converted{};
    std::ranges::transform(words, converted.begin(), from_word);
    value.set_all(std::span(converted).first(words.size()));
  };
  switch (type.is_sampler() || type.is_image() ? glsl::ScalarType::kInt : type.scalar) {
    case glsl::ScalarType::kFloat:
      return convert([](uint32_t word) { return std::bit_cast<float>(word); });
    case glsl::ScalarType::kInt:
      return convert([](uint32_t word) { return static_cast<GLint>(word); });
    case glsl::ScalarType::kUint:
      return convert([](uint32_t word) { return word; });
    case glsl::ScalarType::kBool:
      return convert([](uint32_t word) { return word != 0; });
    case glsl::ScalarType::kDouble: {
      std::array<double, 16> numbers{};
      std::memcpy(numbers.data(), words.data(), words.size_bytes());
      value.set_all(std::span(numbers).first(type.components()));
    }
  }
}

template <typename T>
void answer_uniform(Context& ctx, GLuint name, GLint location, GLsizei capacity_bytes, T* out) {
  const std::shared_ptr<LoadedProgram> program = find_linked_program(ctx, name);
  if (!program) return;
  if (static_cast<size_t>(location) >= program->locations.size() || program->locations[location].elements == 0)
    return ctx.error(GL_INVALID_OPERATION, "the program has no such location");
  const UniformLocation& place = program->locations[location];
  if (capacity_bytes < static_cast<GLsizei>(place.type.components() * sizeof(T)))
    return ctx.error(GL_INVALID_OPERATION, "bufSize is too small");
  StateValue value;
  read_uniform_words(place.type, std::span(program->values).subspan(place.word_offset, place.type.words()), value);
  value.store(out);
}

[[gnu::always_inline]] inline void set_uniform(Context& ctx, LoadedProgram* program, UniformShape shape, GLint location,
                                               GLsizei count, GLboolean transpose, const void* values) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "count is negative");
  if (static_cast<size_t>(location) >= program->locations.size()) {
    if (location != -1) ctx.error(GL_INVALID_OPERATION, "the program has no such location");
    return;
  }
  const UniformLocation& place = program->locations[location];
  if (place.elements == 0) {
    if (!place.is_reserved) ctx.error(GL_INVALID_OPERATION, "the program has no such location");
    return;
  }
  if (!uniform_accepts(place.type, shape)) return ctx.error(GL_INVALID_OPERATION, "the uniform has another type");
  if (count > 1 && !place.is_array) return ctx.error(GL_INVALID_OPERATION, "the uniform is not an array");
  if (count == 0 || !values) return;

  const std::span words(program->values.data() + place.word_offset,
                        size_t{std::min<uint32_t>(count, place.elements)} * place.type.words());
  ctx.touch(kDirtyUniforms);
  if (place.type.is_sampler() || place.type.is_image())
    write_units(ctx, place.type, words, values);
  else if (place.type.scalar == glsl::ScalarType::kBool)
    write_booleans(words, shape, values);
  else if (transpose)
    write_transposed(words, place.type, values);
  else
    std::memcpy(words.data(), values, words.size_bytes());
  if (LoadedProgram* active = ctx.programs().active.get(); active && active != program)
    gather_words(*active, *program, words);
}

}  // namespace

void uniform(Context& ctx, UniformShape shape, GLint location, GLsizei count, GLboolean transpose, const void* values) {
  LoadedProgram* program = ctx.programs().takes_uniforms.get();
  if (!program) return ctx.error(GL_INVALID_OPERATION, "no program is in use");
  set_uniform(ctx, program, shape, location, count, transpose, values);
}

void program_uniform(Context& ctx, GLuint name, UniformShape shape, GLint location, GLsizei count, GLboolean transpose,
                     const void* values) {
  if (const std::shared_ptr<LoadedProgram> program = find_linked_program(ctx, name))
    set_uniform(ctx, program.get(), shape, location, count, transpose, values);
}

void get_uniformfv(Context& ctx, GLuint program, GLint location, GLfloat* out) {
  answer_uniform(ctx, program, location, INT32_MAX, out);
}
void get_uniformiv(Context& ctx, GLuint program, GLint location, GLint* out) {
  answer_uniform(ctx, program, location, INT32_MAX, out);
}
void get_uniformuiv(Context& ctx, GLuint program, GLint location, GLuint* out) {
  answer_uniform(ctx, program, location, INT32_MAX, out);
}
void get_uniformdv(Context& ctx, GLuint program, GLint location, GLdouble* out) {
  answer_uniform(ctx, program, location, INT32_MAX, out);
}
void getn_uniformdv(Context& ctx, GLuint program, GLint location, GLsizei bytes, GLdouble* out) {
  answer_uniform(ctx, program, location, bytes, out);
}
void getn_uniformfv(Context& ctx, GLuint program, GLint location, GLsizei bytes, GLfloat* out) {
  answer_uniform(ctx, program, location, bytes, out);
}
void getn_uniformiv(Context& ctx, GLuint program, GLint location, GLsizei bytes, GLint* out) {
  answer_uniform(ctx, program, location, bytes, out);
}
void getn_uniformuiv(Context& ctx, GLuint program, GLint location, GLsizei bytes, GLuint* out) {
  answer_uniform(ctx, program, location, bytes, out);
}

}  // namespace penumbra::api
