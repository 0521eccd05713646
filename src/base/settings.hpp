// What the machine offers and what the environment asks for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace penumbra {

enum class Isa { kSse4, kAvx2, kAvx512, kNeon };

// Those of this architecture, from the oldest.
#ifdef __aarch64__
inline constexpr std::array kIsas{Isa::kNeon};
#else
inline constexpr std::array kIsas{Isa::kSse4, Isa::kAvx2, Isa::kAvx512};
#endif

struct Settings {
  Isa isa = kIsas[0];  // PENUMBRA_ISA, lowered to what the CPU has.
  int threads = 1;     // PENUMBRA_THREADS, LP_NUM_THREADS, or the cores that we may use. Counts the caller.
  // PENUMBRA_PLANNED_THREADS, or `threads`: how many the work is cut up for. Predictions of scaling set it.
  int planned_threads = 1;
  bool shortcuts = true;  // PENUMBRA_SHORTCUTS=off clears it.
  bool stats = false;     // PENUMBRA_STATS=1 sets it.
  bool debug = false;     // PENUMBRA_DEBUG=1 sets it.
  bool dumps_ir = false;  // PENUMBRA_DUMP_IR=1 sets it.
  // PENUMBRA_LOOP_BUDGET: the rounds that the loops of one run of a shader may make together. See ir::rounds_charged.
  int64_t loop_budget = int64_t{1} << 30;
};

// Read from the environment at first use. Only tests change it, and only while nothing is being drawn.
Settings& settings();

// The newest instruction set that this CPU runs.
Isa best_isa();
std::string_view isa_name(Isa isa);
std::string_view version();

}  // namespace penumbra

// Declares something that a *.simd.cpp file defines in `namespace PENUMBRA_ISA`.
#define PENUMBRA_DECLARE_PER_ISA(...) \
  namespace sse4 {                    \
  __VA_ARGS__;                        \
  }                                   \
  namespace avx2 {                    \
  __VA_ARGS__;                        \
  }                                   \
  namespace avx512 {                  \
  __VA_ARGS__;                        \
  }                                   \
  namespace neon {                    \
  __VA_ARGS__;                        \
  }

// The version of such a name for the chosen instruction set.
#ifdef PENUMBRA_ONLY_ISA
#define PENUMBRA_FOR_ISA(name) (PENUMBRA_ONLY_ISA::name)
#else
#define PENUMBRA_FOR_ISA(name)                                           \
  (::penumbra::settings().isa == ::penumbra::Isa::kAvx512 ? avx512::name \
   : ::penumbra::settings().isa == ::penumbra::Isa::kAvx2 ? avx2::name   \
                                                          : sse4::name)
#endif
