// Where a vector's lanes lie in the planes of a tile, so that one piece of code serves every shape of vector.
#pragma once

#include "ir/kernel_builder.hpp"
#include "pipeline/target.hpp"
#include "raster/tile_layout.hpp"
#include "sample/texel_code.hpp"

namespace penumbra::raster {

using ir::Bool;
using ir::Float;
using ir::Int;
using ir::Pointer;
using ir::Uint;
using ir::Value;
using ir::Words;

class TileAccess {
 public:
  enum class Unit : uint8_t {
    kStamp,  // `place` is the stamp's number.
    kQuad,   // `place` is each lane's address. Quads may repeat if no lane is written twice.
    kPixel,  // Likewise, and only for `write`.
  };

  TileAccess(ir::KernelBuilder& code, Unit unit, Int place) : code_(code), unit_(unit), place_(place) {}

  [[nodiscard]] Value read(Pointer plane) const {
    return unit_ == Unit::kStamp ? code_.read_row(row_in(plane)) : code_.read_quads(plane, place_);
  }

  // `old` is what `read` has given.
  void update(Pointer plane, Value old, Value value, Bool lanes) const {
    if (unit_ == Unit::kStamp) return code_.write_row(row_in(plane), select(lanes, value, old));
    code_.flip_quads(plane, place_, select(lanes, Uint(value) ^ Uint(old), Uint(0U)));
  }

  void write(Pointer plane, Value value, Bool lanes) const {
    if (unit_ == Unit::kStamp) return code_.write_row(row_in(plane), value, lanes);
    if (unit_ == Unit::kQuad) return update(plane, read(plane), value, lanes);
    code_.write_lanes(plane, select(lanes, place_, Int(kSpareStamp * kLanes)), value);
  }

 private:
  [[nodiscard]] Pointer row_in(Pointer plane) const { return code_.advance(plane, place_, sizeof(Row)); }

  ir::KernelBuilder& code_;
  Unit unit_;
  Int place_;
};

// Plane `index` of those that lie from `planes`.
inline Pointer plane_at(Pointer planes, size_t index) { return planes.row(index * kPlaneRows); }

inline constexpr pipeline::SamplePosition kCentre = pipeline::sample_position(1, 0);

// For each lane of a stamp, its pixel's centre from the stamp's corner, in subpixels.
struct LanePositions {
  explicit LanePositions(ir::KernelBuilder& code);
  Float x, y;
  Int pair;
};

}  // namespace penumbra::raster
