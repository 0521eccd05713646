// A fragment shader's inputs. A lane's values depend on its triangle and pixel alone, never on the shape of its vector.
// What depends on the triangle alone is done once for each group where the vector has only one.
#pragma once

#include <array>
#include <optional>

#include "raster/fragment_stage.hpp"
#include "raster/kernels/sample_tests.hpp"

namespace penumbra::raster {

// In each lane.
struct FragmentPlace {
  Int triangle;               // Its index in the run.
  Int plane_index;            // Into FragmentCall::planes.
  Float x, y;                 // The pixel's centre.
  std::optional<int> sample;  // Set if the shader runs for that one alone.
};

class Interpolator {
 public:
  Interpolator(ir::KernelBuilder& code, Pointer call, const FragmentInterface& interface, const TestKey& tests,
               bool needs_quads, const FragmentPlace& place);

  // `row` counts the shader's inputs, of which the varyings come first.
  Value input(uint32_t row, ir::Slot slot);
  // As Op::kInputAt.
  [[nodiscard]] Value input_at(uint32_t row, ir::InputPlace place, Value a, Value b) const;

  [[nodiscard]] Bool back_facing() const { return back_facing_; }
  [[nodiscard]] DepthPlaneCode depth_plane() const;

 private:
  // Twice the areas that a point cuts the triangle into, each opposite its vertex.
  using Areas = std::array<Float, 3>;
  // An area is a * x + b * y + c.
  struct Edge {
    Float a, b, c;
  };
  // The shares of the second and third vertices.
  using Weights = std::array<Float, 2>;

  [[nodiscard]] pipeline::SamplePosition own_position() const;
  [[nodiscard]] Areas areas_at(pipeline::SamplePosition position) const;
  [[nodiscard]] Areas areas_at(Float x_in_pixel, Float y_in_pixel) const;
  [[nodiscard]] Areas centroid_areas() const;
  [[nodiscard]] Areas over_w(Areas areas) const;
  [[nodiscard]] Weights find_weights(ir::Interpolation kind) const;
  [[nodiscard]] Weights weights_of(const Areas& areas, ir::Interpolation kind) const;
  [[nodiscard]] Value varying(uint32_t column) const;
  [[nodiscard]] Value varying(uint32_t column, const Weights& weights) const;
  [[nodiscard]] Float frag_coord(int component) const;

  ir::KernelBuilder& code_;
  Pointer call_;
  const FragmentInterface& interface_;
  const TestKey& tests_;
  bool needs_quads_;
  FragmentPlace place_;
  std::array<Int, 3> vertices_;
  Bool back_facing_;
  std::array<Float, 3> inverse_w_;
  std::array<Edge, 3> edges_;
  std::array<Weights, ir::kKindsOfInterpolation> weights_;
};

}  // namespace penumbra::raster
