// What the generated wrappers call.
#pragma once

#include "api/common.hpp"
#include "api/recording.hpp"    // IWYU pragma: export
#include "api/variants.hpp"     // IWYU pragma: export
#include "dispatch/tables.hpp"  // IWYU pragma: export

namespace penumbra::dispatch {

// The wrappers are the public face of that layer.
using namespace api;  // NOLINT(google-build-using-namespace)

// The initial-exec model makes this one load. Eight bytes fit the room that the loader keeps for libraries opened late.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Context* current_context;

// Turns the exception that is being handled into a GL error.
[[gnu::cold]] void report_exception(Context& ctx) noexcept;

[[gnu::cold]] void refuse_recording(Context& ctx);

}  // namespace penumbra::dispatch
