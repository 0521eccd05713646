// Cuts a shader at its barriers. Each phase is run for all the vectors of a work group before the next one starts.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/flat_shader.hpp"

namespace penumbra::ir {

struct Phase {
  FlatShader shader;
  // A guard or loop that holds a barrier is cut too, and its test is made for the whole group: on this row of the
  // frames, which is then saved. If it has no lane set, or there is no test, the phase after is `otherwise`.
  std::optional<uint32_t> tested_row;
  uint32_t if_any = 0, otherwise = 0;
};

struct Phases {
  std::vector<Phase> list;  // The shader starts with the first, and ends when it reaches one that is not there.
  uint32_t frame_rows = 0;  // What each vector keeps from phase to phase. No phase reads a row that it writes.
};

Phases split_at_barriers(const FlatShader& shader);

}  // namespace penumbra::ir
