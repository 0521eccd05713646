// Which assembly programs are bound, the values that they read, and what has been made of them.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "ir/slots.hpp"
#include "legacy/matrix.hpp"
#include "state/assembly_program.hpp"
#include "state/context.hpp"
#include "state/executable.hpp"

namespace penumbra::legacy {

struct AssemblyTarget {
  explicit AssemblyTarget(GLenum target) : default_program(std::make_shared<AssemblyProgram>(0, target)) {}

  [[nodiscard]] Float4 local(size_t index) const {
    return index < bound->locals.size() ? bound->locals[index] : Float4{};
  }

  std::shared_ptr<AssemblyProgram> default_program;
  std::shared_ptr<AssemblyProgram> bound = default_program;
  std::array<Float4, kMaxProgramEnvParameters> environment{};
};

struct AssemblyState {
  using ListingPtr = std::shared_ptr<const assembly::Listing>;

  AssemblyState() { matrices.fill({kIdentity}); }

  AssemblyTarget vertex{GL_VERTEX_PROGRAM_ARB}, fragment{GL_FRAGMENT_PROGRAM_ARB};
  std::array<MatrixStack, kMaxProgramMatricesArb> matrices;
  GLint error_position = -1;
  std::string error;
  // By the id of a GLSL executable or 0, the two listings, and whether a clip plane is enabled.
  std::map<std::tuple<uint64_t, ListingPtr, ListingPtr, bool>, std::shared_ptr<const Executable>> executables;
};

// Whether an assembly program takes the place of the fixed stage, as it does if it is enabled and no GLSL shader does.
bool runs_assembly(Context& ctx, ir::Stage stage);
// Of either language.
bool has_vertex_shader(Context& ctx);

}  // namespace penumbra::legacy
