// A sequence of clears and draws as plain data, and the picture that it leaves.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exec/transfer.hpp"
#include "format/texel.hpp"
#include "pipeline/draw.hpp"
#include "pipeline/state.hpp"

namespace penumbra::reference {

using format::Float4;

// Attributes 0 and 1.
struct Vertex {
  Float4 position, color;
};

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  uint8_t index_size = 0;  // 0 if it has none.
  pipeline::Primitive primitive = pipeline::Primitive::kTriangles;
  bool restarts = false;
  std::vector<Float4> instance_offsets;  // Attribute 2.

  [[nodiscard]] uint32_t restart_index() const { return static_cast<uint32_t>((uint64_t{1} << 8 * index_size) - 1); }
  [[nodiscard]] uint32_t count() const { return index_size ? indices.size() : vertices.size(); }
};

inline constexpr std::array<float, 16> kIdentity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

struct Draw {
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const pipeline::Shaders> shaders;
  pipeline::State state;
  std::array<float, 16> matrix = kIdentity;  // The uniforms, by columns.
  uint32_t instances = 1;
  bool counts_samples = false;
};

struct Step {
  std::optional<exec::Clear> clear;
  std::optional<Draw> draw;
  bool ends_pass = false;
};

struct Scene {
  int width = 0, height = 0, samples = 1;
  format::Format color_format = format::Format::kRgba8, depth_format = format::Format::kNone;  // Either may be kNone.
  bool has_stencil = false;
  std::vector<Step> steps;
};

struct Sample {
  format::TexelBits color{};
  uint32_t depth = 0;
  uint8_t stencil = 0;
};

struct Picture {
  std::vector<Sample> samples;  // By row, column and sample.
  uint64_t samples_passed = 0;
};

Picture draw_with_reference(const Scene& scene);

struct QueueOptions {
  int threads = 1;
  bool shortcuts = true;
};
Picture draw_with_queue(const Scene& scene, QueueOptions options = {});

// Empty if they are equal. Padding, and the bits that tell one NaN from another, do not count.
std::string difference(const Scene& scene, const Picture& actual, const Picture& expected);

}  // namespace penumbra::reference
