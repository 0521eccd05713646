#include "shading/group_shader.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/memory.hpp"
#include "base/thread_scratch.hpp"

namespace penumbra::shading {
namespace {

constexpr size_t kMostVariantsOfGroupShader = 16;
constexpr uint32_t kCachedRows = 384;
// What a phase takes from the loop budget for each of its vectors, in rounds: mostly the cost of a call.
constexpr int64_t kRoundsOfPhase = 16;

struct GroupCall {
  Resources resources;
  const Group* groups;
  std::array<uint32_t, 3> numbers;
};

struct Frames {
  Block block;
};

bool has_any_lane(const Row& row) {
  uint32_t any = 0;
  for (const uint32_t bits : row.bits) any |= bits;
  return any != 0;
}

}  // namespace

GroupShader::GroupShader(const char* name, std::shared_ptr<const ShaderCode> code, uint32_t vectors_in_group,
                         StageCode stage_code)
    : name_(name),
      code_(std::move(code)),
      vectors_in_group_(vectors_in_group),
      stage_code_(std::move(stage_code)),
      phases_(ir::split_at_barriers(code_->flat())),
      frame_rows_(has_barriers() ? phases_.frame_rows + array_rows(code_->flat()) : 0),
      variants_(kMostVariantsOfGroupShader) {
  const std::vector<uint32_t>& shared = code_->flat().function.shared_sizes;
  const uint32_t rows = frame_rows_ * vectors_in_group + (has_barriers() && !shared.empty() ? shared[0] / kLanes : 0);
  const uint32_t groups =
      std::max(std::min(kMostVectorsInCall / vectors_in_group, kCachedRows / std::max(rows, 1U)), 1U);
  for (uint32_t group = 1; group <= groups; ++group) group_ends_.push_back(group * vectors_in_group);
  for (uint32_t vector = 0; vector < group_ends_.back(); ++vector) vector_numbers_.push_back(vector % vectors_in_group);
}

ir::Function GroupShader::make_kernel(uint32_t phase, const TextureKeys& textures) const {
  ir::KernelBuilder code;
  const ir::Pointer call = code.arguments();
  const ir::Pointer group = code.for_group(code.load_pointer(call + offsetof(GroupCall, groups)), sizeof(Group));
  const ir::Uint vector(vectors_in_group_ == 1 ? ir::Value()
                                               : code.load_word(code.for_vector(code.address_of(vector_numbers_.data()),
                                                                                sizeof(uint32_t))));
  const ir::Pointer frame =
      code.advance(code.load_pointer(group + offsetof(Group, frames)), vector, frame_rows_ * sizeof(Row));

  Surroundings around = stage_code_(code, {group, call + offsetof(GroupCall, numbers), vector});
  around.resources = call + offsetof(GroupCall, resources);
  around.group_memory = code.load_pointer(group + offsetof(Group, memory));
  if (has_barriers()) around.arrays = frame.row(phases_.frame_rows);
  around.is_first_phase = phase == 0;
  around.stage_operation = [&, of_stage = std::move(around.stage_operation)](ir::Op op, uint32_t detail,
                                                                             const std::array<ir::Value, 3>& operands) {
    if (op == ir::Op::kRestore) return code.load_row(frame.row(detail));
    if (op == ir::Op::kRestoreUniform) return code.load_word(frame.row(detail));
    if (op != ir::Op::kSave) return of_stage(op, detail, operands);
    code.write_row(frame.row(detail), operands[0]);
    return ir::Value();
  };
  inline_shader(code, phases_.list[phase].shader, textures, around);
  return code.finish();
}

GroupShader::Runner::Runner(const GroupShader& shader, const Resources& resources, std::array<uint32_t, 3> numbers)
    : shader_(shader), blocks_(shader.code().flat(), resources.blocks), resources_(resources), numbers_(numbers) {
  resources_.blocks = blocks_.data();
  const ir::FlatShader& flat = shader.code().flat();
  ir::Hasher hasher;
  hasher.add(code_settings());
  add_texture_keys(flat, resources.textures, hasher);
  kernels_ = shader.variants_.find_or_make(hasher.finish(), [&](Variant& kernels) {
    const auto keys = std::make_shared<const TextureKeys>(texture_keys(flat, resources.textures));
    for (uint32_t phase = 0; phase < shader.phases_.list.size(); ++phase)
      kernels.emplace_back(shader.name_, [&shader, phase, keys] { return shader.make_kernel(phase, *keys); });
  });
}

void GroupShader::Runner::run(std::span<Group> groups) {
  PENUMBRA_ASSERT(!groups.empty() && groups.size() <= shader_.groups_in_call());
  if (!shader_.has_barriers()) return run_phase(0, groups);
  const size_t group_rows = size_t{shader_.frame_rows_} * shader_.vectors_in_group_;
  Block& frames = thread_scratch<Frames>().block;
  if (const size_t bytes = groups.size() * group_rows * sizeof(Row); frames.size() < bytes) frames = Block(bytes);
  for (size_t index = 0; index < groups.size(); ++index) {
    groups[index].phase = 0;
    groups[index].frames = reinterpret_cast<Row*>(frames.data()) + index * group_rows;
  }
  // Groups may part ways. Those that are furthest behind go on together, and so catch up with the others.
  for (int64_t budget = settings().loop_budget;;) {
    const uint32_t phase = std::ranges::min(groups, {}, &Group::phase).phase;
    if (phase == shader_.phases_.list.size()) return;
    const auto others = std::ranges::partition(groups, [&](const Group& group) { return group.phase == phase; });
    const std::span<Group> running(groups.begin(), others.begin());
    run_phase(phase, running);
    budget -= kRoundsOfPhase * shader_.vectors_in_group_;
    if (budget < 0) throw ir::EndlessLoop();
  }
}

void GroupShader::Runner::run_phase(uint32_t number, std::span<Group> groups) const {
  const GroupCall call{resources_, groups.data(), numbers_};
  (*kernels_)[number].run({&call, std::span(shader_.group_ends_).first(groups.size())});
  const ir::Phase& phase = shader_.phases_.list[number];
  for (Group& group : groups) {
    bool passes = false;
    for (size_t vector = 0; phase.tested_row && !passes && vector < shader_.vectors_in_group_; ++vector)
      passes = has_any_lane(group.frames[vector * shader_.frame_rows_ + *phase.tested_row]);
    group.phase = passes ? phase.if_any : phase.otherwise;
  }
}

}  // namespace penumbra::shading
