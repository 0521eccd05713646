// The generated tables of entry points and extensions.
#pragma once

#include <span>

#include "state/context.hpp"
#include "state/gl.hpp"

namespace penumbra::api {

struct EntryPoint {
  const char* name;
  GLintptr (*address)();  // To be cast to the function's own type.
};

struct Extension {
  const char* name;
  state::Gates contexts;
};

// Every command in the registry, sorted by name. Those that we lack call refuse_unimplemented.
std::span<const EntryPoint> entry_points();
std::span<const Extension> extension_table();

[[gnu::cold]] GLintptr refuse_unimplemented(const char* name) noexcept;

}  // namespace penumbra::api
