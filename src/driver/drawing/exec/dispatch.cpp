#include "exec/dispatch.hpp"

#include <algorithm>
#include <cstring>

#include "base/settings.hpp"
#include "base/stats.hpp"
#include "compute/program.hpp"
#include "exec/bound_resources.hpp"
#include "exec/expand.hpp"

namespace penumbra::exec {
namespace {

constexpr uint32_t kDispatchJobsPerThread = 16;

constinit Counter computing_time{"time: computing (ns)"};

// All that its jobs read.
struct RecordedDispatch {
  RecordedDispatch(const Dispatch& dispatch, Writes writes)
      : program(dispatch.program), writes(std::move(writes)), counts(dispatch.counts) {
    bound.update(dispatch.bindings);
    uint32_t* const uniforms = arena.allocate_array<uint32_t>(dispatch.uniforms.size());
    std::ranges::copy(dispatch.uniforms, uniforms);
    resources = bound.with_uniforms(uniforms);
    if (!dispatch.count_buffer) return;
    BufferReads::Held& held = buffers.hold(*dispatch.count_buffer);
    const auto offset = static_cast<int64_t>(dispatch.count_offset);
    held.by_tiles.include({offset, offset + int64_t{sizeof counts}});
    stored_counts = held.storage->data() + offset;
  }

  void read_counts() {
    std::memcpy(counts.data(), stored_counts, sizeof counts);
    if (std::ranges::max(counts) > kMostWorkGroups) counts = {};
  }

  std::shared_ptr<const compute::ComputeKernel> program;
  Writes writes;
  compute::GroupCounts counts;
  const std::byte* stored_counts = nullptr;
  pipeline::Target no_target;
  Arena arena;
  BufferReads buffers;
  BoundResources bound{no_target, arena, buffers};
  shading::Resources resources;
};

}  // namespace

void start_dispatch(Backlog& backlog, const Dispatch& dispatch, Writes writes) {
  for (const ImagePtr& image : writes.images) start_expanding(backlog, image, ImageAccess::kWrite);
  const auto recorded = std::make_shared<RecordedDispatch>(dispatch, writes);
  Work work{.after = recorded->buffers.writers(),
            .bytes = recorded->arena.bytes() + recorded->buffers.held_bytes() / kSharedMemoryDivisor,
            .buffers = {recorded, &recorded->buffers},
            .by_shaders = std::move(writes)};
  for (const std::vector<pipeline::Texture>* textures : {&dispatch.bindings->textures, &dispatch.bindings->images})
    for (const pipeline::Texture& texture : *textures)
      for (const ImagePtr& level : texture.levels) {
        start_readying(backlog, texture, level, recorded->no_target);
        work.read.push_back(level);
      }

  const auto most_jobs = static_cast<uint32_t>(kDispatchJobsPerThread * settings().planned_threads);
  if (recorded->stored_counts && !work.after.empty()) {
    // In a task of its own, since the shader may overwrite the counts that all jobs must agree on.
    work.after = {
        backlog.start({.job = [recorded](uint32_t) { recorded->read_counts(); }, .after = std::move(work.after)})};
    work.count = most_jobs;
  } else {
    if (recorded->stored_counts) recorded->read_counts();
    work.count = recorded->program->job_count(recorded->counts, most_jobs);
  }
  work.job = [recorded, count = work.count](uint32_t job) {
    const ScopedTimer timer(computing_time);
    if (job == 0) recorded->writes.outdate_buffers();
    recorded->program->run(recorded->resources, recorded->counts, job, count);
  };
  backlog.start(std::move(work));
  backlog.throttle();
}

}  // namespace penumbra::exec
