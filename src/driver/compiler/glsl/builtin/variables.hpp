// The built-in variables, constants and structure types. A shader makes each when its source first names it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "glsl/arena.hpp"
#include "glsl/language.hpp"
#include "glsl/tree.hpp"

namespace penumbra::glsl {

inline constexpr std::string_view kPerVertex = "gl_PerVertex";
// The first of three that the IR lacks. Lowering computes them.
inline constexpr ir::Slot kGlobalIdSlot = ir::slot::kCount;

// Each function gives nothing if the shader's language and stage lack the name.
class BuiltinVariables {
 public:
  BuiltinVariables(const Language& language, Arena& arena) : language_(language), arena_(arena) {}

  std::optional<Variable> make_variable(std::string_view name);
  [[nodiscard]] std::vector<uint32_t> constant(std::string_view name) const;  // The components of an int or an ivec3.
  const Type* structure(std::string_view name);
  std::optional<Member> per_vertex_member(std::string_view name);

 private:
  const Type* type_named(std::string_view name, int length);
  std::optional<Variable> make_uniform(std::string_view name);
  Variable make_vertex_array(std::string_view name, Storage storage);

  const Language& language_;
  Arena& arena_;
  std::unordered_map<std::string_view, const Type*> structures_;
};

// Whether an output with this first slot belongs to gl_PerVertex.
bool is_per_vertex_slot(ir::Slot slot);

// The most elements that a built-in array with this first slot may be given.
uint32_t max_builtin_length(ir::Slot slot);

}  // namespace penumbra::glsl
