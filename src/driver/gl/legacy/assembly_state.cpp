#include "legacy/assembly_state.hpp"

#include <algorithm>

#include "assembly/assembler.hpp"
#include "legacy/legacy_state.hpp"
#include "legacy/plug_in.hpp"
#include "state/program.hpp"
#include "state/render_state.hpp"

namespace penumbra::legacy {
namespace {

bool has_glsl(Context& ctx, ir::Stage stage) {
  const LoadedProgram* user = ctx.programs().active.get();
  return user && user->interface().shader(stage);
}

}  // namespace

bool runs_assembly(Context& ctx, ir::Stage stage) {
  const LegacyState& state = state_of(ctx);
  return (stage == ir::Stage::kVertex ? state.vertex_program : state.fragment_program) && !has_glsl(ctx, stage);
}

bool has_vertex_shader(Context& ctx) { return state_of(ctx).vertex_program || has_glsl(ctx, ir::Stage::kVertex); }

bool check_assembly_programs(Context& ctx) {
  const AssemblyState& state = state_of(ctx).assembly;
  return ((!runs_assembly(ctx, ir::Stage::kVertex) || state.vertex.bound->listing) &&
          (!runs_assembly(ctx, ir::Stage::kFragment) || state.fragment.bound->listing)) ||
         ctx.fail(GL_INVALID_OPERATION, "an assembly program is enabled, but none has been loaded");
}

std::shared_ptr<const Executable> add_assembly_stages(Context& ctx, const std::shared_ptr<const Executable>& user) {
  constexpr size_t kMostExecutables = 4096;
  AssemblyState& state = state_of(ctx).assembly;
  const AssemblyState::ListingPtr vertex =
      runs_assembly(ctx, ir::Stage::kVertex) ? state.vertex.bound->listing : nullptr;
  const AssemblyState::ListingPtr fragment =
      runs_assembly(ctx, ir::Stage::kFragment) ? state.fragment.bound->listing : nullptr;
  if (!vertex && !fragment) return user;
  const bool clips = vertex && std::ranges::count(ctx.render().clip.distances, true) > 0;
  if (state.executables.size() >= kMostExecutables) state.executables.clear();
  std::shared_ptr<const Executable>& made = state.executables[{user ? user->id : 0, vertex, fragment, clips}];
  if (!made)
    made =
        make_executable(assembly::add_stages(user ? user->linked.get() : nullptr, vertex.get(), fragment.get(), clips));
  return made;
}

}  // namespace penumbra::legacy
