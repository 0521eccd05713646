// Counts primitives and finds restart indices.
#include "geometry/topology.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace penumbra::geometry {
namespace {

// The first position from `from` on that holds `wanted`, or `count`. Indices may lie at any alignment.
template <class Index>
uint32_t find_index(const std::byte* indices, uint32_t from, uint32_t count, Index wanted) {
  const auto at = [&](size_t position) {
    Index index;
    std::memcpy(&index, indices + position * sizeof index, sizeof index);
    return index;
  };
  // Blocks without an early exit become vector code.
  constexpr uint32_t kBlock = 32;
  for (; count - from >= kBlock; from += kBlock) {
    Index matches = 0;
    for (size_t i = 0; i < kBlock; ++i) matches |= at(from + i) == wanted;
    if (matches) break;
  }
  while (from < count && at(from) != wanted) ++from;
  return from;
}

template <class Index>
std::shared_ptr<const Topology> split_at_restarts(const Draw& draw) {
  const pipeline::DrawCall& call = draw.call;
  if (call.restart_index > std::numeric_limits<Index>::max()) return nullptr;
  const std::byte* const indices = draw.indices->data() + call.index_offset;
  const auto restart = static_cast<Index>(call.restart_index);
  uint32_t end = find_index(indices, 0, call.count, restart);
  if (end == call.count) return nullptr;

  auto topology = std::make_shared<Topology>();
  for (uint32_t first = 0;; end = find_index(indices, first, call.count, restart)) {
    const uint32_t primitives = primitive_count(call.primitive, end - first);
    if (primitives) topology->segments.push_back({first, end - first, topology->primitive_count, primitives});
    topology->primitive_count += primitives;
    if (end == call.count) return topology;
    first = end + 1;
  }
}

}  // namespace

uint32_t primitive_count(pipeline::Primitive mode, uint32_t indices) {
  const auto beyond = [&](uint32_t shared) { return std::max(indices, shared) - shared; };
  using enum pipeline::Primitive;
  switch (mode) {
    case kPoints:
      return indices;
    case kLines:
      return indices / 2;
    case kLineLoop:
      return indices < 2 ? 0 : indices;
    case kLineStrip:
      return beyond(1);
    case kTriangles:
      return indices / 3;
    case kTriangleStrip:
    case kTriangleFan:
    case kPolygon:
      return beyond(2);
    case kQuads:
      return indices / 4 * 2;
    case kQuadStrip:
      return beyond(2) / 2 * 2;
    case kLinesAdjacency:
      return indices / 4;
    case kLineStripAdjacency:
      return beyond(3);
    case kTrianglesAdjacency:
      return indices / 6;
    case kTriangleStripAdjacency:
      return beyond(4) / 2;
  }
  return 0;
}

uint32_t first_vertex_id(const Draw& draw) {
  uint32_t index = 0;
  if (draw.indices) std::memcpy(&index, draw.indices->data() + draw.call.index_offset, draw.call.index_size);
  return index + static_cast<uint32_t>(draw.call.base_vertex);
}

std::shared_ptr<const Topology> find_restarts(const Draw& draw) {
  if (!draw.indices || !draw.call.restart) return nullptr;
  if (draw.call.index_size == 1) return split_at_restarts<uint8_t>(draw);
  return draw.call.index_size == 2 ? split_at_restarts<uint16_t>(draw) : split_at_restarts<uint32_t>(draw);
}

}  // namespace penumbra::geometry
