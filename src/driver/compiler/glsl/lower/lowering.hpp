// Turns a linked stage into IR: values become scalars, and every call is inlined.
#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "glsl/link/stage.hpp"
#include "glsl/lower/memory.hpp"
#include "ir/builder.hpp"

namespace penumbra::glsl {

class Lowering {
 public:
  Lowering(const LinkedStage& stage, UniformLinker& uniforms, Packing& packing);

  ir::Shader run();

 private:
  // Where jumps go, in the function that is being inlined.
  struct Targets {
    ir::Label continue_label;
    ir::Label return_label;
    Place result;
  };

  // What is opaque cannot be copied, so it is traced through parameters to its uniform.
  enum class Seek : uint8_t { kData, kOpaque };

  struct Argument {
    Place place;
    Place opaque_source;
    Values values;  // Empty if the parameter can stand for the place itself.
  };

  // lowering.cpp
  void set_up_globals();
  Place allocate(const Variable& variable);
  Place initialized(const Variable& variable, Values values);
  Values call(const Expression& expression);
  Values subroutine_call(const Expression& expression);
  std::vector<Argument> evaluate_arguments(const Function& function, const Expression& call);
  Values invoke(const Function& function, const std::vector<Argument>& arguments);
  Values inline_body(const Function& function);

  // lower_statement.cpp
  void statement(const Statement& statement);
  void statements(std::span<const Statement* const> list);
  void declare(const Variable& variable);
  void branch(const Statement& statement);
  void loop(const Statement& statement);
  void leave_unless(const Statement& loop, ir::Label label);
  void switch_statement(const Statement& statement);
  void return_statement(const Statement& statement);

  // lower_expression.cpp
  Values value(const Expression& expression);
  ir::Bool truth(const Expression& expression) { return ir::Bool(value(expression)[0]); }
  void effects(const Expression& expression);
  Place place(const Expression& expression, Seek seek = Seek::kData);
  Values operation(const Expression& expression);
  Values assignment(const Expression& expression);
  Values conditional(const Expression& expression);
  Values short_circuit(const Expression& expression);
  void note_precision(const Expression& operation);
  [[nodiscard]] NestingGuard descend();

  // lower_builtin.cpp
  Values builtin(const Expression& expression);
  Values builtin_with_outputs(const Expression& expression);
  Values texture_or_image(const Expression& expression);
  Values interpolation(const Expression& expression);
  ir::Value atomic(const Expression& expression);
  int stream(const Expression& call) const;

  const LinkedStage& stage_;
  UniformLinker& uniforms_;
  ir::Builder builder_;
  Memory memory_;
  // No function is recursive, so a variable has one place at a time.
  std::unordered_map<const Variable*, Place> places_;
  std::unordered_map<const Variable*, Place> opaque_sources_;  // Of parameters.
  std::unordered_map<const Variable*, Place> arrays_;          // Shared by all the calls of a function.
  std::unordered_set<const Variable*> hoisted_;                // Declared directly in a switch.
  Targets targets_;
  std::vector<ir::Label> break_labels_;  // The innermost is last.
  int depth_ = 0;
};

}  // namespace penumbra::glsl
