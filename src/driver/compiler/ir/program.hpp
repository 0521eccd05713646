// A shader as the interpreter and the JIT take it: single assignments, and control flow that is the same for all lanes.
//
// What lanes do differently has become masks and selects. These operations remain:
//   kLiveLanes     The lanes that the caller asked for.
//   kGuard         Skips to its kEndGuard (`detail`) unless some lane of a is set.
//   kMerge         Follows a kEndGuard: a, or b if the guard skipped.
//   kRepeat        Starts a loop that runs at least once. Its kEndRepeat (`detail`) goes back if some lane of a is set.
//   kCarry         Follows a kRepeat: a at first, and then the previous iteration's b.
//   kLookup        Fills request `detail`; the last of a batch calls the texture for the lanes of a.
//   kInput         Row `detail` of the vector's inputs.
//   kOutput        Row `detail` of the vector's outputs = a.
//   kVertexOutput  Row `detail` of emitted vertex a = b, for the lanes of c.
//   kKeepLanes     Discards the lanes outside a.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/facts.hpp"
#include "ir/shader.hpp"

namespace penumbra::ir {

// How often a value may differ.
enum class Spread : uint8_t { kPerCall, kPerVector, kPerLane };

struct Traits {
  Spread spread = Spread::kPerCall;
  bool boolean = false;  // Known to be 0 or ~0.
};

struct Request {
  LookupSite site;
  uint8_t wanted = 0;  // As Lookup has it.
  uint32_t batch = 0;  // For the last request of a call, how many the call takes. Otherwise 0.
};

struct Program {
  Stage stage = Stage::kVertex;
  uint32_t vertices_in = 1;
  uint32_t vertices_out = 0;

  std::vector<Instruction> code;
  std::vector<Traits> traits;  // One for each instruction.
  Id body = 0;                 // What precedes it is done once a call.
  std::vector<Request> requests;
  std::vector<uint32_t> array_starts;  // In rows, with one more entry for the end of the last.
  std::vector<uint32_t> tables;

  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
  // For each uniform block, the words that constant offsets reach. Back ends don't check those: see PaddedBlocks.
  std::vector<uint32_t> block_extents;
  Facts facts;
  Hash hash;

  [[nodiscard]] uint32_t input_rows() const { return vertices_in * static_cast<uint32_t>(inputs.size()); }
  [[nodiscard]] uint32_t rows_per_vertex() const { return static_cast<uint32_t>(outputs.size()) + 1; }
  [[nodiscard]] uint32_t output_rows() const {
    return stage == Stage::kGeometry ? 1 + (vertices_out * rows_per_vertex()) : static_cast<uint32_t>(outputs.size());
  }

  // A call's working memory holds the requests, then the arrays, then what the back end needs.
  static constexpr uint32_t kRowsPerRequest = sizeof(Lookup) / sizeof(Row);
  [[nodiscard]] uint32_t first_array_row() const { return static_cast<uint32_t>(requests.size()) * kRowsPerRequest; }
  [[nodiscard]] uint32_t first_free_row() const { return first_array_row() + array_starts.back(); }

  // Calls visit(Id) for each value that an instruction reads.
  template <class Visit>
  void for_each_operand(const Instruction& instruction, Visit visit) const {
    for (int k = 0, count = operand_count(instruction.op); k < count; ++k) visit(instruction.operands[k]);
    if (instruction.op != Op::kLookup) return;
    const LookupSite& site = requests[instruction.detail].site;
    for (uint32_t rows = site.given; rows; rows &= rows - 1) visit(site.arguments[__builtin_ctz(rows)]);
  }
};

// What one round of the loop that ends at `end` takes from the budget. A long body counts as several rounds, so that
// any endless loop is stopped after some seconds.
inline uint32_t rounds_charged(const Program& program, Id end) {
  constexpr uint32_t kInstructionsPerRound = 32;
  return 1 + (end - program.code[end].detail) / kInstructionsPerRound;
}

// The most words of a uniform block that a constant offset may reach; beyond lies 0.
inline constexpr uint32_t kMaxBlockWords = 1U << 20;

// Runs all the passes. Without `shortcuts` no loop is unrolled, no branch without a loop is skipped and no look-ups
// share a call; the results are the same.
Program lower(const Shader& shader, std::span<const Slot> wanted_outputs, bool shortcuts);

}  // namespace penumbra::ir
