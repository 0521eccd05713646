// The stages of the reference: one vertex, one primitive and one sample at a time, in drawing order, with no shortcut.
// Where OpenGL leaves the arithmetic open, they spell out the driver's choice.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/scene.hpp"
#include "shading/shader_code.hpp"

namespace penumbra::reference {

// A shader's inputs or outputs, by slot.
using Slots = std::array<float, ir::slot::kCount>;

class InterpretedShader {
 public:
  InterpretedShader(const ir::Shader& shader, const Draw& draw);

  // Runs a lane for each of `lanes`, and replaces their outputs. Returns those that were not discarded.
  LaneBits run(std::span<Slots> lanes);
  [[nodiscard]] const ir::FlatShader& program() const { return code_.flat(); }

 private:
  shading::ShaderCode code_;
  std::array<uint32_t, 16> uniforms_;
  std::vector<Row> inputs_, outputs_;
};

struct WindowVertex {
  int64_t x, y;  // In subpixels.
  float z, inverse_w;
  Slots varyings;
  // The true position, less the snapped one, in 256ths of a subpixel. Depth goes by the true one.
  int64_t x_remainder = 0, y_remainder = 0;

  [[nodiscard]] double true_x() const { return static_cast<double>(256 * x + x_remainder) / 256; }
  [[nodiscard]] double true_y() const { return static_cast<double>(256 * y + y_remainder) / 256; }
};

// Counter-clockwise. The first vertex holds the flat varyings.
struct WindowTriangle {
  std::array<WindowVertex, 3> vertices;
  bool back_facing, filled;
};

// Filled polygons, points, and multisampled lines.
std::vector<WindowTriangle> triangles_of(const Scene& scene, const Draw& draw);

void rasterise(const Scene& scene, const Draw& draw, std::span<const WindowTriangle> triangles, Picture& picture);

// Runs the depth bounds, stencil and depth tests, with their writes.
bool test_sample(const Scene& scene, const pipeline::State& state, float depth, bool back_facing, Sample& sample);
void write_color(const Scene& scene, const pipeline::ColorState& state, Float4 source, Sample& sample);
void clear(const Scene& scene, const exec::Clear& clear, Picture& picture);

}  // namespace penumbra::reference
