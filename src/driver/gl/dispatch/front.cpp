#include "dispatch/front.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <utility>

#include "dispatch/wrapper.hpp"
#include "exec/queue.hpp"
#include "legacy/plug_in.hpp"
#include "state/compatibility.hpp"
#include "state/image_hooks.hpp"
#include "state/render_state.hpp"

namespace penumbra::dispatch {
namespace {

// "3.3", or "4.0" to "4.6". Anything else sets no ceiling.
int desktop_version_ceiling() {
  const char* setting = std::getenv("PENUMBRA_GL_VERSION");  // NOLINT(concurrency-mt-unsafe)
  const std::string_view text = setting ? setting : "";
  const bool is_of_4 = text.size() == 3 && text.starts_with("4.") && text[2] >= '0' && text[2] <= '6';
  return is_of_4 ? 40 + (text[2] - '0') : text == "3.3" ? 33 : INT_MAX;
}

template <typename Action>
void run_guarded(Context& ctx, Action action) noexcept {
  try {
    action();
  } catch (...) {
    report_exception(ctx);
  }
}

void submit_pending_vertices(Context& ctx) {
  if ((ctx.gates() & kPrimitiveGates) == kPendingVertices) ctx.compatibility().flush_vertices(ctx);
}

}  // namespace

int newest_version(Api api) noexcept {
  return api == Api::kEs ? whole_version(api) : std::min(whole_version(api), desktop_version_ceiling());
}

Context* create_context(const ContextConfig& config, Context* share) noexcept {
  ContextConfig granted = config;
  granted.version = newest_version(config.api);
  try {
    return new Context(granted, share ? share->share_group() : nullptr, legacy::kPlugIn);
  } catch (...) {
    return nullptr;
  }
}

void destroy_context(Context* ctx) noexcept {
  if (!ctx) return;
  if (ctx == current_context) current_context = nullptr;
  finish_context(*ctx);
  delete ctx;
}

void make_current(Context* ctx, std::shared_ptr<Drawable> draw, std::shared_ptr<Drawable> read) noexcept {
  if (current_context) flush_context(*current_context);
  current_context = ctx;
  if (!ctx) return;
  RenderState& render = ctx->render();
  if (draw && !std::exchange(render.has_had_drawable, true)) {
    for (ViewportState& viewport : render.viewports)
      viewport.box = {0, 0, static_cast<float>(draw->width), static_cast<float>(draw->height)};
    render.scissor.rects.fill({0, 0, draw->width, draw->height});
  }
  ctx->touch(kDirtyAll);  // Other contexts may have changed shared objects meanwhile.
  run_guarded(*ctx, [&] { set_drawables(*ctx, std::move(draw), std::move(read)); });
}

Context* current() noexcept { return current_context; }

void flush_context(Context& ctx) noexcept {
  run_guarded(ctx, [&] { submit_pending_vertices(ctx); });
  run_guarded(ctx, [&] { ctx.queue().flush(); });
}

void finish_context(Context& ctx) noexcept {
  run_guarded(ctx, [&] { submit_pending_vertices(ctx); });
  run_guarded(ctx, [&] { ctx.queue().finish(); });
}

FunctionAddress find_function(std::string_view name) noexcept {
  const std::span<const EntryPoint> table = entry_points();
  const auto found =
      std::ranges::lower_bound(table, name, {}, [](const EntryPoint& row) { return std::string_view(row.name); });
  return found != table.end() && found->name == name ? reinterpret_cast<FunctionAddress>(found->address) : nullptr;
}

}  // namespace penumbra::dispatch
