// All that follows from a draw's program, state and target, worked out once for the draws that share them.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "base/rect.hpp"
#include "geometry/stage.hpp"
#include "raster/fragment_stage.hpp"
#include "raster/kernel_arguments.hpp"
#include "raster/keys.hpp"

namespace penumbra::raster {

// Roughly, in vector instructions. They choose between the shapes of vector, which all give the same result.
struct ShadingCosts {
  uint32_t of_stamp;          // Shading one, given its triangle's set-up.
  uint32_t of_group;          // That set-up, which all the stamps of a triangle share.
  uint32_t of_packed_vector;  // Shading one, with a set-up for each of its quads or pixels.
};

struct Setup : TestKey {
  // `samples_passed` may be null.
  Setup(const FragmentStage& stage, const pipeline::State& state, const pipeline::Target& target,
        const sample::Descriptor* const* textures, std::atomic<uint64_t>* samples_passed);

  [[nodiscard]] bool uses_depth() const { return depth_format != format::Format::kNone; }
  // Stencil apart, whether every test comes down to one comparison of keys that fit 31 bits.
  [[nodiscard]] bool has_simple_depth() const;

  [[nodiscard]] const jit::Kernel& coverage_kernel(Edges edges, bool with_stencil) const {
    return (*coverage_kernels_)[static_cast<size_t>(edges) + (with_stencil ? kKindsOfEdges : 0)];
  }
  // Unless the path is Path::kNoShading.
  [[nodiscard]] const jit::Kernel& fragment_kernel(Shape shape, LateTests late_tests) const {
    return (
        *fragment_kernels_)[static_cast<size_t>(shape) + (tests_late ? static_cast<size_t>(late_tests) * kShapes : 0)];
  }

  const FragmentStage* stage;
  const pipeline::State* state;
  std::atomic<uint64_t>* samples_passed;
  Rect bounds;         // The target, cut by the scissor.
  Rect filled_bounds;  // Also cut by the viewport, which wide points and lines may overhang.
  ShadingKey shading;
  RuntimeState runtime;
  uint32_t written_colors = 0;      // A bit for each draw buffer.
  bool shades_with_depths = false;  // Whether the fragment kernels read FragmentCall::planes.
  ShadingCosts costs{};

 private:
  void describe_depth(const pipeline::Target& target);
  void describe_stencil();
  void describe_colors(const pipeline::Target& target);
  void choose_path(const pipeline::Target& target);
  void find_coverage_kernels();
  void find_fragment_kernels(const sample::Descriptor* const* textures);

  std::shared_ptr<const shading::Variant> coverage_kernels_, fragment_kernels_;
};

// Geometry passes a draw's set-up along with its triangles, knowing only its own part.
struct DrawSetup : geometry::Setup {
  raster::Setup raster;

  static const raster::Setup& of(const geometry::Draw& draw) {
    return static_cast<const DrawSetup*>(draw.setup)->raster;
  }
};

// The bits of a texel that a mask of channels covers. Padding goes with any channel.
resource::Texel channel_bits(const format::Info& info, uint8_t channels);

}  // namespace penumbra::raster
