// The generated table of entry points.
#pragma once

#include <span>

#include "state/context.hpp"
#include "state/gl.hpp"

namespace penumbra::dispatch {

struct EntryPoint {
  const char* name;
  GLintptr (*address)();  // To be cast to the function's own type.
};

// Every command in the registry, sorted by name. Those that we lack call refuse_unimplemented.
std::span<const EntryPoint> entry_points();

[[gnu::cold]] GLintptr refuse_unimplemented(const char* name) noexcept;

}  // namespace penumbra::dispatch
