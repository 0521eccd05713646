// The active resources of a program, all in one form: GL 4.6, section 7.3.1.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/shader_objects.hpp"

namespace penumbra::api {

// A member that its interface lacks keeps its default.
struct ProgramResource {
  // An array's ends in "[0]".
  [[nodiscard]] std::string listed_name() const { return std::string(name) + (is_array ? "[0]" : ""); }
  // Empty if `property`, which is one of glGetProgramResourceiv's, is a list with nothing in it.
  [[nodiscard]] std::vector<GLint> values_of(GLenum property) const;

  std::string_view name;
  bool is_array = false;
  GLint type = GL_NONE, array_size = 1;
  GLint offset = -1, block = -1, array_stride = -1, matrix_stride = -1, is_row_major = 0, atomic_buffer = -1;
  GLint top_level_array_size = 0, top_level_array_stride = 0;
  GLint location = -1, location_stride = 1, location_index = -1, component = 0, is_per_patch = 0;
  GLint binding = 0, data_size = 0, feedback_buffer = -1, feedback_stride = 0;
  glsl::StageBits stages = 0;
  std::vector<GLint> members;  // Or the subroutines that a uniform may call.
};

// The resources of one interface of a program, which has none unless it is linked.
class ResourceList {
 public:
  // Nothing after an error.
  static std::optional<ResourceList> find(Context& ctx, GLuint program, GLenum interface);
  ResourceList(const ProgramObject& program, GLenum interface);

  [[nodiscard]] GLuint size() const;
  // Nothing for an index that no active resource has.
  [[nodiscard]] std::optional<ProgramResource> at(GLuint index) const;
  // Likewise, after raising the error.
  [[nodiscard]] std::optional<ProgramResource> require(Context& ctx, GLuint index) const;
  [[nodiscard]] GLuint index_of(std::string_view name) const;  // GL_INVALID_INDEX if there is none.
  // The resource that has this name or element, with its location moved to that. It has no location if there is none.
  [[nodiscard]] ProgramResource locate(std::string_view name) const;
  [[nodiscard]] GLint count() const;  // Less than the size where subroutines leave indices out.
  [[nodiscard]] GLint largest(GLenum property) const;

 private:
  [[nodiscard]] GLuint index_of_exactly(std::string_view name) const;

  std::shared_ptr<const LoadedProgram> loaded_;
  const glsl::LinkedProgram* linked_;
  GLenum interface_;
};

constexpr bool is_of_subroutines(GLenum interface) { return interface - GL_VERTEX_SUBROUTINE < glsl::kStages; }
constexpr bool is_of_subroutine_uniforms(GLenum interface) {
  return interface - GL_VERTEX_SUBROUTINE_UNIFORM < glsl::kStages;
}

// Raises the error if resources of the interface have no such property.
bool check_resource_property(Context& ctx, GLenum interface, GLenum property);

}  // namespace penumbra::api
