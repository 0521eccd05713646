// The vertices of each primitive mode (GL 3.3 compatibility, section 2.6.1), and their sharing within a chunk.
#include "geometry/assembler.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace penumbra::geometry {
namespace {

using pipeline::Primitive;

// Positions in a segment's indices.
struct Assembled {
  std::array<uint32_t, kMaxCorners> at;
  uint8_t flags = kAllEdges | kRestartsStipple;
};

constexpr uint8_t start_flag(bool starts) { return starts ? kRestartsStipple : 0; }

// Both halves keep the quad's provoking vertex: `a` under the first convention, `d` under the last.
Assembled half_of_quad(uint32_t a, uint32_t b, uint32_t c, uint32_t d, bool second_half, bool first_provokes) {
  if (first_provokes) return second_half ? Assembled{{a, c, d}, 6} : Assembled{{a, b, c}, 3 | kRestartsStipple};
  return second_half ? Assembled{{b, c, d}, 3} : Assembled{{a, b, d}, 5 | kRestartsStipple};
}

Assembled part_of_polygon(uint32_t p, uint32_t count, bool first_provokes) {
  const int opening = p == 0, closing = p + 3 == count;
  const uint8_t start = start_flag(p == 0);
  if (first_provokes) return {{0, p + 1, p + 2}, static_cast<uint8_t>(opening | 2 | closing << 2 | start)};
  return {{p + 1, p + 2, 0}, static_cast<uint8_t>(1 | closing << 1 | opening << 2 | start)};
}

Assembled part_of_strip_with_adjacency(uint32_t p, uint32_t count, bool first_provokes) {
  const uint32_t i = 2 * p;
  const uint32_t before = p == 0 ? 1 : i - 2;
  const uint32_t after = i + 8 > count ? i + 5 : i + 6;
  if (p % 2 == 0) return {{i, before, i + 2, after, i + 4, i + 3}};
  if (first_provokes) return {{i, i + 3, i + 4, after, i + 2, before}};
  return {{i + 2, before, i, i + 3, i + 4, after}};
}

// Primitive `p` of a segment of `count` indices.
template <Primitive kMode>
[[gnu::always_inline]] inline Assembled assemble(uint32_t p, uint32_t count, bool first_provokes) {
  using enum Primitive;
  const uint32_t odd = p & 1;
  if constexpr (kMode == kLineLoop) {
    return {{p, p + 1 == count ? 0 : p + 1}, start_flag(p == 0)};
  } else if constexpr (kMode == kLineStrip || kMode == kLineStripAdjacency) {
    return {{p, p + 1, p + 2, p + 3}, start_flag(p == 0)};
  } else if constexpr (kMode == kTriangleStrip) {
    return first_provokes ? Assembled{{p, p + 1 + odd, p + 2 - odd}} : Assembled{{p + odd, p + 1 - odd, p + 2}};
  } else if constexpr (kMode == kTriangleFan) {
    return first_provokes ? Assembled{{p + 1, p + 2, 0}} : Assembled{{0, p + 1, p + 2}};
  } else if constexpr (kMode == kQuads) {
    const uint32_t i = 2 * (p - odd);
    return half_of_quad(i, i + 1, i + 2, i + 3, odd, first_provokes);
  } else if constexpr (kMode == kQuadStrip) {
    const uint32_t i = p - odd;
    return first_provokes ? half_of_quad(i, i + 1, i + 3, i + 2, odd, true)
                          : half_of_quad(i + 2, i, i + 1, i + 3, odd, false);
  } else if constexpr (kMode == kPolygon) {
    return part_of_polygon(p, count, first_provokes);
  } else if constexpr (kMode == kTriangleStripAdjacency) {
    return part_of_strip_with_adjacency(p, count, first_provokes);
  } else {
    const uint32_t i = p * corner_count(kMode);
    return {{i, i + 1, i + 2, i + 3, i + 4, i + 5}};
  }
}

constexpr bool is_list(Primitive mode) {
  using enum Primitive;
  return mode == kPoints || mode == kLines || mode == kTriangles || mode == kLinesAdjacency ||
         mode == kTrianglesAdjacency;
}

}  // namespace

void Chunk::pad(int corner_count) {
  std::fill_n(&vertex_ids[vertex_count], kLanes, vertex_ids[vertex_count - 1]);
  std::fill_n(&instance_ids[vertex_count], kLanes, instance_ids[vertex_count - 1]);
  for (int k = 0; k < corner_count; ++k) std::memset(&corners[k][primitive_count], 0, kLanes);
}

std::array<int, 3> drawn_corners(Primitive mode) {
  if (corner_count(mode) == 4) return {1, 2, 0};
  if (corner_count(mode) == kMaxCorners) return {0, 2, 4};
  return {0, 1, 2};
}

std::array<int, 3> provoking_corner_first(const Draw& draw) {
  const std::array<int, 3> order = drawn_corners(draw.call.primitive);
  return draw.setup->state->primitive.first_vertex_provokes ? order : std::array{order[2], order[0], order[1]};
}

Assembler::Assembler(const Slice& slice)
    : slice_(slice),
      call_(slice.draw->call),
      corner_count_(corner_count(call_.primitive)),
      first_provokes_(slice.draw->setup->state->primitive.first_vertex_provokes),
      whole_draw_{0, call_.count, 0, primitive_count(call_.primitive, call_.count)},
      instance_(slice.first_instance) {
  start_instance();
}

void Assembler::start_instance() {
  primitive_ = slice_.first_primitive;
  segment_ = &whole_draw_;
  if (!slice_.topology) return;
  const std::vector<Segment>& segments = slice_.topology->segments;
  segment_ = &*std::partition_point(segments.begin(), segments.end(), [&](const Segment& segment) {
    return segment.first_primitive + segment.primitive_count <= primitive_;
  });
}

bool Assembler::fill(Chunk& chunk) {
  const uint32_t end = slice_.first_primitive + slice_.primitive_count;
  if (instance_ - slice_.first_instance == slice_.instance_count) return false;
  const bool from_start = primitive_ == slice_.first_primitive;
  chunk.vertex_count = chunk.primitive_count = 0;
  while (primitive_ < end && chunk.vertex_count + corner_count_ <= Chunk::kMaxVertices &&
         chunk.primitive_count < Chunk::kMaxPrimitives) {
    if (primitive_ == segment_->first_primitive + segment_->primitive_count) ++segment_;
    append_from_segment(chunk);
  }
  std::fill_n(chunk.instance_ids.data(), chunk.vertex_count, instance_);
  if (primitive_ == end) {
    ++instance_;
    if (from_start) repeat_first_instance(chunk);
    start_instance();
  }
  chunk.pad(corner_count_);
  return true;
}

void Assembler::append_from_segment(Chunk& chunk) {
  static constexpr auto kByMode = []<size_t... kModes>(std::index_sequence<kModes...>) {
    return std::array{&Assembler::append_shared<static_cast<Primitive>(kModes)>...};
  }(std::make_index_sequence<static_cast<size_t>(Primitive::kTriangleStripAdjacency) + 1>());

  const uint32_t end =
      std::min(slice_.first_primitive + slice_.primitive_count, segment_->first_primitive + segment_->primitive_count);
  const uint32_t wanted = std::min(end - primitive_, Chunk::kMaxPrimitives - chunk.primitive_count);
  const Primitive mode = call_.primitive;
  const uint32_t added = !slice_.draw->indices && is_list(mode)
                             ? append_consecutive(chunk, wanted)
                             : (this->*kByMode[static_cast<size_t>(mode)])(chunk, wanted);

  // gl_PrimitiveID counts whole quads and polygons.
  uint32_t* const ids = &chunk.primitive_ids[chunk.primitive_count];
  const int halves = mode == Primitive::kQuads || mode == Primitive::kQuadStrip;
  const uint32_t first = primitive_;
  if (mode == Primitive::kPolygon)
    std::fill_n(ids, added, slice_.topology ? static_cast<uint32_t>(segment_ - slice_.topology->segments.data()) : 0);
  else
    for (uint32_t i = 0; i < added; ++i) ids[i] = (first + i) >> halves;
  chunk.primitive_count += added;
  primitive_ += added;
}

template <Primitive kMode>
uint32_t Assembler::append_shared(Chunk& chunk, uint32_t wanted) {
  constexpr int kCorners = corner_count(kMode);
  // Locals, because the byte stores below could alias anything.
  const size_t index_size = slice_.draw->indices ? call_.index_size : 0;
  const std::byte* const indices =
      index_size ? slice_.draw->indices->data() + call_.index_offset + segment_->first_index * index_size : nullptr;
  const auto index_mask = static_cast<uint32_t>((uint64_t{1} << (8 * index_size)) - 1);
  const auto base = static_cast<uint32_t>(call_.base_vertex);
  const uint32_t first = primitive_ - segment_->first_primitive;
  const uint32_t index_count = segment_->index_count;
  const uint32_t most_vertices = Chunk::kMaxVertices - kCorners;
  const bool first_provokes = first_provokes_;
  const uint32_t at = chunk.primitive_count;

  uint32_t vertices = chunk.vertex_count;
  uint32_t added = 0;
  for (; added < wanted && vertices <= most_vertices; ++added) {
    const Assembled primitive = assemble<kMode>(first + added, index_count, first_provokes);
#pragma unroll
    for (int k = 0; k < kCorners; ++k) {
      uint32_t id = primitive.at[k];
      if (indices) {
        std::memcpy(&id, indices + id * index_size, sizeof id);
        id &= index_mask;
      }
      id += base;
      // No branches: whether a vertex is new cannot be predicted. A stale entry finds the new vertex or another id.
      uint8_t& recent = recent_[id % recent_.size()];
      chunk.vertex_ids[vertices] = id;
      const uint32_t candidate = std::min<uint32_t>(recent, vertices);
      const uint32_t local = __builtin_unpredictable(chunk.vertex_ids[candidate] == id) ? candidate : vertices;
      vertices += local == vertices;
      chunk.corners[k][at + added] = recent = static_cast<uint8_t>(local);
    }
    chunk.flags[at + added] = primitive.flags;
  }
  chunk.vertex_count = vertices;
  return added;
}

// A list without indices shares nothing, and is the whole of its chunk.
uint32_t Assembler::append_consecutive(Chunk& chunk, uint32_t wanted) {
  const auto corners = static_cast<uint32_t>(corner_count_);
  const uint32_t added = std::min(wanted, Chunk::kMaxVertices / corners);
  const uint32_t first = static_cast<uint32_t>(call_.base_vertex) + primitive_ * corners;
  for (uint32_t i = 0; i < added * corners; ++i) chunk.vertex_ids[i] = first + i;
  for (uint32_t k = 0; k < corners; ++k)
    for (uint32_t i = 0; i < added; ++i) chunk.corners[k][i] = static_cast<uint8_t>(i * corners + k);
  std::memset(chunk.flags.data(), kAllEdges | kRestartsStipple, added);
  chunk.vertex_count = added * corners;
  return added;
}

// Fills the vectors with further instances of a small mesh, doubling what the chunk holds.
void Assembler::repeat_first_instance(Chunk& chunk) {
  const uint32_t vertices = chunk.vertex_count, primitives = chunk.primitive_count;
  const uint32_t left = slice_.first_instance + slice_.instance_count - instance_;
  if (left == 0) return;
  const uint32_t total = std::min({left + 1, Chunk::kMaxVertices / vertices, Chunk::kMaxPrimitives / primitives});
  for (uint32_t have = 1; have < total; have *= 2) {
    const uint32_t more = std::min(have, total - have);
    const uint32_t vertex_at = have * vertices, new_vertices = more * vertices;
    const uint32_t primitive_at = have * primitives, new_primitives = more * primitives;
    for (uint32_t i = 0; i < new_vertices; ++i) {
      chunk.vertex_ids[vertex_at + i] = chunk.vertex_ids[i];
      chunk.instance_ids[vertex_at + i] = chunk.instance_ids[i] + have;
    }
    for (int k = 0; k < corner_count_; ++k)
      for (uint32_t i = 0; i < new_primitives; ++i)
        chunk.corners[k][primitive_at + i] = static_cast<uint8_t>(chunk.corners[k][i] + vertex_at);
    std::copy_n(chunk.primitive_ids.data(), new_primitives, &chunk.primitive_ids[primitive_at]);
    std::copy_n(chunk.flags.data(), new_primitives, &chunk.flags[primitive_at]);
  }
  chunk.vertex_count = total * vertices;
  chunk.primitive_count = total * primitives;
  instance_ += total - 1;
}

}  // namespace penumbra::geometry
