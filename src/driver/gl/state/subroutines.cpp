#include "state/subroutines.hpp"

#include <algorithm>

#include "state/program.hpp"

namespace penumbra::state {

void SubroutineChoices::choose(ir::Stage stage, const LoadedProgram& program, std::span<const uint32_t> functions) {
  choices_[static_cast<size_t>(stage)] = {program.executable->id, {functions.begin(), functions.end()}};
  if (!functions.empty()) chosen_stages_ |= glsl::stage_bit(stage);
}

std::span<const uint32_t> SubroutineChoices::of(ir::Stage stage, const LoadedProgram& program) const {
  const Choice& choice = choices_[static_cast<size_t>(stage)];
  const bool holds = (chosen_stages_ & glsl::stage_bit(stage)) && choice.executable_id == program.executable->id;
  return std::span(choice.functions).first(holds ? choice.functions.size() : 0);
}

void write_chosen_subroutines(const ProgramState& state, const glsl::LinkedProgram& running,
                              std::span<uint32_t> block) {
  for (int index = 0; index < glsl::kStages; ++index) {
    const auto stage = static_cast<ir::Stage>(index);
    if (!state.of_stage(stage)) continue;
    const std::span<const uint32_t> functions = state.subroutines.of(stage, *state.of_stage(stage));
    if (functions.empty()) continue;
    for (const glsl::SubroutineUniform& uniform : running.subroutines[index].uniforms)
      std::ranges::copy(functions.subspan(uniform.location, std::max(uniform.array_size, 1U)),
                        block.begin() + uniform.word_offset);
  }
}

}  // namespace penumbra::state
