// Seeded inputs, uniforms and textures for a shader, and ways to run it on them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "base/lanes.hpp"
#include "ir/shader.hpp"
#include "shader/backend.hpp"

namespace penumbra::shader_test {

// Even inputs, outputs and uniform words are floats; odd ones are integers.
inline constexpr int kValues = 8;
inline constexpr ir::Slot kFirstInput = ir::slot::kVarying;
inline constexpr ir::Slot kFirstOutput = ir::slot::kVarying + kValues;
inline constexpr uint32_t kUniformWords = 32;
inline constexpr uint32_t kBlockWords = 12;
inline constexpr int kVectors = 3;
inline constexpr int kMaxVerticesIn = 3;
inline constexpr uint32_t kWorkGroups = 3;       // Of a compute shader, along x.
inline constexpr uint32_t kStorageWords = 4096;  // Of storage block 0.
inline constexpr ir::Slot kLaneNumber = ir::slot::kPrimitiveId;

// What one lane did. A float that is NaN is stored as one particular NaN.
struct Outcome {
  using Vertex = std::array<uint32_t, kValues + 1>;  // The outputs, and whether a strip starts.

  bool discarded = false;
  std::vector<Vertex> vertices;  // One, except from a geometry shader; none if discarded.
  std::vector<uint32_t> storage;

  bool operator==(const Outcome&) const = default;
  friend std::ostream& operator<<(std::ostream& text, const Outcome& outcome) {
    for (const Vertex& vertex : outcome.vertices)
      for (const uint32_t word : vertex) text << std::hex << word << ' ';
    for (const uint32_t word : outcome.storage) text << std::hex << word << ' ';
    return text << '\n';
  }
};
// By live lane, counted over all vectors. What a shader that writes memory has left there is under kStorage.
using Outcomes = std::map<int, Outcome>;
inline constexpr int kStorage = -1;

// PENUMBRA_TEST_EFFORT, which multiplies the number of random cases.
uint32_t effort();

std::vector<ir::Slot> output_slots();
// An output's bits, with one particular NaN for all.
uint32_t canonical(int value, uint32_t bits);

inline constexpr int kTextureSize = 4;
// A small whole number, as a float, that depends on all that was asked.
uint32_t texel(int texture, int x, int y, int component);

class Bench {
 public:
  explicit Bench(uint32_t seed);

  uint32_t& input(int lane, int value, int vertex = 0) { return inputs_[lane][vertex][value]; }
  std::array<LaneBits, kVectors>& lanes() { return lanes_; }

  // A lane at a time, straight from the Shader. It knows nothing of derivatives or of the limit on loops.
  [[nodiscard]] Outcomes run_reference(const ir::Shader& shader) const;
  [[nodiscard]] Outcomes run(const ir::Shader& shader, Backend backend) const;

 private:
  friend class ReferenceLane;

  std::array<std::array<std::array<uint32_t, kValues>, kMaxVerticesIn>, size_t{kVectors} * kLanes> inputs_{};
  std::array<LaneBits, kVectors> lanes_{};
  std::array<uint32_t, kUniformWords> uniforms_{};
  std::array<uint32_t, kBlockWords> block_{};
  std::vector<uint32_t> storage_;
};

}  // namespace penumbra::shader_test
