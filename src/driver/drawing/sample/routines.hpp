// What the *.simd.cpp files of this layer offer each other.
#pragma once

#include "ir/invocation.hpp"
#include "sample/state.hpp"

namespace penumbra::sample::PENUMBRA_ISA {

// For any state, through State::filter.
void look_up_any(const State& state, ir::LookupKind kind, ir::Lookup& lookup, LaneBits lanes);

struct FilterRoutines {
  FilterRoutine at_probe;
  // For a plain 2D texture whose level of detail is implicit or doesn't matter. Null if there is none for this state.
  ir::LookupRoutine plain;
};

FilterRoutines linear_routines(const State& state);
FilterRoutines nearest_routines(const State& state);

}  // namespace penumbra::sample::PENUMBRA_ISA
