// Snapshots the draws of one pass. It copies only what differs from the draw before.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "base/memory.hpp"
#include "exec/bound_resources.hpp"
#include "exec/buffer_reads.hpp"
#include "exec/indirect_draws.hpp"
#include "exec/queue.hpp"
#include "geometry/stage.hpp"
#include "raster/setup.hpp"

namespace penumbra::exec {

// What it records lives as long as it does.
class DrawRecorder {
 public:
  explicit DrawRecorder(std::shared_ptr<const pipeline::Target> target) : target_(std::move(target)) {}

  // Null if the draw can have no effect.
  const geometry::Draw* record(const DrawDescription& state, const DrawArguments& arguments);
  // Follows `record`, which gave the pattern.
  IndirectDraws& record_indirect(const geometry::Draw& pattern, const IndirectCommands& commands);

  // A bit for each attachment that the last draw may write.
  [[nodiscard]] uint32_t written_attachments() const { return written_attachments_; }
  [[nodiscard]] bool geometry_reads_textures() const { return geometry_reads_textures_; }
  [[nodiscard]] const pipeline::Target& target() const { return *target_; }
  [[nodiscard]] BufferReads& buffers() { return buffers_; }
  [[nodiscard]] Arena& arena() { return arena_; }
  [[nodiscard]] size_t bytes() const { return arena_.bytes() + setups_.size() * sizeof(raster::DrawSetup); }

 private:
  void update_setup(const DrawDescription& state);
  const raster::DrawSetup& add_setup(const DrawDescription& draw, const pipeline::State& state);
  const geometry::Draw* copy_for_viewports(const geometry::Draw& draw);
  void update_streams(const std::shared_ptr<const pipeline::VertexArrays>& arrays);
  const uint32_t* constant_attributes(const pipeline::AttributeValues* values);
  resource::BufferStorage* read_indices(const resource::Buffer& buffer, pipeline::DrawCall& call);
  void note_vertex_reads(const geometry::Draw& draw);
  const uint32_t* share_or_copy(std::span<const uint32_t> words, std::span<const uint32_t>& last);

  std::shared_ptr<const pipeline::Target> target_;
  Arena arena_;
  BufferReads buffers_;
  BoundResources resources_{*target_, arena_, buffers_};
  std::vector<std::shared_ptr<const void>> kept_;

  std::list<IndirectDraws> indirect_draws_;
  std::deque<raster::DrawSetup> setups_;
  const raster::DrawSetup* setup_ = nullptr;
  std::vector<const raster::DrawSetup*> viewport_setups_;  // Empty unless the program chooses among some that differ.
  uint64_t texture_keys_version_ = 0;
  const DrawKernels* program_ = nullptr;
  uint32_t written_attachments_ = 0;
  uint64_t attributes_read_ = 0;
  bool geometry_reads_textures_ = false;

  std::shared_ptr<const pipeline::VertexArrays> arrays_;
  std::span<const geometry::Stream> streams_;
  std::array<BufferReads::Held*, ir::kAttributesWithHalves> stream_buffers_{};
  uint64_t streamed_attributes_ = 0;
  BufferReads::Held* index_buffer_ = nullptr;
  std::span<const uint32_t> uniforms_, attribute_values_;
};

}  // namespace penumbra::exec
