#include "compute/program.hpp"

#include <algorithm>

#include "base/memory.hpp"
#include "base/stats.hpp"
#include "base/thread_scratch.hpp"
#include "shading/memory/memory_code.hpp"

namespace penumbra::compute {
namespace {

namespace slot = ir::slot;
using ir::Uint;

constexpr uint64_t kWorkInJob = 1U << 16;  // In vector instructions: some tens of microseconds.

constinit Counter groups_run{"compute: work groups"};

struct GroupMemory {
  Block block;
};

// Lanes: one invocation each, by its local index. Ids are written so that they show how the lanes lie: a row of the
// group often holds whole vectors or quads, whose other ids are then the same.
class InvocationIds {
 public:
  InvocationIds(ir::KernelBuilder& code, const shading::GroupPlace& place, const ir::Layout& layout,
                uint32_t groups_in_vector)
      : code_(&code), place_(place) {
    const auto [width, height, depth] = layout.group_size;
    const uint32_t count = layout.group_invocations();
    const Uint lane(code.lane_index());
    index_ = place.vector * kLanes + lane;
    for (size_t axis = 0; axis < 3; ++axis)
      group_[axis] = Uint(code.load_word(place.group + offsetof(shading::Group, numbers) + axis * sizeof(uint32_t)));
    live = count % kLanes == 0 ? ir::Bool(true) : index_ < count * groups_in_vector;
    if (groups_in_vector > 1) {
      group_[0] = group_[0] * groups_in_vector + lane / count;
      live = live & (group_[0] < Uint(code.load_word(place.numbers)));
      index_ = lane % count;
    }
    Uint first = index_, own;  // The first lane of those that are sure to share a row, and the distance from it.
    if (width % kLanes == 0)
      first = place.vector * kLanes, own = lane;
    else if (width % 4 == 0)
      first = Uint(code.from_quad_lane(index_, 0)), own = lane & 3U;
    if (width == count)
      local_ = {index_, 0U, 0U};
    else
      local_ = {first % width + own, depth == 1 ? first / width : first / width % height,
                depth == 1 ? Uint() : first / (width * height)};
  }

  ir::Value operator()(uint32_t input) const {
    if (input >= slot::kWorkGroupCount)
      return code_->load_word(place_.numbers + (input - slot::kWorkGroupCount) * sizeof(uint32_t));
    if (input >= slot::kWorkGroupId) return group_[input - slot::kWorkGroupId];
    return input >= slot::kLocalId ? local_[input - slot::kLocalId] : index_;
  }

  ir::Bool live;

 private:
  ir::KernelBuilder* code_;
  shading::GroupPlace place_;
  Uint index_;
  std::array<Uint, 3> local_, group_;
};

}  // namespace

ComputeKernel::ComputeKernel(const ir::Shader& shader)
    : layout_(shader.layout),
      groups_in_vector_(ir::packs_groups(layout_, shader.shared_sizes) ? kLanes / group_invocations() : 1),
      vectors_in_group_((group_invocations() + kLanes - 1) / kLanes),
      shader_("compute kernel", shading::make_code(shader, {}), vectors_in_group_,
              [this](ir::KernelBuilder& code, const shading::GroupPlace& place) {
                const InvocationIds ids(code, place, layout_, groups_in_vector_);
                return shading::Surroundings{
                    .live = ids.live,
                    .input = [ids, this](uint32_t row) { return ids(shader_.code().inputs()[row]); },
                    .stage_operation = [ids](ir::Op /*op*/, uint32_t input,
                                             const auto& /*operands*/) { return ids(input); }};
              }) {}

GroupCounts ComputeKernel::packed(GroupCounts counts) const {
  counts[0] = (counts[0] + groups_in_vector_ - 1) / groups_in_vector_;
  return counts;
}

uint32_t ComputeKernel::job_count(const GroupCounts& counts, uint32_t most) const {
  const auto [across, down, deep] = packed(counts);
  const uint64_t groups = uint64_t{across} * down * deep;
  // Nobody knows how long a loop will run.
  const bool has_loops =
      std::ranges::count(shader_.code().flat().function.code, ir::Op::kRepeat, &ir::Instruction::op) > 0;
  const uint64_t work = uint64_t{vectors_in_group_} * (shader_.code().facts().cost + 1);
  const uint64_t groups_in_job = has_loops ? 1 : std::max<uint64_t>(kWorkInJob / work, 1);
  return static_cast<uint32_t>(std::clamp<uint64_t>(groups / groups_in_job, 1, most));
}

void ComputeKernel::run(const shading::Resources& resources, const GroupCounts& counts, uint32_t job,
                        uint32_t job_count) const {
  const auto [across, down, deep] = packed(counts);
  const auto first_of = [groups = static_cast<unsigned __int128>(across) * down * deep, job_count](uint32_t job) {
    return static_cast<uint64_t>(groups * job / job_count);
  };
  uint64_t next = first_of(job);
  const uint64_t end = first_of(job + 1);
  if (next == end) return;
  groups_run.add(end - next);

  // Without barriers a group has ended before the next one starts, so they take turns with one memory.
  const std::vector<uint32_t>& shared = shader_.code().flat().function.shared_sizes;
  const size_t rows = shading::SharedMemory{shared.empty() ? 0 : shared[0]}.rows();
  const size_t row_stride = shader_.has_barriers() ? rows : 0;
  Block& memory = thread_scratch<GroupMemory>().block;
  if (const size_t bytes = (rows + row_stride * (shader_.groups_in_call() - 1)) * sizeof(Row); memory.size() < bytes)
    memory = Block(bytes, Block::Contents::kZeros);

  shading::GroupShader::Runner runner(shader_, resources, counts);
  std::array<shading::Group, shading::GroupShader::kMostVectorsInCall> groups;
  GroupCounts id{static_cast<uint32_t>(next % across), static_cast<uint32_t>(next / across % down),
                 static_cast<uint32_t>(next / across / down)};
  while (next < end) {
    const size_t count = std::min<uint64_t>(end - next, shader_.groups_in_call());
    for (size_t index = 0; index < count; ++index, ++next) {
      groups[index] = {.numbers = id, .memory = reinterpret_cast<Row*>(memory.data()) + index * row_stride};
      if (++id[0] < across) continue;
      id = id[1] + 1 < down ? GroupCounts{0, id[1] + 1, id[2]} : GroupCounts{0, 0, id[2] + 1};
    }
    runner.run(std::span(groups).first(count));
  }
}

}  // namespace penumbra::compute
