// The functions that a context has chosen for the subroutine uniforms of its programs: GL 4.6, section 7.10.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "glsl/program.hpp"

namespace penumbra::state {

struct LoadedProgram;
struct ProgramState;

// Unlike other uniforms these belong to the context, and are forgotten when a stage gets another program.
class SubroutineChoices {
 public:
  // `functions` has one index for each location. `program` is the one that the application linked.
  void choose(ir::Stage stage, const LoadedProgram& program, std::span<const uint32_t> functions);
  void forget(glsl::StageBits stages = ~glsl::StageBits{0}) { chosen_stages_ &= ~stages; }

  [[nodiscard]] bool is_empty() const { return chosen_stages_ == 0; }
  // Empty while the stage has the defaults that its link gave it.
  [[nodiscard]] std::span<const uint32_t> of(ir::Stage stage, const LoadedProgram& program) const;

 private:
  struct Choice {
    uint64_t executable_id = 0;
    std::vector<uint32_t> functions;
  };

  std::array<Choice, glsl::kStages> choices_;
  glsl::StageBits chosen_stages_ = 0;
};

// `block` is a copy of the default block of `running`, which may be the joined stages of a pipeline.
void write_chosen_subroutines(const ProgramState& state, const glsl::LinkedProgram& running, std::span<uint32_t> block);

}  // namespace penumbra::state
