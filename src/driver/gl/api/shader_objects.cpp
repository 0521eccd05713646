#include "api/shader_objects.hpp"

#include <array>
#include <charconv>

#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

template <typename Kind>
std::shared_ptr<Kind> find_shader_object(Context& ctx, GLuint name, bool is_program) {
  std::shared_ptr<ShaderOrProgram> object = ctx.shared().shaders_and_programs.find(name);
  if (!object) {
    ctx.error(GL_INVALID_VALUE, is_program ? "no program has that name" : "no shader has that name");
  } else if (object->is_program != is_program) {
    ctx.error(GL_INVALID_OPERATION,
              is_program ? "the name is a shader's, not a program's" : "the name is a program's, not a shader's");
  } else {
    return std::static_pointer_cast<Kind>(std::move(object));
  }
  return nullptr;
}

GLenum sampler_enumerant(const glsl::ValueType& type) {
  // By shape: for floats, signed integers, unsigned integers and comparisons.
  // clang-format off
  constexpr std::array<std::array<GLenum, 4>, 11> kSamplers{{
      {GL_SAMPLER_1D, GL_INT_SAMPLER_1D, GL_UNSIGNED_INT_SAMPLER_1D, GL_SAMPLER_1D_SHADOW},
      {GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D, GL_SAMPLER_2D_SHADOW},
      {GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D},
      {GL_SAMPLER_CUBE, GL_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE, GL_SAMPLER_CUBE_SHADOW},
      {GL_SAMPLER_2D_RECT, GL_INT_SAMPLER_2D_RECT, GL_UNSIGNED_INT_SAMPLER_2D_RECT, GL_SAMPLER_2D_RECT_SHADOW},
      {GL_SAMPLER_1D_ARRAY, GL_INT_SAMPLER_1D_ARRAY, GL_UNSIGNED_INT_SAMPLER_1D_ARRAY, GL_SAMPLER_1D_ARRAY_SHADOW},
      {GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, GL_SAMPLER_2D_ARRAY_SHADOW},
      {GL_SAMPLER_BUFFER, GL_INT_SAMPLER_BUFFER, GL_UNSIGNED_INT_SAMPLER_BUFFER},
      {GL_SAMPLER_2D_MULTISAMPLE, GL_INT_SAMPLER_2D_MULTISAMPLE, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE},
      {GL_SAMPLER_2D_MULTISAMPLE_ARRAY, GL_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
       GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY},
      {GL_SAMPLER_CUBE_MAP_ARRAY, GL_INT_SAMPLER_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY,
       GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW},
  }};
  // clang-format on
  return kSamplers[static_cast<size_t>(type.shape) - 1][type.shadow ? 3 : static_cast<size_t>(type.scalar)];
}

// The enumerants of images run through the shapes for floats, then for signed and for unsigned integers.
GLenum image_enumerant(const glsl::ValueType& type) {
  constexpr std::array<GLenum, 11> kImages{GL_IMAGE_1D,
                                           GL_IMAGE_2D,
                                           GL_IMAGE_3D,
                                           GL_IMAGE_CUBE,
                                           GL_IMAGE_2D_RECT,
                                           GL_IMAGE_1D_ARRAY,
                                           GL_IMAGE_2D_ARRAY,
                                           GL_IMAGE_BUFFER,
                                           GL_IMAGE_2D_MULTISAMPLE,
                                           GL_IMAGE_2D_MULTISAMPLE_ARRAY,
                                           GL_IMAGE_CUBE_MAP_ARRAY};
  return kImages[static_cast<size_t>(type.shape) - 1] +
         static_cast<GLenum>(type.scalar) * (GL_INT_IMAGE_1D - GL_IMAGE_1D);
}

}  // namespace

std::shared_ptr<ShaderObject> find_shader(Context& ctx, GLuint name) {
  return find_shader_object<ShaderObject>(ctx, name, false);
}
std::shared_ptr<ProgramObject> find_program(Context& ctx, GLuint name) {
  return find_shader_object<ProgramObject>(ctx, name, true);
}

std::shared_ptr<LoadedProgram> find_linked_program(Context& ctx, GLuint name) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, name);
  if (program && !program->linked) ctx.error(GL_INVALID_OPERATION, "the program is not linked");
  return program ? program->linked : nullptr;
}

const glsl::LinkedProgram& interface_of(const ProgramObject& program) {
  [[clang::no_destroy]] static const glsl::LinkedProgram nothing;
  return program.linked ? program.linked->interface() : nothing;
}

GLenum type_enumerant(const glsl::ValueType& type) {
  constexpr std::array<std::array<GLenum, 4>, 5> kVectors{
      {{GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
       {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
       {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
       {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4},
       {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4}}};
  constexpr std::array<std::array<GLenum, 3>, 3> kMatrices{{{GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
                                                            {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
                                                            {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}}};
  constexpr std::array<std::array<GLenum, 3>, 3> kDoubleMatrices{
      {{GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4},
       {GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4},
       {GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}}};
  if (type.is_sampler()) return sampler_enumerant(type);
  if (type.is_image()) return image_enumerant(type);
  if (type.opaque == glsl::Opaque::kAtomicCounter) return GL_UNSIGNED_INT_ATOMIC_COUNTER;
  if (type.is_matrix())
    return (type.scalar == glsl::ScalarType::kDouble ? kDoubleMatrices : kMatrices)[type.columns - 2][type.rows - 2];
  return kVectors[static_cast<size_t>(type.scalar)][type.rows - 1];
}

ElementName::ElementName(std::string_view name) : base(name) {
  const size_t open = name.rfind('[');
  if (open == std::string_view::npos || !name.ends_with(']')) return;
  const std::string_view digits = name.substr(open + 1, name.size() - open - 2);
  uint32_t number = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), number);
  if (failure != std::errc{} || end != digits.end() || (digits.size() > 1 && digits.front() == '0')) return;
  base = name.substr(0, open);
  element = number;
}

}  // namespace penumbra::api
