// The shaders of one stage, joined: what the rest of the linker works on, and lowering reads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "glsl/tree.hpp"

namespace penumbra::glsl {

// All the declarations of one global variable, and the place that the linker gives it.
struct Global : Variable {
  explicit Global(const Variable& first) : Variable(first) {}

  bool active = false;  // main can reach a use of it.
  // Of an input or an output: one for each word, of one vertex. Empty if no other stage shares it.
  std::vector<ir::Slot> slots;
  uint32_t word_offset = 0;  // Of a uniform in the default block, or of an atomic counter in its buffer.
  int first_block = -1;      // Of a block, or an array of them. For an atomic counter, its buffer.
};

// Globals by name, in the order of their first declarations.
class GlobalTable {
 public:
  // Joins it with an earlier declaration, or fails if the two disagree.
  Global& add(const Variable& variable);
  // Sizes the arrays that have no size, and checks the names that blocks bring into the global scope.
  void finish(Arena& arena);

  // What another stage has under the same name and kind, if it has this storage. Null if there is none.
  [[nodiscard]] Global* counterpart(const Variable& variable, Storage storage) const;
  [[nodiscard]] Global* find(std::string_view name) const;

  auto begin() { return globals_.begin(); }
  auto end() { return globals_.end(); }
  [[nodiscard]] auto begin() const { return globals_.begin(); }
  [[nodiscard]] auto end() const { return globals_.end(); }

 private:
  // Blocks of each storage have names of their own. All else has kGlobal here.
  using Key = std::pair<Storage, std::string_view>;

  std::deque<Global> globals_;
  std::map<Key, Global*> by_name_;
};

struct Subroutine {
  const Function* function = nullptr;
  uint32_t index = 0;
};

struct LinkedStage {
  ir::Stage stage = ir::Stage::kVertex;
  std::vector<const CompiledShader*> shaders;
  StageLayout layout;
  GlobalTable globals;
  std::unordered_map<const Variable*, Global*> global_of;
  // The generic slots that its outputs have taken, of each vertex and of the patch.
  uint32_t varying_components = 0;
  uint32_t patch_components = 0;
  const Function* main = nullptr;
  std::unordered_map<const Function*, const Function*> definition_of;  // Null for a function with no body anywhere.
  std::vector<Subroutine> subroutines;
  std::unordered_set<const Expression*> precise_operations;

  // Fails if there is none.
  [[nodiscard]] const Function& definition(const Function& callee) const;
  [[nodiscard]] std::vector<Subroutine> subroutines_of(std::string_view type) const;
  [[nodiscard]] const Language& language() const { return shaders[0]->language; }
  // Whether any of its shaders has a feature.
  [[nodiscard]] bool has(const Since& since) const {
    return std::ranges::any_of(shaders, [&](const CompiledShader* shader) { return shader->language.has(since); });
  }
  [[nodiscard]] bool writes(std::string_view name) const {
    const Global* global = globals.find(name);
    return global != nullptr && global->written;
  }
};

// Fills in a stage that has its shaders. Arrays other than those of vertices may still lack their sizes.
void join_shaders(LinkedStage& stage, Arena& arena);

// Finds main and each function's definition, refuses recursion, and marks the active globals.
void resolve_functions(LinkedStage& stage);

// Finds the operations that a precise variable depends on.
void find_precise_operations(LinkedStage& stage);

inline const Type& type_for_one_vertex(const Variable& variable) {
  return variable.per_vertex ? *variable.type->element : *variable.type;
}

inline InterpolationQualifier effective_interpolation(const Decorations& decorations) {
  return decorations.interpolation == InterpolationQualifier::kNone ? InterpolationQualifier::kSmooth
                                                                    : decorations.interpolation;
}

}  // namespace penumbra::glsl
