// Checks the declarations of variables: GLSL 4.60, sections 4.1.9, 4.1.11 and 4.3.
#include "glsl/check/checker.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {

void Checker::variables(const syntax::Declaration& source, Statements& output) {
  const Type* base = resolve_type(source.type);
  if (source.declarators.empty()) {
    if (base->is_unsized() && language_.es) fail(source.where, "the array needs a size");
    if (source.qualifiers.decorations.precision != Precision::kNone) {
      precision_of(*base, source.qualifiers.decorations.precision, source.where);
    }
    if (base->has(holds::kAtomicCounter) && !source.qualifiers.layout.empty()) {  // It sets the next offset.
      const Placement given = layout_of(source.qualifiers, layouts::kBinding | layouts::kCounterOffset).placement;
      check_binding(*base, given.binding, kMaxAtomicCounterBufferBindings, source.where);
      if (given.offset >= 0) next_counter_offsets_[given.binding] = given.offset;
    }
  }
  for (const syntax::Declarator& name : source.declarators) {
    Variable variable = describe_variable(source, with_array(base, name.array, name.where), name);
    if (scopes_.at_global_scope() && name.name.starts_with("gl_")) {
      redeclare_builtin(source, variable, name.where);
      continue;
    }
    check_stored_type(*variable.type, variable.storage, variable.decorations, language_, name.where);
    if (language_.es && (variable.storage == Storage::kIn || variable.storage == Storage::kOut))
      check_es_interface_type(
          variable.per_vertex && variable.type->is_array() ? *variable.type->element : *variable.type, name.where);
    place_variable(source.qualifiers, variable, name.where);
    declare_variable(variable, name.where, output);
  }
}

Variable Checker::describe_variable(const syntax::Declaration& source, const Type* type,
                                    const syntax::Declarator& name) {
  const syntax::Qualifiers& qualifiers = source.qualifiers;
  Variable variable{
      .name = name.name, .type = type, .decorations = qualifiers.decorations, .is_const = qualifiers.is_const};
  if (type->is_void()) fail(name.where, "variable '", name.name, "' cannot be void");
  if (scopes_.at_global_scope()) {
    variable.storage = global_storage(qualifiers, language_, source.where);
  } else if (qualifiers.storage != syntax::Storage::kNone) {
    fail(source.where, "a local variable can have no storage qualifier but 'const'");
  }
  check_decorations(variable.decorations, variable.storage, language_, source.where);
  variable.per_vertex = is_for_each_vertex(variable.storage, variable.decorations, language_.stage);
  variable.decorations.precision = precision_of(*type, qualifiers.decorations.precision, source.where);
  if (name.initializer != nullptr) {
    initialize(variable, name);
  } else if (variable.is_const) {
    fail(name.where, "constant '", name.name, "' needs an initialiser");
  }
  const Type& declared = *variable.type;
  const bool may_get_size_later = !language_.es || variable.per_vertex || name.name.starts_with("gl_");
  if (declared.is_array() && (may_get_size_later ? declared.element : &declared)->lacks_a_size())
    fail(name.where, "array '", name.name, "' needs a size");
  return variable;
}

void Checker::initialize(Variable& variable, const syntax::Declarator& name) {
  if (variable.storage == Storage::kIn || variable.storage == Storage::kOut || variable.storage == Storage::kShared ||
      variable.type->has(holds::kOpaque)) {
    fail(name.where, "an input, an output, a shared or an opaque variable cannot have an initialiser");
  }
  if (variable.storage == Storage::kUniform) language_.require({120}, name.where, "initialising a uniform");
  if (variable.type->is_array()) language_.require({120, 300}, name.where, "initialising an array");
  const Expression* value = initial_value(*name.initializer, variable.type);
  if (!completes(*value->type, *variable.type)) {
    fail(name.where, "cannot initialise '", name.name, "', of type ", *variable.type, ", with ", *value->type);
  }
  if (variable.type->lacks_a_size()) variable.type = value->type;
  const bool may_be_computed = variable.storage == Storage::kLocal && language_.has(since::kPack420);
  const bool must_be_constant = (variable.is_const && !may_be_computed) || variable.storage == Storage::kUniform ||
                                (language_.es && variable.storage == Storage::kGlobal);
  if (must_be_constant && !value->is_constant()) {
    fail(value->where, "the initialiser of '", name.name, "' must be a constant expression");
  }
  variable.initializer = value;
}

// Of `type`, if it converts to that. Braces stand for a constructor that takes each part whole.
const Expression* Checker::initial_value(const syntax::Expression& source, const Type* type) {
  if (source.kind != syntax::ExpressionKind::kList) return make_.convert(expression(source), type);
  if (type->is_scalar() || type->is_opaque()) fail(source.where, *type, " cannot be initialised with braces");
  const size_t wanted = type->is_struct()    ? type->members.size()
                        : type->is_unsized() ? source.operands.size()
                                             : index_count(*type);
  if (source.operands.size() != wanted)
    fail(source.where, *type, " takes ", wanted, " initialisers, not ", source.operands.size());
  Operands parts;
  for (size_t i = 0; i < wanted; ++i) {
    const Type* part = type->is_struct() ? type->members[i].type : indexed_type(*type);
    parts.push_back(initial_value(*source.operands[i], part));
    if (!completes(*parts[i]->type, *part))
      fail(parts[i]->where, "initialiser ", i + 1, " of ", *type, " must be ", *part, ", not ", *parts[i]->type);
  }
  return make_.construct(type, std::move(parts), source.where);
}

// It may only give an earlier array its size, and perhaps its first value.
void Checker::declare_variable(const Variable& variable, Location where, Statements& output) {
  const Symbol& known = scopes_.local(variable.name);
  if (Variable* earlier = known.variable; earlier != nullptr && known.member < 0 && earlier->type->is_unsized() &&
                                          earlier->storage == variable.storage && !variable.is_const) {
    give_size(*earlier, variable.type, where);
    if (variable.storage != Storage::kLocal) {
      earlier->initializer = variable.initializer;
    } else if (variable.initializer != nullptr) {
      const Expression* fill =
          make_.assignment(Operator::kNone, variable_value(earlier, where), variable.initializer, where);
      output.push_back(arena_.make(Statement{.kind = StatementKind::kEvaluate, .expression = fill}));
    }
    return;
  }
  Symbol& symbol = claim_name(variable.name, where);
  symbol.variable = add_variable(variable);
  if (variable.per_vertex) size_per_vertex(*symbol.variable, where);
  if (variable.storage == Storage::kLocal && !variable.is_constant()) {
    output.push_back(arena_.make(Statement{.kind = StatementKind::kDeclare, .variable = symbol.variable}));
  }
}

void Checker::give_size(Variable& variable, const Type* type, Location where) {
  if (!type->is_array() || !same_type(*type->element, *variable.type->element)) {
    fail(where, "'", variable.name, "' was declared as ", *variable.type, ", so it cannot become ", *type);
  }
  if (!type->is_unsized() && type->length < variable.implied_length) {
    fail(where, "'", variable.name, "' needs at least ", variable.implied_length,
         " elements for its earlier subscripts");
  }
  if (const uint32_t limit = max_builtin_length(variable.slot); type->length > limit) {
    fail(where, "'", variable.name, "' exceeds the limit of ", limit, " elements");
  }
  variable.type = type;
  if (variable.per_vertex) size_per_vertex(variable, where);
}

}  // namespace penumbra::glsl
