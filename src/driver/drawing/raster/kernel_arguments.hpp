// What the rasteriser hands to its kernels, which find these fields by their offsets. Positions are in subpixels from
// the tile's corner.
#pragma once

#include <array>
#include <cstdint>

#include "ir/slots.hpp"
#include "raster/tile_layout.hpp"
#include "resource/image_tiles.hpp"
#include "shading/resources.hpp"

namespace penumbra::raster {

// The numbers of a draw's state, which leave its kernels the same.
struct RuntimeState {
  struct StencilFace {
    uint32_t reference, compare_mask, write_mask;
  };
  std::array<StencilFace, 2> stencil{};  // Front, then back.
  uint32_t min_bound_key = 0, max_bound_key = 0;
  float lowest_depth = 0, highest_depth = 1;
  std::array<float, 4> blend_constant{};
  int32_t target_height = 0;
};

// How a coverage kernel finds the samples that its triangle covers.
enum class Edges : uint8_t {
  kNone,   // It covers them all.
  kSmall,  // From TriangleRows.
  kLarge,  // From CoverageCall::edges.
};
inline constexpr int kKindsOfEdges = 3;

// Sixteen triangles, one in each lane.
struct TriangleRows {
  std::array<Row, 3> steps, constants;  // Of each edge of a small triangle: (a, b) as a pair, and c.
  resource::DepthPlaneOf<Row> plane;
  Row id;           // Its place in the run, plus the run's first id on the deferred path.
  Row back_facing;  // Not 0 if it is.
};

// A large triangle's edge within one tile, divided through by kSubpixels so that it steps by pixels in 32 bits.
struct LargeEdge {
  int a = 0, b = 0;
  int at_sample[resource::kMaxSamples] = {};  // In the tile's first pixel.
  int least = 0, most = 0;                    // Over the first stamp.
};

struct StampInfo {
  uint32_t corner_pair;  // x and y.
  float x, y;
  LaneBits allowed;  // The pixels that the scissor, the viewport and the polygon stipple leave.
};

// A stamp that a triangle may touch.
struct CoverageItem {
  uint8_t stamp, lane;
};

// A coverage kernel tests an item with each vector. All that it needs lies in one piece, so that it has few pointers to
// keep.
struct CoverageCall {
  static constexpr size_t kMostItems = size_t{kLanes} * kStamps;
  using Planes = std::array<Row, resource::kMaxSamples * kPlaneRows>;

  TriangleRows triangles;
  std::array<LargeEdge, 3> edges;
  const RuntimeState* state;
  std::array<StampInfo, kStamps> stamps;
  std::array<CoverageItem, kMostItems + kLanes> items;
  // Out, in order or if samples are counted: for each item, the lanes that pass in each sample.
  std::array<LaneBits, kMostItems * resource::kMaxSamples> passed;
  // Out, if the tests proper come late: for each item, the lanes that pass with a depth other than the stored one.
  std::array<LaneBits, kMostItems> new_depths;
  Planes depth, stencil, ids;
};

// How the fragments of a vector lie.
enum class Shape : uint8_t {
  kStamp,   // One triangle, one stamp. The stamps of a triangle are a group.
  kPacked,  // A triangle and a place for each quad, or for each lane if the path is deferred and needs no quads.
};
inline constexpr int kShapes = 2;

// Which of the tests that follow the shader are needed.
enum class LateTests : uint8_t { kAll, kWithoutStencil, kNone };
inline constexpr int kKindsOfLateTests = 3;

struct StampGroup {
  uint32_t triangle;  // An index into the run.
  uint32_t number;    // Its own, within the call.
};

inline constexpr uint32_t kMostPackedVectors = 32;  // In one call.

struct PackedFragments {
  static constexpr int kSamplesShift = 16;
  Row places;     // An address, under a bit for each sample that is covered.
  Row triangles;  // Indices into the run.
};

struct PaddedDepthPlane {
  resource::DepthPlane plane;
  float padding;
};

struct FragmentCall {
  shading::Resources resources;
  const RuntimeState* state;
  const geometry::Triangle* triangles;
  const geometry::ScreenVertex* vertices;
  const float* varyings;
  uint32_t varying_stride;
  int32_t tile_x, tile_y;  // In pixels.
  std::array<Row*, ir::kDrawBuffers> colors;
  Row *depth, *stencil;

  const StampGroup* groups;
  // PackedFragments; or for each stamp its number, then the LaneBits of each sample.
  const void* items;
  // If the kernel needs depths: for each group, quad or lane.
  const PaddedDepthPlane* planes;
  // Out, if samples are counted after the shader: for each vector, the lanes that pass in each sample.
  LaneBits* passed;
};

}  // namespace penumbra::raster
