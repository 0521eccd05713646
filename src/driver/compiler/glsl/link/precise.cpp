// Follows values back from the variables that are `precise`: GLSL 4.60, section 4.9. A variable counts as a whole.
#include <algorithm>

#include "glsl/link/stage.hpp"

namespace penumbra::glsl {
namespace {

bool has_precise_member(const Type& type) {
  return std::ranges::any_of(type.without_array().members,
                             [](const Member& member) { return member.decorations.precise; });
}

// Its nodes are variables, the results of functions, and expressions.
class FlowGraph {
 public:
  explicit FlowGraph(LinkedStage& stage) : stage_(stage) {}

  void add_shader(const CompiledShader& shader) {
    for (const Variable& variable : shader.variables) {
      if (variable.decorations.precise || has_precise_member(*variable.type)) pending_.push_back(node_of(variable));
      if (variable.initializer != nullptr) flow(*variable.initializer, node_of(variable));
    }
    for (const Function& function : shader.functions) {
      const Function* definition = stage_.definition_of.at(&function);
      if (function.is_precise && definition != nullptr) pending_.push_back(definition);
      add_statement(function.body, function);
    }
  }

  void mark_precise_operations() {
    std::unordered_set<const void*> reached;
    while (!pending_.empty()) {
      const void* node = pending_.back();
      pending_.pop_back();
      if (!reached.insert(node).second) continue;
      for (auto [edge, end] = sources_.equal_range(node); edge != end; ++edge) pending_.push_back(edge->second);
    }
    for (const Expression* operation : operations_) {
      if (reached.contains(operation)) stage_.precise_operations.insert(operation);
    }
  }

 private:
  [[nodiscard]] const void* node_of(const Variable& variable) const {
    return variable.storage == Storage::kLocal ? &variable : stage_.global_of.at(&variable);
  }

  void flow(const Expression& from, const void* to) {
    sources_.emplace(to, &from);
    add_expression(from);
  }

  void add_statement(const Statement* statement, const Function& function) {
    if (statement == nullptr) return;
    if (statement->expression != nullptr)
      flow(*statement->expression, statement->kind == StatementKind::kReturn ? &function : nullptr);
    if (statement->step != nullptr) add_expression(*statement->step);
    add_statement(statement->body, function);
    add_statement(statement->otherwise, function);
    for (const Statement* child : statement->children) add_statement(child, function);
  }

  void add_expression(const Expression& expression) {
    if (expression.op != Operator::kNone) operations_.push_back(&expression);
    if (expression.variable != nullptr) sources_.emplace(&expression, node_of(*expression.variable));
    for (const Expression* operand : expression.operands) flow(*operand, &expression);
    if (expression.kind == ExpressionKind::kAssignment)
      sources_.emplace(node_of(*expression.operands[0]->root_variable()), &expression);
    if (expression.kind == ExpressionKind::kCall) add_call(expression, stage_.definition_of.at(expression.function));
    if (expression.kind != ExpressionKind::kSubroutineCall) return;
    for (const Subroutine& subroutine : stage_.subroutines_of(expression.function->name))
      add_call(expression, subroutine.function);
  }

  void add_call(const Expression& call, const Function* function) {
    if (function == nullptr) return;
    sources_.emplace(&call, function);
    for (size_t i = 0; i < function->parameters.size(); ++i) {
      const Variable* parameter = function->parameters[i];
      sources_.emplace(parameter, call.operands[i]);
      if (parameter->passing != Passing::kIn) sources_.emplace(node_of(*call.operands[i]->root_variable()), parameter);
    }
  }

  LinkedStage& stage_;
  std::unordered_multimap<const void*, const void*> sources_;
  std::vector<const void*> pending_;
  std::vector<const Expression*> operations_;
};

}  // namespace

void find_precise_operations(LinkedStage& stage) {
  if (std::ranges::none_of(stage.shaders, &CompiledShader::uses_precise)) return;
  FlowGraph graph(stage);
  for (const CompiledShader* shader : stage.shaders) graph.add_shader(*shader);
  graph.mark_precise_operations();
}

}  // namespace penumbra::glsl
