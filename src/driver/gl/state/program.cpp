// The lifetimes of shaders and programs, and the tables that a link leaves.
#include "state/program.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <mutex>
#include <utility>

#include "state/context.hpp"
#include "state/limits.hpp"
#include "state/share_group.hpp"

namespace penumbra::state {
namespace {

// The caller holds group.shader_lifetimes, and a reference to the object.
void free_name_if_unused(ShareGroup& group, ShaderOrProgram& object) {
  if (!object.deleted || object.users > 0) return;
  group.shaders_and_programs.remove(object.name);
  if (!object.is_program) return;
  for (const std::shared_ptr<ShaderObject>& shader : std::exchange(static_cast<ProgramObject&>(object).shaders, {})) {
    --shader->users;
    free_name_if_unused(group, *shader);
  }
}

}  // namespace

LoadedProgram::LoadedProgram(std::shared_ptr<const glsl::LinkedProgram> linked)
    : executable(make_executable(std::move(linked))),
      values(interface().default_block),
      locations(interface().uniform_locations) {
  for (const glsl::Block& block : interface().blocks) block_bindings.push_back(block.binding);
  for (const glsl::Block& block : interface().storage_blocks) storage_bindings.push_back(block.binding);
  for (const int location : interface().inactive_locations) locations[location].is_reserved = true;
  for (const glsl::Uniform& uniform : interface().uniforms) {
    uniform_indices.emplace(uniform.name, static_cast<int>(&uniform - interface().uniforms.data()));
    const uint32_t elements = uniform.location >= 0 ? std::max(uniform.array_size, 1U) : 0;
    for (uint32_t element = 0; element < elements; ++element) {
      locations[uniform.location + element] = {uniform.word_offset + element * uniform.type.words(), elements - element,
                                               uniform.type, uniform.array_size > 0};
    }
  }
}

int LoadedProgram::find_uniform(std::string_view name) const {
  const auto found = uniform_indices.find(name);
  return found == uniform_indices.end() ? -1 : found->second;
}

void use_program(Context& ctx, std::shared_ptr<ProgramObject> program) {
  ProgramState& programs = ctx.programs();
  programs.active = programs.takes_uniforms = program ? program->linked : nullptr;
  programs.pipeline_fault = nullptr;
  programs.subroutines.forget();
  ctx.touch(kDirtyProgram);
  hold(ctx.shared(), programs.current, std::move(program));
  install_pipeline(ctx);
}

void hold(ShareGroup& group, std::shared_ptr<ProgramObject>& holder, std::shared_ptr<ProgramObject> program) {
  if (program == holder) return;
  std::swap(holder, program);
  const std::scoped_lock lock(group.shader_lifetimes);
  if (holder) ++holder->users;
  if (program) {
    --program->users;
    free_name_if_unused(group, *program);
  }
}

void release_programs(ShareGroup& group, ProgramPipeline& pipeline) {
  for (std::shared_ptr<ProgramObject>& program : pipeline.programs) hold(group, program, nullptr);
  hold(group, pipeline.takes_uniforms, nullptr);
}

void attach(ShareGroup& group, ProgramObject& program, const std::shared_ptr<ShaderObject>& shader) {
  const std::scoped_lock lock(group.shader_lifetimes);
  program.shaders.push_back(shader);
  ++shader->users;
}

void detach(ShareGroup& group, ProgramObject& program, const std::shared_ptr<ShaderObject>& shader) {
  const std::scoped_lock lock(group.shader_lifetimes);
  PENUMBRA_ASSERT(shader->users > 0);
  std::erase(program.shaders, shader);
  --shader->users;
  free_name_if_unused(group, *shader);
}

void mark_deleted(ShareGroup& group, ShaderOrProgram& object) {
  const std::scoped_lock lock(group.shader_lifetimes);
  if (!object.deleted.exchange(true)) free_name_if_unused(group, object);
}

bool samplers_agree(const glsl::LinkedProgram& program, const uint32_t* values) {
  std::bitset<kMaxCombinedTextureImageUnits> used;
  std::array<const glsl::ValueType*, kMaxCombinedTextureImageUnits> types;  // Of the units that are used.
  for (const glsl::Sampler& sampler : program.samplers) {
    const uint32_t unit = values[sampler.unit_word];
    PENUMBRA_ASSERT(unit < kMaxCombinedTextureImageUnits);
    if (used[unit] && *types[unit] != sampler.type) return false;
    used[unit] = true;
    types[unit] = &sampler.type;
  }
  return true;
}

}  // namespace penumbra::state
