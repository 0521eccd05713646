// All that a compatibility context has and a core context lacks.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "legacy/assembly_state.hpp"
#include "legacy/evaluator.hpp"
#include "legacy/fixed_state.hpp"
#include "legacy/matrix.hpp"
#include "legacy/render_mode.hpp"
#include "legacy/vertex_batch.hpp"
#include "state/compatibility.hpp"
#include "state/context.hpp"

namespace penumbra::legacy {

class ListCompiler;

// What one glPushAttrib or glPushClientAttrib saved: a function for each group, which puts it back.
using SavedAttributes = std::vector<std::function<void(Context&)>>;

// A change that decides which shaders run sets kDirtyFixedFunction, and one to their values kDirtyBuiltinUniforms.
struct LegacyState final : CompatibilityState, FixedState {
  LegacyState();
  ~LegacyState() override;

  MatrixStack model_view{kIdentity};
  MatrixStack projection{kIdentity};
  std::array<MatrixStack, kMaxTextureUnits> texture_matrices;
  uint8_t altered_texture_matrices = 0;  // A bit for each whose top is not the identity.
  int client_active_unit = 0;

  VertexBatch pending;  // From glBegin, until some other command needs them drawn.
  // A GLSL shader draws a whole primitive with the materials that were current at its glBegin.
  std::optional<decltype(LightingState::materials)> materials_at_begin;
  uint16_t varying_materials = 0;  // A bit for each material_index that the vertices being drawn carry.

  std::unique_ptr<ListCompiler> compiler;  // From glNewList to glEndList.
  int list_depth = 0;

  std::vector<SavedAttributes> attribute_stack;
  std::vector<SavedAttributes> client_attribute_stack;

  std::array<std::array<EvaluatorMap, kMapKinds>, 2> maps;  // For curves, then for surfaces.
  RenderModeState render_mode;
  AssemblyState assembly;
  fixedfn::Purpose purpose = fixedfn::Purpose::kDraw;  // Another during the draws that raster.cpp makes.
};

inline LegacyState& state_of(Context& ctx) { return static_cast<LegacyState&>(ctx.compatibility_state()); }

// The active texture unit. Raises the error, and gives -1, if the fixed pipeline does not have it.
int active_fixed_unit(Context& ctx);

// The array that a capability such as GL_NORMAL_ARRAY names, or -1.
int client_array(Context& ctx, GLenum capability);

// Every flag that glEnable sets in FixedState, for a given texture unit; null for another name.
bool* capability_flag(FixedState& state, GLenum capability, int unit);

// A colour of the fragment stage, such as the fog's, within 0 to 1 if GL_CLAMP_FRAGMENT_COLOR now clamps.
Float4 fragment_color_constant(Context& ctx, Float4 color);

// Copies the current colour into the materials that follow it.
void track_color(Context& ctx);

}  // namespace penumbra::legacy
