// The clusters of a draw, kept with its vertex buffer for as long as nothing that they were made from changes.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "geometry/clusters.hpp"

namespace penumbra::geometry {

// Any thread may use it.
class Mesh {
 public:
  // Null if the draw's triangles cannot be kept.
  static std::shared_ptr<Mesh> find(const Draw& draw);

  // Takes the chunks of a part, and tells their buffers at its end which bytes the mesh depends on. A write to those
  // drops the mesh, and its count of uses with it.
  class Sources {
   public:
    explicit Sources(const Draw& draw) : draw_(draw) {}
    Sources(const Sources&) = delete;
    Sources& operator=(const Sources&) = delete;
    ~Sources();
    void add(const Chunk& chunk);

   private:
    const Draw& draw_;
    uint32_t lowest_ = UINT32_MAX, highest_ = 0;
  };

  explicit Mesh(uint32_t part_count) : parts_(part_count) {}

  // `part` is one instance of kPrimitivesInPart triangles, or of the last ones. Null unless it has been drawn often
  // enough to earn its clusters.
  const std::vector<ClusterGroup>* clusters(const Slice& part, const FixedRows& fixed);

 private:
  struct Part {
    std::atomic<uint32_t> uses = 0;
    std::atomic<bool> is_ready = false;
    std::vector<ClusterGroup> groups;
  };

  std::vector<Part> parts_;
};

}  // namespace penumbra::geometry
