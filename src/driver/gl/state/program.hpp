// Shader and program objects, and the program that a context uses.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/compiler.hpp"
#include "glsl/program.hpp"
#include "state/executable.hpp"
#include "state/name_table.hpp"

namespace penumbra::state {

class Context;
struct ShareGroup;

// The two kinds share a name space. A deleted one keeps its name while it is attached or in use.
struct ShaderOrProgram : Object {
  ShaderOrProgram(GLuint object_name, bool program) : Object(object_name), is_program(program) {}

  bool is_program;
  std::atomic<bool> deleted = false;
  int users = 0;  // Guarded by ShareGroup::shader_lifetimes.
  std::string log;
};

struct ShaderObject : ShaderOrProgram {
  ShaderObject(GLuint object_name, GLenum shader_type) : ShaderOrProgram(object_name, false), type(shader_type) {}

  GLenum type;
  bool has_source = false;
  std::string source;
  std::shared_ptr<const std::vector<uint32_t>> module;   // Of SPIR-V, in place of a source.
  std::string translation;                               // What specializing made of it.
  std::shared_ptr<const glsl::CompiledShader> compiled;  // Null unless the last compile succeeded.
};

// One element of a uniform in the default block.
struct UniformLocation {
  uint32_t word_offset = 0;
  uint32_t elements = 0;  // From this one to the end of its array. 0 if no active uniform is here.
  glsl::ValueType type;
  bool is_array = false;
  bool is_reserved = false;  // By the layout of a uniform that is not active.
};

// The result of a successful link, with the state that lasts until the next.
struct LoadedProgram {
  explicit LoadedProgram(std::shared_ptr<const glsl::LinkedProgram> linked);

  [[nodiscard]] const glsl::LinkedProgram& interface() const { return *executable->linked; }
  // The index of the uniform that has this name without a last subscript, or -1.
  [[nodiscard]] int find_uniform(std::string_view name) const;

  std::shared_ptr<const Executable> executable;
  std::vector<uint32_t> values;  // The default block.
  std::vector<UniformLocation> locations;
  std::vector<GLuint> block_bindings, storage_bindings;
  std::map<std::string_view, int> uniform_indices;
};

struct ProgramObject : ShaderOrProgram {
  explicit ProgramObject(GLuint object_name) : ShaderOrProgram(object_name, true) {}

  std::vector<std::shared_ptr<ShaderObject>> shaders;
  glsl::LinkOptions options;              // For the next link.
  std::shared_ptr<LoadedProgram> linked;  // Null unless the last link succeeded.
  bool validated = false;
  bool binary_retrievable = false;
};

struct ProgramState {
  std::shared_ptr<ProgramObject> current;
  std::shared_ptr<LoadedProgram> active;  // Of `current`. It outlasts a link that fails.
};

// Each of these frees the names of the deleted objects that it leaves without a user.
void use_program(Context& ctx, std::shared_ptr<ProgramObject> program);
void attach(ShareGroup& group, ProgramObject& program, const std::shared_ptr<ShaderObject>& shader);
void detach(ShareGroup& group, ProgramObject& program, const std::shared_ptr<ShaderObject>& shader);
void mark_deleted(ShareGroup& group, ShaderOrProgram& object);

// Whether no two samplers of different types use the same texture unit. `values` is the default block.
bool samplers_agree(const glsl::LinkedProgram& program, const uint32_t* values);

}  // namespace penumbra::state
