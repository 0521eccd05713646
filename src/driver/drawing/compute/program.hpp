// A compute shader. Its invocations are lanes, and its work groups are shared out among jobs.
#pragma once

#include <array>
#include <cstdint>

#include "shading/group_shader.hpp"

namespace penumbra::compute {

using GroupCounts = std::array<uint32_t, 3>;

// Immutable, and shared between threads.
class ComputeKernel {
 public:
  explicit ComputeKernel(const ir::Shader& shader);

  // How many jobs a dispatch is worth, up to `most`.
  [[nodiscard]] uint32_t job_count(const GroupCounts& counts, uint32_t most) const;
  // Runs one job's share of the groups. Inside a FloatEnvironment; throws std::bad_alloc and ir::EndlessLoop.
  void run(const shading::Resources& resources, const GroupCounts& counts, uint32_t job, uint32_t job_count) const;

  [[nodiscard]] uint32_t group_invocations() const { return layout_.group_invocations(); }

 private:
  // Of the groups that shading::GroupShader runs, along each axis.
  [[nodiscard]] GroupCounts packed(GroupCounts counts) const;

  ir::Layout layout_;
  uint32_t groups_in_vector_;  // More than 1 where small groups are packed, along x.
  uint32_t vectors_in_group_;
  shading::GroupShader shader_;
};

}  // namespace penumbra::compute
