// What the environment asks of the JIT.
#pragma once

#include <cstdint>

namespace penumbra::jit {

enum class Tier : uint8_t { kAutomatic, kInterpreter, kMachineCode };

struct Options {
  Tier tier = Tier::kAutomatic;  // PENUMBRA_JIT=off, or PENUMBRA_JIT=always.
  bool perf_map = false;         // PENUMBRA_PERF_MAP=1 names the machine code in /tmp/perf-PID.map.
};

// Read from the environment at first use. Only tests change it, and only while nothing is being drawn.
Options& options();

}  // namespace penumbra::jit
