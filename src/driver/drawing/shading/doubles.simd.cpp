// Lanes: one invocation each. The compiler makes vectors of these loops.
#include "shading/doubles.hpp"

#include <utility>

namespace penumbra::shading::PENUMBRA_ISA {
namespace {

template <ir::DoubleOp kOp>
void operate_on_lanes(const void* first, void* second, uint32_t lanes) {
  constexpr int kHalf = kLanes / 2;
  const auto* __restrict const operands = static_cast<const Row*>(first);
  auto* __restrict const result = static_cast<Row*>(second);
  for (int start = 0; start < kLanes; start += kHalf) {
    if ((lanes >> start & 0xFF) == 0) continue;
    for (int lane = start; lane < start + kHalf; ++lane) {
      const auto operand = [&](size_t k) {
        return operands[2 * k].bits[lane] | uint64_t{operands[2 * k + 1].bits[lane]} << 32;
      };
      const uint64_t bits = ir::evaluate(kOp, operand(0), operand(1), operand(2));
      result[0].bits[lane] = static_cast<uint32_t>(bits);
      result[1].bits[lane] = static_cast<uint32_t>(bits >> 32);
    }
  }
}

template <size_t... kOps>
constexpr std::array<ir::Helper, sizeof...(kOps)> helpers(std::index_sequence<kOps...> /*ops*/) {
  return {operate_on_lanes<ir::DoubleOp{kOps}>...};
}

}  // namespace

ir::Helper double_helper(ir::DoubleOp op) {
  constexpr auto kHelpers = helpers(std::make_index_sequence<ir::kDoubleOps>());
  return kHelpers[static_cast<size_t>(op)];
}

}  // namespace penumbra::shading::PENUMBRA_ISA
