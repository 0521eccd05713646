#include "state/joined_program.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "ir/shader.hpp"

namespace penumbra::state {
namespace {

using ir::Stage;

// The fragment stage comes first and the others start at a multiple of this. So most partners leave a stage the same
// shader, whose machine code they then share.
constexpr size_t kPartAlignmentWords = 64;

template <typename Resource>
std::vector<uint32_t> append_used(const std::vector<Resource>& from, glsl::StageBits stages,
                                  std::vector<Resource>& to) {
  std::vector<uint32_t> numbers;
  for (const Resource& resource : from) {
    numbers.push_back(resource.stages & stages ? static_cast<uint32_t>(to.size()) : ir::Renumbering::kUnused);
    if (resource.stages & stages) to.push_back(resource);
  }
  return numbers;
}

ir::Renumbering append_resources(const glsl::LinkedProgram& from, glsl::StageBits stages, glsl::LinkedProgram& to) {
  const auto first_word = static_cast<uint32_t>((to.default_block.size() + kPartAlignmentWords - 1) /
                                                kPartAlignmentWords * kPartAlignmentWords);
  to.default_block.resize(first_word);
  to.default_block.insert(to.default_block.end(), from.default_block.begin(), from.default_block.end());
  for (const glsl::BuiltinUniform& uniform : from.builtin_uniforms)
    to.builtin_uniforms.emplace_back(uniform).word_offset += first_word;
  const auto append_opaque = [&](const std::vector<glsl::Sampler>& own, std::vector<glsl::Sampler>& all) {
    const size_t known = all.size();
    std::vector<uint32_t> numbers = append_used(own, stages, all);
    for (glsl::Sampler& sampler : std::span(all).subspan(known)) sampler.unit_word += first_word;
    return numbers;
  };
  return {first_word,
          append_opaque(from.samplers, to.samplers),
          append_used(from.blocks, stages, to.blocks),
          {append_used(from.storage_blocks, stages, to.storage_blocks),
           append_used(from.atomic_buffers, stages, to.atomic_buffers), append_opaque(from.images, to.images)}};
}

// In the order of the stages, so that the last one before the rasteriser decides about feedback.
void take_stage(const glsl::LinkedProgram& from, Stage stage, const ir::Renumbering& numbers, glsl::LinkedProgram& to) {
  const auto index = static_cast<size_t>(stage);
  to.shaders[index] = std::make_shared<const ir::Shader>(ir::renumbered(*from.shaders[index], numbers));
  to.subroutines[index] = from.subroutines[index];
  for (glsl::SubroutineUniform& uniform : to.subroutines[index].uniforms) uniform.word_offset += numbers.first_word;
  to.es = from.es;
  to.has_scalar_shadow_lookups |= from.has_scalar_shadow_lookups;
  to.interpolation = from.interpolation;
  to.color_follows_shade_model = from.color_follows_shade_model;
  to.secondary_color_follows_shade_model = from.secondary_color_follows_shade_model;
  if (stage == Stage::kVertex) to.inputs = from.inputs;
  if (stage == Stage::kGeometry) to.geometry = from.geometry;
  if (stage != Stage::kFragment) {
    to.feedback = from.feedback;
    to.feedback_buffers = from.feedback_buffers;
    return;
  }
  to.outputs = from.outputs;
  to.origin_upper_left = from.origin_upper_left;
  to.pixel_center_integer = from.pixel_center_integer;
  to.depth_layout = from.depth_layout;
  to.broadcasts_color = from.broadcasts_color;
  to.advanced_blends = from.advanced_blends;
}

void gather_bindings(const std::vector<GLuint>& from, const std::vector<uint32_t>& numbers, std::vector<GLuint>& to) {
  for (size_t index = 0; index < from.size(); ++index)
    if (numbers[index] != ir::Renumbering::kUnused) to[numbers[index]] = from[index];
}

}  // namespace

std::shared_ptr<LoadedProgram> join_stages(const StagePrograms& programs) {
  const auto linked = std::make_shared<glsl::LinkedProgram>();
  std::vector<LoadedProgram::Part> parts;
  const auto part_of = [&](int stage) {
    return std::ranges::find(parts, programs[stage], &LoadedProgram::Part::program);
  };
  for (int stage = kDrawingStages - 1; stage >= 0; --stage) {
    if (!programs[stage] || part_of(stage) != parts.end()) continue;
    glsl::StageBits stages = 0;
    for (int other = 0; other <= stage; ++other)
      stages |= static_cast<unsigned>(programs[other] == programs[stage]) << other;
    parts.push_back({programs[stage], append_resources(programs[stage]->interface(), stages, *linked)});
  }
  PENUMBRA_ASSERT(linked->samplers.size() <= ir::kMaxTextures);
  for (int stage = 0; stage < kDrawingStages; ++stage)
    if (programs[stage])
      take_stage(programs[stage]->interface(), static_cast<Stage>(stage), part_of(stage)->numbers, *linked);
  auto joined = std::make_shared<LoadedProgram>(linked);
  joined->parts = std::move(parts);
  return joined;
}

void gather_parts(LoadedProgram& joined) {
  for (const auto& [program, numbers] : joined.parts) {
    std::ranges::copy(program->values, joined.values.begin() + numbers.first_word);
    gather_bindings(program->block_bindings, numbers.blocks, joined.block_bindings);
    gather_bindings(program->storage_bindings, numbers.memory[static_cast<size_t>(ir::Space::kStorageBlocks)],
                    joined.storage_bindings);
  }
}

void gather_words(LoadedProgram& joined, const LoadedProgram& part, std::span<const uint32_t> words) {
  for (const auto& [program, numbers] : joined.parts)
    if (program.get() == &part)
      std::ranges::copy(words, joined.values.begin() + numbers.first_word + (words.data() - part.values.data()));
}

}  // namespace penumbra::state
