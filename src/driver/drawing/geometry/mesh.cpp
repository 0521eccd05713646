// Finds meshes by what they were made from.
#include "geometry/mesh.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <unordered_map>

#include "base/assert.hpp"
#include "base/fork.hpp"
#include "geometry/vertex_shading.hpp"

namespace penumbra::geometry {
namespace {

// Making clusters costs what a few draws save, so what is rewritten each frame and drawn twice must not get them.
constexpr uint32_t kUsesThatEarnClusters = 3;
constexpr size_t kMostKeyedStreams = 4;
// A program that draws ever new ranges of one buffer must not fill the memory. A buffer's meshes are forgotten when
// they have more triangles than this many times its bytes, which any number of them has only by overlapping.
constexpr uint64_t kMostTrianglesPerByte = 2;
constexpr uint64_t kTrianglesAlwaysKept = 1U << 16;
constexpr uint64_t kOverheadInTriangles = 64;

// It has no padding, so its bytes are hashed.
struct MeshKey {
  struct KeyedStream {
    uint64_t version;
    int64_t offset;
    uint32_t stride, format;
    uint64_t components_read;
    bool operator==(const KeyedStream&) const = default;
  };

  std::array<KeyedStream, kMostKeyedStreams> streams;
  uint64_t index_version, index_offset;
  uint32_t count, restart_index;
  int32_t base_vertex;
  uint32_t modes;

  bool operator==(const MeshKey&) const = default;
};
static_assert(std::has_unique_object_representations_v<MeshKey>);

struct HashOfKey {
  size_t operator()(const MeshKey& key) const {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&key), sizeof key});
  }
};

// The derived data of one generation of a buffer.
struct MeshStore final : resource::DerivedData {
  Mutex mutex;
  std::unordered_map<MeshKey, std::shared_ptr<Mesh>, HashOfKey> meshes;
  uint64_t triangles = 0;
};

// Returns the storage that keeps the mesh, or null.
resource::BufferStorage* make_key(const Draw& draw, MeshKey& key) {
  const pipeline::DrawCall& call = draw.call;
  const VertexKernel& kernel = draw.setup->program->placement_kernel;
  if (draw.indices && draw.indices->is_pinned()) return nullptr;
  const auto modes = std::array<uint8_t, 4>{
      static_cast<uint8_t>(call.primitive), call.index_size, call.restart,
      static_cast<uint8_t>(draw.setup->state->primitive.first_vertex_provokes | (kernel.vertex_id != kAbsent) << 1)};
  key = {{},
         draw.indices ? draw.indices->version() : 0,
         call.index_offset,
         call.count,
         call.restart_index,
         call.base_vertex,
         std::bit_cast<uint32_t>(modes)};

  resource::BufferStorage* keeper = nullptr;
  size_t count = 0;
  for (const AttributeRows& read : kernel.attributes) {
    const Stream* const stream = stream_of(draw, read.attribute);
    if (!stream || stream->divisor) continue;
    if (count == kMostKeyedStreams || stream->storage->is_pinned()) return nullptr;
    uint64_t components = 0;
    for (const RowIndex row : read.rows) components = components << 1 | (row != kAbsent);
    key.streams[count++] = {stream->storage->version(), stream->offset, stream->stride,
                            std::bit_cast<uint32_t>(stream->format), components};
    // The newest is the likeliest to change again, and takes the mesh with it then.
    if (!keeper || stream->storage->version() > keeper->version()) keeper = stream->storage;
  }
  return keeper;
}

}  // namespace

std::shared_ptr<Mesh> Mesh::find(const Draw& draw) {
  MeshKey key;
  resource::BufferStorage* const keeper = make_key(draw, key);
  if (!keeper) return nullptr;
  const uint64_t triangles = primitive_count(draw.call.primitive, draw.call.count);
  const uint64_t most_triangles = kTrianglesAlwaysKept + kMostTrianglesPerByte * keeper->size();
  if (triangles > most_triangles) return nullptr;

  auto store = std::static_pointer_cast<MeshStore>(keeper->derived());
  if (!store) keeper->set_derived(store = std::make_shared<MeshStore>());
  const std::scoped_lock lock(store->mutex);
  if (const auto found = store->meshes.find(key); found != store->meshes.end()) return found->second;
  if (store->triangles + triangles > most_triangles) {
    store->meshes.clear();
    store->triangles = 0;
  }
  store->triangles += triangles + kOverheadInTriangles;
  return store->meshes.emplace(key, std::make_shared<Mesh>(triangles / kPrimitivesInPart + 1)).first->second;
}

void Mesh::Sources::add(const Chunk& chunk) {
  uint32_t lowest = lowest_, highest = highest_;
  for (const uint32_t id : std::span(chunk.vertex_ids.data(), chunk.vertex_count))
    lowest = std::min(lowest, id), highest = std::max(highest, id);
  lowest_ = lowest, highest_ = highest;
}

Mesh::Sources::~Sources() {
  const Draw& draw = draw_;
  for (const AttributeRows& read : draw.setup->program->placement_kernel.attributes) {
    const Stream* const stream = stream_of(draw, read.attribute);
    if (!stream || stream->divisor) continue;
    // An element whose address overflows lies outside any buffer.
    const auto address = [&](uint32_t id, int64_t within) {
      const __int128 exact = __int128{id} * stream->stride + stream->offset + within;
      return static_cast<int64_t>(std::min<__int128>(exact, INT64_MAX));
    };
    stream->storage->note_derived_from(address(lowest_, 0),
                                       address(highest_, static_cast<int64_t>(stream->format.bytes())));
  }
  const auto first_index = static_cast<int64_t>(draw.call.index_offset);
  if (draw.indices)
    draw.indices->note_derived_from(first_index, first_index + int64_t{draw.call.count} * draw.call.index_size);
}

const std::vector<ClusterGroup>* Mesh::clusters(const Slice& part, const FixedRows& fixed) {
  PENUMBRA_ASSERT(part.first_primitive % kPrimitivesInPart == 0 &&
                  part.first_primitive / kPrimitivesInPart < parts_.size());
  Part& own = parts_[part.first_primitive / kPrimitivesInPart];
  if (own.is_ready.load(std::memory_order_acquire)) return &own.groups;
  // While one thread makes them, the others do without.
  if (own.uses >= kUsesThatEarnClusters || ++own.uses != kUsesThatEarnClusters) return nullptr;
  own.groups = make_clusters(part, fixed);
  own.is_ready.store(true, std::memory_order_release);
  return &own.groups;
}

}  // namespace penumbra::geometry
