// A shader as front ends make it: scalar instructions in structured control flow, with every function inlined.
// Only a Builder writes one.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "ir/op.hpp"
#include "ir/resources.hpp"
#include "ir/slots.hpp"

namespace penumbra::ir {

// A front end refuses a shader that passes these.
inline constexpr uint32_t kMaxInstructions = 1U << 21;
inline constexpr uint32_t kMaxArrayWords = 1U << 18;  // All local arrays together.
inline constexpr uint32_t kMaxNesting = 1024;         // Of ifs, blocks and loops.

// The index of the instruction that makes a value. Instruction 0 is the constant 0.
using Id = uint32_t;

struct Instruction {
  Op op = Op::kConstant;
  std::array<Id, 3> operands{};
  uint32_t detail = 0;

  bool operator==(const Instruction&) const = default;
};

// A texture look-up. Its first arguments are the coordinates, already projected; the array layer follows the spatial
// ones.
struct LookupSite {
  static constexpr int kReference = 4;
  static constexpr int kLod = 5;
  static constexpr int kDdx = 6;
  static constexpr int kDdy = 9;
  static constexpr int kGatherOffset = 12;
  static constexpr int kArguments = 14;

  std::array<Id, kArguments> arguments{};
  uint16_t given = 0;  // Bit k: argument k is passed.
  LookupKind kind = LookupKind::kImplicitLod;
  uint8_t texture = 0;
  std::array<int8_t, 3> offset{};
  uint8_t component = 0;

  bool operator==(const LookupSite&) const = default;
};

struct Hash {
  uint64_t low = 0;
  uint64_t high = 0;

  bool operator==(const Hash&) const = default;
};

enum class TessDomain : uint8_t { kTriangles, kQuads, kIsolines };
enum class TessSpacing : uint8_t { kEqual, kFractionalEven, kFractionalOdd };

// How the stage runs its shader.
struct Layout {
  std::array<uint32_t, 3> group_size{1, 1, 1};  // Of a compute shader.
  uint8_t invocations = 1;                      // Of a geometry shader, for each primitive.
  // Of an evaluation shader.
  TessDomain domain = TessDomain::kTriangles;
  TessSpacing spacing = TessSpacing::kEqual;
  bool clockwise = false, point_mode = false;
  // Of a fragment shader.
  bool early_tests = false;
  uint8_t unused[2] = {};  // Its bytes are hashed.

  [[nodiscard]] uint32_t group_invocations() const { return group_size[0] * group_size[1] * group_size[2]; }
};

struct Shader {
  Stage stage = Stage::kVertex;
  uint32_t vertices_in = 1;   // Of a geometry shader.
  uint32_t vertices_out = 0;  // Its max_vertices, or the vertices of a control shader's patch.
  Layout layout;

  std::vector<Instruction> code;
  std::vector<LookupSite> lookups;
  std::vector<uint32_t> array_sizes;
  std::vector<uint32_t> shared_sizes;  // In words.
  std::vector<uint32_t> tables;
  uint32_t variable_count = slot::kCount;

  // Anywhere in the code, reachable or not.
  std::array<bool, slot::kCount> reads{};
  std::array<bool, slot::kCount> writes{};
  std::array<std::bitset<kMaxMemoryBindings>, 3> written_memory;  // By Space, but for shared memory.

  [[nodiscard]] bool writes_memory() const { return (written_memory[0] | written_memory[1] | written_memory[2]).any(); }

  Hash hash;  // Of all the above; the same in every process.
};

}  // namespace penumbra::ir
