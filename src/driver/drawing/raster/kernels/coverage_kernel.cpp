// Lanes: the pixels of one stamp. The samples that pass must be those that tests/driver/reference finds.
#include "raster/kernels/coverage_kernel.hpp"

#include "raster/kernels/sample_tests.hpp"

namespace penumbra::raster {
namespace {

class CoverageKernel {
 public:
  CoverageKernel(const TestKey& key, Edges edges) : key_(key), edges_(edges) {}

  ir::Function make() {
    const SampleTests tests{code_,
                            key_,
                            code_.load_pointer(call_ + offsetof(CoverageCall, state)),
                            {code_, TileAccess::Unit::kStamp, stamp_number_},
                            call_ + offsetof(CoverageCall, depth),
                            call_ + offsetof(CoverageCall, stencil),
                            code_.load_int(triangle_ + offsetof(TriangleRows, back_facing)) != 0};
    const Bool allowed = code_.load_mask(stamp_ + offsetof(StampInfo, allowed));
    const Float x = lanes_.x + code_.load_float(stamp_ + offsetof(StampInfo, x)),
                y = lanes_.y + code_.load_float(stamp_ + offsetof(StampInfo, y));
    const Pointer results = code_.for_vector(call_ + offsetof(CoverageCall, passed), key_.samples * sizeof(LaneBits));
    Bool new_depths = false;
    for (int sample = 0; sample < key_.samples; ++sample) {
      Bool passed = key_.sample_mask >> sample & 1 ? allowed & is_inside(sample) : Bool(false);
      const Float depth = depth_at_sample(depth_plane(), x, y, key_.position(sample));
      if (!key_.tests_late) {
        passed = tests.run(sample, passed, depth);
      } else if (key_.rejects_early) {  // Only what is hidden already is turned away; the tests proper follow the
                                        // shader.
        const SampleTests::Comparison comparison = tests.compare_depth(sample, depth);
        passed = passed & comparison.passes;
        new_depths = new_depths | (passed & (Int(comparison.incoming) != Int(comparison.stored)));
      }
      if (key_.path == Path::kDeferred)
        tests.access.write(plane_at(call_ + offsetof(CoverageCall, ids), sample),
                           code_.load_word(triangle_ + offsetof(TriangleRows, id)), passed);
      if (key_.path == Path::kInOrder || key_.counts_samples)
        code_.write_mask(results + sample * sizeof(LaneBits), passed);
    }
    if (key_.tests_late && key_.rejects_early)
      code_.write_mask(code_.for_vector(call_ + offsetof(CoverageCall, new_depths), sizeof(LaneBits)), new_depths);
    return code_.finish();
  }

 private:
  DepthPlaneCode depth_plane() {
    const auto field = [&](size_t index) {
      return code_.load_float((triangle_ + offsetof(TriangleRows, plane)).row(index));
    };
    return {field(0), field(1), field(2), field(3), field(4), field(5), field(6)};
  }

  // Set-up has folded the fill rule into each edge, so inside means that no edge is negative.
  Bool is_inside(int sample) {
    if (edges_ == Edges::kNone) return true;
    const auto edge = [&](size_t index) {
      return edges_ == Edges::kSmall ? small_edge(index, sample) : large_edge(index, sample);
    };
    return (edge(0) | edge(1) | edge(2)) > -1;
  }

  // A small triangle's sides and the positions in a tile fit 16 bits, so an edge is one dot product, which fits 31.
  Int small_edge(size_t index, int sample) {
    const pipeline::SamplePosition position = key_.position(sample);
    const Int positions = lanes_.pair + code_.load_int(stamp_ + offsetof(StampInfo, corner_pair)) +
                          (position.x - kCentre.x + ((position.y - kCentre.y) << 16));
    const auto field = [&](size_t rows) { return code_.load_int((triangle_ + rows).row(index)); };
    return Int(apply(ir::Op::kDotPairs, positions, field(offsetof(TriangleRows, steps)))) +
           field(offsetof(TriangleRows, constants));
  }

  // The guard band keeps a and b below 2^24, and an edge that crosses the tile within 2^31 all over it.
  Int large_edge(size_t index, int sample) {
    const Pointer edge = call_ + offsetof(CoverageCall, edges) + index * sizeof(LargeEdge);
    const Int positions = lanes_.pair + code_.load_int(stamp_ + offsetof(StampInfo, corner_pair));
    const Int x = positions >> pipeline::kSubpixelBits & 0xFF, y = positions >> (16 + pipeline::kSubpixelBits);
    return x * code_.load_int(edge + offsetof(LargeEdge, a)) + y * code_.load_int(edge + offsetof(LargeEdge, b)) +
           code_.load_int(edge + offsetof(LargeEdge, at_sample) + (key_.is_multisampled ? sample : 0) * sizeof(int));
  }

  const TestKey& key_;
  Edges edges_;
  ir::KernelBuilder code_;
  Pointer call_ = code_.arguments();
  Pointer item_ = code_.for_vector(call_ + offsetof(CoverageCall, items), sizeof(CoverageItem));
  Int stamp_number_ = code_.load_byte(item_ + offsetof(CoverageItem, stamp));
  Pointer stamp_ = code_.advance(call_ + offsetof(CoverageCall, stamps), stamp_number_, sizeof(StampInfo));
  Pointer triangle_ = code_.advance(call_ + offsetof(CoverageCall, triangles),
                                    code_.load_byte(item_ + offsetof(CoverageItem, lane)), sizeof(uint32_t));
  LanePositions lanes_{code_};
};

}  // namespace

ir::Function make_coverage_kernel(const TestKey& key, Edges edges) { return CoverageKernel(key, edges).make(); }

}  // namespace penumbra::raster
