#include "raster/kernels/tile_access.hpp"

#include <bit>

#include "pipeline/target.hpp"

namespace penumbra::raster {
namespace {

constexpr std::array<Row, 3> kLanePositions = [] {
  std::array<Row, 3> rows{};
  for (int lane = 0; lane < kLanes; ++lane) {
    const int x = address_x(lane) * pipeline::kSubpixels + kCentre.x,
              y = address_y(lane) * pipeline::kSubpixels + kCentre.y;
    rows[0].bits[lane] = std::bit_cast<uint32_t>(static_cast<float>(x));
    rows[1].bits[lane] = std::bit_cast<uint32_t>(static_cast<float>(y));
    rows[2].bits[lane] = x | y << 16;
  }
  return rows;
}();

}  // namespace

LanePositions::LanePositions(ir::KernelBuilder& code) {
  const Pointer rows = code.address_of(kLanePositions.data());
  x = Float(code.load_row(rows.row(0)));
  y = Float(code.load_row(rows.row(1)));
  pair = Int(code.load_row(rows.row(2)));
}

}  // namespace penumbra::raster
