// Shader and program objects, and the program that a context uses.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/compiler.hpp"
#include "glsl/program.hpp"
#include "glsl/program_recipe.hpp"
#include "ir/renumbering.hpp"
#include "state/executable.hpp"
#include "state/name_table.hpp"
#include "state/subroutines.hpp"

namespace penumbra::state {

class Context;
struct ShareGroup;

// Khronos has assigned nothing near it.
inline constexpr GLenum kProgramBinaryFormat = 0x504E;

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
  std::shared_ptr<const glsl::CompiledShader> compiled;  // Null unless the last compile succeeded.
  std::shared_ptr<const glsl::ShaderRecipe> recipe;      // What that was given.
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
  glsl::ProgramRecipe recipe;

  // Of one that joins the stages of a pipeline. Its values and bindings are copies of theirs.
  struct Part {
    std::shared_ptr<LoadedProgram> program;
    ir::Renumbering numbers;
  };
  std::vector<Part> parts;
};

struct ProgramObject : ShaderOrProgram {
  explicit ProgramObject(GLuint object_name) : ShaderOrProgram(object_name, true) {}

  std::vector<std::shared_ptr<ShaderObject>> shaders;
  glsl::LinkOptions options;              // For the next link.
  std::shared_ptr<LoadedProgram> linked;  // Null unless the last link succeeded.
  bool validated = false;
  bool wants_binary = false, binary_retrievable = false;  // The hint, and what it was at the last link.
};

inline constexpr int kDrawingStages = static_cast<int>(ir::Stage::kCompute);
using StagePrograms = std::array<std::shared_ptr<LoadedProgram>, glsl::kStages>;  // By ir::Stage.

struct ProgramPipeline : Object {
  using Object::Object;

  std::array<std::shared_ptr<ProgramObject>, glsl::kStages> programs;
  StagePrograms loaded;  // Of those, when the pipeline was last installed or validated.
  std::shared_ptr<ProgramObject> takes_uniforms;
  bool validated = false;
  std::string log;
};

struct ProgramState {
  // These are the programs that the application linked, and never a joined one. They may be null.
  [[nodiscard]] const std::shared_ptr<LoadedProgram>& of_stage(ir::Stage stage) const;
  [[nodiscard]] const std::shared_ptr<LoadedProgram>& of_feedback() const;

  std::shared_ptr<ProgramObject> current;
  NameTable<ProgramPipeline> pipelines;
  std::shared_ptr<ProgramPipeline> pipeline;  // It counts only while there is no current program.

  // What draws: that of `current`, which outlasts a link that fails, or the joined stages of `pipeline`.
  std::shared_ptr<LoadedProgram> active;
  std::shared_ptr<LoadedProgram> takes_uniforms;
  SubroutineChoices subroutines;
  GLuint compiler_threads = ~0U;         // The most that may compile in the background. None does.
  const char* pipeline_fault = nullptr;  // Why nothing can be drawn, if that is so.
  std::map<std::array<uint64_t, kDrawingStages>, std::shared_ptr<LoadedProgram>> joined;  // By the executables' ids.
};

// Call it after any change to the bound pipeline, or to the links of its programs.
void install_pipeline(Context& ctx);
// Null if it is valid.
const char* find_pipeline_fault(Context& ctx, ProgramPipeline& pipeline);

// Each of these frees the names of the deleted objects that it leaves without a user.
void use_program(Context& ctx, std::shared_ptr<ProgramObject> program);
void hold(ShareGroup& group, std::shared_ptr<ProgramObject>& holder, std::shared_ptr<ProgramObject> program);
void release_programs(ShareGroup& group, ProgramPipeline& pipeline);
void attach(ShareGroup& group, ProgramObject& program, const std::shared_ptr<ShaderObject>& shader);
void detach(ShareGroup& group, ProgramObject& program, const std::shared_ptr<ShaderObject>& shader);
void mark_deleted(ShareGroup& group, ShaderOrProgram& object);

// Whether no two samplers of different types use the same texture unit. `values` is the default block.
bool samplers_agree(const glsl::LinkedProgram& program, const uint32_t* values);

inline constexpr const char* kSamplersDisagree = "two samplers of different types use the same texture unit";

}  // namespace penumbra::state
