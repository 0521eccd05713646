// Lowers variables and calls: GLSL 4.60, sections 4.3 and 6.1.1.
#include "glsl/lower/lowering.hpp"

#include <algorithm>
#include <utility>

namespace penumbra::glsl {
namespace {

int vertices_in(const StageLayout& layout) { return layout.input ? static_cast<int>(vertex_count(*layout.input)) : 1; }

ir::Layout execution_layout(const StageLayout& layout) {
  return {.group_size = layout.local_size.value_or(std::array<uint32_t, 3>{1, 1, 1}),
          .invocations = static_cast<uint8_t>(layout.invocations.value_or(1)),
          .domain = layout.domain.value_or(ir::TessDomain::kTriangles),
          .spacing = layout.spacing.value_or(ir::TessSpacing::kEqual),
          .clockwise = layout.clockwise.value_or(false),
          .point_mode = layout.point_mode,
          .early_tests = layout.early_fragment_tests};
}

}  // namespace

Lowering::Lowering(const LinkedStage& stage, UniformLinker& uniforms, Packing& packing)
    : stage_(stage),
      uniforms_(uniforms),
      builder_(stage.stage, vertices_in(stage.layout),
               stage.layout.max_vertices.value_or(stage.layout.patch_vertices.value_or(0))),
      memory_(builder_, uniforms, packing) {
  builder_.layout() = execution_layout(stage.layout);
}

ir::Shader Lowering::run() {
  set_up_globals();
  inline_body(*stage_.main);
  memory_.charge(0);
  return builder_.finish();
}

void Lowering::set_up_globals() {
  std::vector<const Global*> computed;
  for (const Global& global : stage_.globals) {
    const Expression* initializer = global.storage == Storage::kGlobal ? global.initializer : nullptr;
    const bool is_computed = initializer != nullptr && !initializer->is_constant();
    if (is_computed) computed.push_back(&global);
    if (!global.active && !is_computed) continue;
    if (global.storage != Storage::kGlobal && (global.storage != Storage::kOut || !global.slots.empty())) {
      places_[&global] = memory_.interface(global);
    } else {
      places_[&global] =
          initializer != nullptr && !is_computed ? initialized(global, value(*initializer)) : allocate(global);
    }
  }
  for (const Global* global : computed) {
    const Values values = value(*global->initializer);
    memory_.store(places_.at(global), values);
  }
}

Place Lowering::allocate(const Variable& variable) {
  if (!variable.indexed_at_run_time) return memory_.make_variables(*variable.type);
  Place& array = arrays_[&variable];
  if (array.backing == nullptr) array = memory_.make_array(*variable.type);
  return array;
}

// Only constants are held directly. The builder would fuse any other product with a sum in a later statement, and
// rounding would then depend on whether the variable is written elsewhere.
Place Lowering::initialized(const Variable& variable, Values values) {
  if (!variable.written && std::ranges::all_of(values, &ir::Value::is_constant)) {
    return memory_.hold(*variable.type, std::move(values));
  }
  Place place = allocate(variable);
  memory_.store(place, values);
  return place;
}

Values Lowering::call(const Expression& expression) {
  const Function& function = stage_.definition(*expression.function);
  return invoke(function, evaluate_arguments(function, expression));
}

// A branch for each function that the uniform may name.
Values Lowering::subroutine_call(const Expression& expression) {
  const ir::Uint chosen(value(*expression.operands.back())[0]);
  const std::vector<Argument> arguments = evaluate_arguments(*expression.function, expression);
  const Place result = memory_.make_variables(*expression.type);
  for (const auto& [function, index] : stage_.subroutines_of(expression.function->name)) {
    builder_.begin_if(chosen == index);
    memory_.store(result, invoke(*function, arguments));
    builder_.end();
  }
  return memory_.load(result);
}

// All are evaluated before any is bound, as one may call this same function.
std::vector<Lowering::Argument> Lowering::evaluate_arguments(const Function& function, const Expression& call) {
  std::vector<Argument> arguments(function.parameters.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    const Expression& operand = *call.operands[i];
    auto& [source, opaque_source, values] = arguments[i];
    if (parameter.type->has(holds::kOpaque)) {
      source = opaque_source = place(operand, Seek::kOpaque);
      if (parameter.type->without_array().is_opaque()) continue;
      if (const Variable* root = operand.root_variable(); root != nullptr && root->written) source = place(operand);
    } else if (parameter.passing != Passing::kIn || operand.root_variable() != nullptr) {
      source = place(operand);
    } else {
      values = value(operand);
      continue;
    }
    const bool is_alias = source.backing->is_read_only() && !parameter.written && !function.is_subroutine_type;
    if (parameter.passing != Passing::kOut && !is_alias) values = memory_.load(source);
  }
  return arguments;
}

Values Lowering::invoke(const Function& function, const std::vector<Argument>& arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    const auto& [source, opaque_source, values] = arguments[i];
    if (opaque_source.backing != nullptr) opaque_sources_[&parameter] = opaque_source;
    if (parameter.passing == Passing::kOut) {
      places_[&parameter] = allocate(parameter);
    } else {
      places_[&parameter] = values.empty() ? source : initialized(parameter, values);
    }
  }
  Values result = inline_body(function);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    if (parameter.passing == Passing::kIn) continue;
    // It may go to an argument of a type that it converts to.
    const Place& target = arguments[i].place;
    memory_.store(target, convert_components(memory_.load(places_.at(&parameter)), parameter.type->value.scalar,
                                             target.type->value.scalar));
  }
  return result;
}

Values Lowering::inline_body(const Function& function) {
  const std::span<const Statement* const> body = function.body->children;
  const bool ends_in_return = !body.empty() && body.back()->kind == StatementKind::kReturn;
  if (function.return_count == 0 || (function.return_count == 1 && ends_in_return)) {
    statements(body.first(body.size() - function.return_count));
    return function.result->is_void() ? Values() : value(*body.back()->expression);
  }
  const Place result = memory_.make_variables(*function.result);
  Targets outer = std::exchange(targets_, {.return_label = builder_.begin_block(), .result = result});
  statements(body);
  builder_.end();
  targets_ = std::move(outer);
  return memory_.load(result);
}

}  // namespace penumbra::glsl
