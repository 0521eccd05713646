// A shader as front ends make it: scalar instructions in structured control flow, with every function inlined.
// Only a Builder writes one.
#pragma once

#include <array>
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
  static constexpr int kArguments = 12;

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

struct Shader {
  Stage stage = Stage::kVertex;
  uint32_t vertices_in = 1;   // Of a geometry shader.
  uint32_t vertices_out = 0;  // Its max_vertices.

  std::vector<Instruction> code;
  std::vector<LookupSite> lookups;
  std::vector<uint32_t> array_sizes;
  std::vector<uint32_t> tables;
  uint32_t variable_count = slot::kCount;

  // Anywhere in the code, reachable or not.
  std::array<bool, slot::kCount> reads{};
  std::array<bool, slot::kCount> writes{};

  Hash hash;  // Of all the above; the same in every process.
};

}  // namespace penumbra::ir
