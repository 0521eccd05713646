// Links calls to definitions across the shaders of a stage: GLSL 4.60, section 6.1.
#include <algorithm>
#include <bitset>
#include <string>
#include <unordered_set>

#include "glsl/limits.hpp"
#include "glsl/link/stage.hpp"

namespace penumbra::glsl {
namespace {

std::string spell_signature(const Function& function) {
  std::string text = concat(function.name, "(");
  for (const Variable* parameter : function.parameters)
    text += concat(text.back() == '(' ? "" : ", ", *parameter->type);
  return text + ")";
}

void check_fits_definition(const Function& prototype, const Function& definition) {
  if (!have_same_signature(prototype, definition, matching_types)) {
    fail_link("the prototype of ", spell_signature(prototype), " differs from its definition in another shader");
  }
}

void find_definitions(LinkedStage& stage) {
  std::unordered_map<std::string, const Function*> definitions;
  for (const CompiledShader* shader : stage.shaders) {
    for (const Function& function : shader->functions) {
      if (function.body == nullptr) continue;
      stage.definition_of[&function] = &function;
      const auto [entry, is_new] = definitions.emplace(spell_signature(function), &function);
      if (!is_new) fail_link(entry->first, " is defined in more than one ", stage_name(stage.stage), " shader");
    }
  }
  for (const CompiledShader* shader : stage.shaders) {
    for (const Function& function : shader->functions) {
      if (function.body != nullptr) continue;
      const Function* definition = definitions[spell_signature(function)];
      if (definition != nullptr) check_fits_definition(function, *definition);
      stage.definition_of[&function] = definition;
    }
  }
  stage.main = definitions["main()"];
  if (stage.main == nullptr) fail_link("the ", stage_name(stage.stage), " shader has no main function");
}

// Those with no index of their own take the free ones, in order.
void find_subroutines(LinkedStage& stage) {
  std::bitset<kMaxSubroutines> taken;
  for (const CompiledShader* shader : stage.shaders) {
    for (const Function& function : shader->functions) {
      if (function.subroutine_types.empty()) continue;
      if (stage.subroutines.size() == kMaxSubroutines)
        fail_link("the ", stage_name(stage.stage), " shader exceeds the limit of ", kMaxSubroutines, " subroutines");
      stage.subroutines.push_back({&function, static_cast<uint32_t>(function.subroutine_index)});
      if (function.subroutine_index < 0) continue;
      if (taken[function.subroutine_index]) fail_link("two subroutines have index ", function.subroutine_index);
      taken.set(function.subroutine_index);
    }
  }
  uint32_t next = 0;
  for (auto& [function, index] : stage.subroutines) {
    for (const CompiledShader* shader : stage.shaders) {
      for (const Function& other : shader->functions) {
        if (&other != function && other.body != nullptr && other.name == function->name)
          fail_link("subroutine '", other.name, "' cannot be overloaded");
      }
    }
    if (function->subroutine_index >= 0) continue;
    while (taken[next]) ++next;
    index = next++;
  }
}

// Walks the graph with a stack of its own, as a chain of calls may be as long as the source.
class CallWalker {
 public:
  explicit CallWalker(LinkedStage& stage) : stage_(stage) {}

  void walk(const Function& root, bool runs) {
    enter(root, runs);
    while (!path_.empty()) {
      auto& [caller, next] = path_.back();
      const std::vector<const Function*>& callees =
          caller->is_subroutine_type ? functions_of(*caller) : caller->callees;
      if (next == callees.size()) {
        on_path_.erase(caller);
        path_.pop_back();
        continue;
      }
      const Function& callee = *callees[next++];
      if (const Function* definition = callee.is_subroutine_type ? &callee : stage_.definition_of.at(&callee))
        enter(*definition, runs);
    }
  }

 private:
  const std::vector<const Function*>& functions_of(const Function& subroutine_type) {
    const auto [entry, is_new] = of_types_.try_emplace(&subroutine_type);
    if (!is_new) return entry->second;
    for (const Subroutine& subroutine : stage_.subroutines_of(subroutine_type.name)) {
      check_fits_definition(subroutine_type, *subroutine.function);
      entry->second.push_back(subroutine.function);
    }
    return entry->second;
  }

  void enter(const Function& function, bool runs) {
    if (on_path_.contains(&function))
      fail_link(spell_signature(function), " calls itself, and recursion is not allowed");
    if (!seen_.insert(&function).second) return;
    on_path_.insert(&function);
    path_.emplace_back(&function, 0);
    for (const Variable* variable : function.globals) stage_.global_of.at(variable)->active |= runs;
  }

  LinkedStage& stage_;
  std::vector<std::pair<const Function*, size_t>> path_;  // With the next callee of each.
  std::unordered_set<const Function*> on_path_;
  std::unordered_set<const Function*> seen_;
  std::unordered_map<const Function*, std::vector<const Function*>> of_types_;
};

}  // namespace

const Function& LinkedStage::definition(const Function& callee) const {
  const Function* found = definition_of.at(&callee);
  if (found == nullptr)
    fail_link(spell_signature(callee), " is called, but no ", stage_name(stage), " shader defines it");
  return *found;
}

std::vector<Subroutine> LinkedStage::subroutines_of(std::string_view type) const {
  std::vector<Subroutine> found;
  for (const Subroutine& subroutine : subroutines) {
    if (std::ranges::count(subroutine.function->subroutine_types, type, &Function::name) != 0)
      found.push_back(subroutine);
  }
  return found;
}

void resolve_functions(LinkedStage& stage) {
  find_definitions(stage);
  find_subroutines(stage);
  CallWalker walker(stage);
  walker.walk(*stage.main, true);
  for (const CompiledShader* shader : stage.shaders) walker.walk(shader->initializers, true);
  for (const CompiledShader* shader : stage.shaders) {
    for (const Function& function : shader->functions) walker.walk(function, false);
  }
}

}  // namespace penumbra::glsl
