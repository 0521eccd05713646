// State that can have no effect is left out of a key, so that few programs are made.
#include "state/program_variants.hpp"

#include <string_view>

#include "fixedfn/completion.hpp"
#include "state/compatibility.hpp"
#include "state/framebuffer_state.hpp"
#include "state/render_state.hpp"

namespace penumbra::state {
namespace {

DrawnShapes shapes_of(const PolygonState& polygon, GLenum primitive) {
  if (primitive != GL_TRIANGLES) {
    const bool points = primitive == GL_POINTS;
    return {false, points, points, !points};
  }
  const auto [front, back] = polygon.mode;
  return {true, front == GL_POINT || back == GL_POINT, front == GL_POINT && back == GL_POINT,
          front == GL_LINE || back == GL_LINE};
}

fixedfn::Key program_key(Context& ctx, const glsl::LinkedProgram* user, GLenum primitive) {
  const RenderState& render = ctx.render();
  const DrawnShapes shapes = shapes_of(render.polygon, primitive);
  const bool smooths_polygons = shapes.from_polygons && render.polygon.smooth;
  const bool fades_points = shapes.some_points && render.point.fades();
  fixedfn::Key key;
  key.lowering.smooth_lines = shapes.some_lines && render.line.smooth && !is_multisampling(ctx);
  key.lowering.partly_covers =
      (smooths_polygons || fades_points) && (is_multisampling(ctx) ? fades_points : smooths_polygons);
  if (ctx.is_compat()) ctx.compatibility().complete_key(ctx, user, shapes, key);
  return key;
}

}  // namespace

bool is_multisampling(Context& ctx) {
  if (!ctx.render().multisample.enabled) return false;
  for (const Attachment& attachment : ctx.framebuffers().draw->attachments) {
    if (const Surface* surface = attachment.surface()) return surface->samples > 1;
  }
  return ctx.framebuffers().draw->default_samples > 0;
}

size_t ProgramVariants::IdentityHash::operator()(const Identity& identity) const {
  const std::string_view bytes(reinterpret_cast<const char*>(&identity.key), sizeof identity.key);
  return std::hash<std::string_view>{}(bytes) + identity.user;
}

std::shared_ptr<const Executable> ProgramVariants::choose(Context& ctx, const std::shared_ptr<const Executable>& user,
                                                          GLenum primitive) {
  const glsl::LinkedProgram* linked = user ? user->linked.get() : nullptr;
  const Identity identity{user ? user->id : 0, program_key(ctx, linked, primitive)};
  auto found = variants_.find(identity);
  if (found == variants_.end()) {
    make_room();
    const std::shared_ptr<const glsl::LinkedProgram> made = fixedfn::complete(linked, identity.key);
    found = variants_.emplace(identity, Variant{user, made ? make_executable(made) : nullptr}).first;
  }
  return found->second.completed ? found->second.completed : user;
}

void ProgramVariants::make_room() {
  constexpr size_t kSweepInterval = 64;
  constexpr size_t kMaxVariants = 4096;
  if (++made_ % kSweepInterval != 0) return;
  std::erase_if(variants_, [](const auto& entry) { return entry.first.user != 0 && entry.second.user.expired(); });
  if (variants_.size() >= kMaxVariants) variants_.clear();
}

}  // namespace penumbra::state
