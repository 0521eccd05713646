// What the environment asks of the JIT.
#pragma once

#include <cstdint>
#include <string>

namespace penumbra::jit {

enum class Tier : uint8_t { kAutomatic, kInterpreter, kMachineCode };

struct Options {
  Tier tier = Tier::kAutomatic;  // PENUMBRA_JIT=off, or PENUMBRA_JIT=always.
  // PENUMBRA_CACHE_DIR, or `penumbra` in the user's cache folder. Empty for none, which PENUMBRA_CACHE_DIR=off asks.
  std::string cache_folder;
  bool perf_map = false;  // PENUMBRA_PERF_MAP=1 names the machine code in /tmp/perf-PID.map.
};

// Read from the environment at first use. Only tests change it, and only while nothing is being drawn.
Options& options();

}  // namespace penumbra::jit
