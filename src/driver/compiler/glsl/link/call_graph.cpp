// Links calls to definitions across the shaders of a stage: GLSL 3.30, section 6.1.
#include <algorithm>
#include <string>
#include <unordered_set>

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
  const auto same_parameter = [](const Variable* a, const Variable* b) {
    return a->passing == b->passing && matching_types(*a->type, *b->type);
  };
  if (!matching_types(*prototype.result, *definition.result) ||
      !std::ranges::equal(prototype.parameters, definition.parameters, same_parameter)) {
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

// Walks the graph with a stack of its own, as a chain of calls may be as long as the source.
class CallWalker {
 public:
  explicit CallWalker(LinkedStage& stage) : stage_(stage) {}

  void walk(const Function& root, bool runs) {
    enter(root, runs);
    while (!path_.empty()) {
      auto& [caller, next] = path_.back();
      if (next == caller->callees.size()) {
        on_path_.erase(caller);
        path_.pop_back();
        continue;
      }
      const Function& callee = *caller->callees[next++];
      if (const Function* definition = stage_.definition_of.at(&callee)) enter(*definition, runs);
    }
  }

 private:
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
};

}  // namespace

const Function& LinkedStage::definition(const Function& callee) const {
  const Function* found = definition_of.at(&callee);
  if (found == nullptr)
    fail_link(spell_signature(callee), " is called, but no ", stage_name(stage), " shader defines it");
  return *found;
}

void resolve_functions(LinkedStage& stage) {
  find_definitions(stage);
  CallWalker walker(stage);
  walker.walk(*stage.main, true);
  for (const CompiledShader* shader : stage.shaders) walker.walk(shader->initializers, true);
  for (const CompiledShader* shader : stage.shaders) {
    for (const Function& function : shader->functions) walker.walk(function, false);
  }
}

}  // namespace penumbra::glsl
