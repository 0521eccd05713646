// What the window-system fronts (EGL, OSMesa, GLX) ask of GL. Nothing here throws.
#pragma once

#include <memory>
#include <string_view>

#include "state/context.hpp"
#include "state/drawable.hpp"

namespace penumbra::dispatch {

// The newest version that a front may grant, as 10 * major + minor. PENUMBRA_GL_VERSION lowers the desktop's.
int newest_version(Api api) noexcept;

// `config.version` is the least that the program accepts; the context gets the newest. Null if memory ran out.
state::Context* create_context(const state::ContextConfig& config, state::Context* share) noexcept;

// The context must not be current on another thread.
void destroy_context(state::Context* ctx) noexcept;

// Makes `ctx`, or no context, current on this thread; the one before it is flushed. The drawables may be null.
// Call it again whenever a current drawable's images have been replaced.
void make_current(state::Context* ctx, std::shared_ptr<state::Drawable> draw,
                  std::shared_ptr<state::Drawable> read) noexcept;
state::Context* current() noexcept;

// Submits the context's work, and for `finish_context` waits for it. Neither calls the drawable's on_flush.
void flush_context(state::Context& ctx) noexcept;
void finish_context(state::Context& ctx) noexcept;

// The function of any name in the Khronos registry, or null.
using FunctionAddress = void (*)();
FunctionAddress find_function(std::string_view name) noexcept;

}  // namespace penumbra::dispatch
