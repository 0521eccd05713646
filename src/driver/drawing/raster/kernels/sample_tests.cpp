#include "raster/kernels/sample_tests.hpp"

#include "ir/math.hpp"
#include "raster/depth_formula.hpp"
#include "raster/kernel_arguments.hpp"

namespace penumbra::raster {
namespace {

using pipeline::StencilOp;

// The write mask takes the low eight bits.
Int apply_stencil_op(StencilOp op, Int stored, Int reference) {
  switch (op) {
      // clang-format off
    case StencilOp::kKeep: return stored;
    case StencilOp::kZero: return 0;
    case StencilOp::kReplace: return reference;
    case StencilOp::kIncrement: return min(stored + 1, 255);
    case StencilOp::kDecrement: return max(stored - 1, 0);
    case StencilOp::kInvert: return ~stored;
    case StencilOp::kIncrementWrap: return stored + 1;
    default: return stored - 1;
      // clang-format on
  }
}

}  // namespace

// The sums and differences of positions are exact, so all samples can share the one with the anchor.
Float depth_at_sample(DepthPlaneCode plane, Float x, Float y, pipeline::SamplePosition position) {
  x = x - std::exchange(plane.anchor_x, 0.0F) - static_cast<float>(kCentre.x - position.x);
  y = y - std::exchange(plane.anchor_y, 0.0F) - static_cast<float>(kCentre.y - position.y);
  return evaluate_depth(plane, x, y, ir::fma, ir::clamp);
}

SampleTests::Comparison SampleTests::compare_depth(int sample, Float depth) const {
  const Value stored = access.read(plane_at(depth_planes, sample));
  const Value incoming = sample::depth_to_key(key.depth_info(), depth);
  return {incoming, stored,
          sample::passes(key.depth_compare, incoming, stored, sample::has_narrow_keys(key.depth_info()))};
}

Bool SampleTests::test_stencil(int sample, Bool covered, Bool passes_depth) const {
  const Pointer plane = plane_at(stencil_planes, sample);
  const Int stored(access.read(plane));
  std::array<Bool, 2> passed;
  std::array<Int, 2> updated;
  for (size_t face = 0; face < (key.is_two_sided ? 2 : 1); ++face) {
    using Face = RuntimeState::StencilFace;
    const Pointer numbers = state + offsetof(RuntimeState, stencil) + face * sizeof(Face);
    const Int reference = code.load_int(numbers + offsetof(Face, reference)),
              mask = code.load_int(numbers + offsetof(Face, compare_mask));
    const StencilKey& ops = key.stencil[face];
    const auto after = [&](StencilOp op) { return apply_stencil_op(op, stored, reference); };
    passed[face] = sample::passes(ops.compare, reference & mask, stored & mask);
    const Int result =
        select(passed[face], select(passes_depth, after(ops.on_pass), after(ops.on_depth_fail)), after(ops.on_fail));
    updated[face] = stored ^ ((stored ^ result) & code.load_int(numbers + offsetof(Face, write_mask)));
  }
  const Bool is_back = key.is_two_sided ? back_facing : Bool(false);
  if (key.writes_stencil) access.update(plane, stored, select(is_back, updated[1], updated[0]), covered);
  return covered & select(is_back, passed[1], passed[0]);
}

Bool SampleTests::run(int sample, Bool covered, Float depth) const {
  const Comparison comparison =
      key.depth_format == format::Format::kNone ? Comparison{.passes = true} : compare_depth(sample, depth);
  if (key.tests_depth_bounds) {
    const auto bound = [&](size_t offset) { return Uint(code.load_word(state + offset)); };
    covered = covered & (Uint(comparison.stored) >= bound(offsetof(RuntimeState, min_bound_key))) &
              (Uint(comparison.stored) <= bound(offsetof(RuntimeState, max_bound_key)));
  }
  if (key.tests_stencil) covered = test_stencil(sample, covered, comparison.passes);
  covered = covered & comparison.passes;
  if (key.writes_depth) access.update(plane_at(depth_planes, sample), comparison.stored, comparison.incoming, covered);
  return covered;
}

}  // namespace penumbra::raster
