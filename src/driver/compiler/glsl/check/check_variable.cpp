// Checks the declarations and redeclarations of variables: GLSL 3.30, sections 4.1.9, 4.3 and 4.6.1.
#include "glsl/check/checker.hpp"

namespace penumbra::glsl {
namespace {

uint8_t layouts_of_variable(Storage storage, ir::Stage stage) {
  if (stage == ir::Stage::kVertex && storage == Storage::kIn) return layouts::kLocation;
  return stage == ir::Stage::kFragment && storage == Storage::kOut ? layouts::kLocation | layouts::kIndex : 0;
}

bool is_color_varying(const Variable& builtin) {
  return builtin.slot >= ir::slot::kFrontColor && builtin.slot < ir::slot::kFogCoord;
}

}  // namespace

void Checker::variables(const syntax::Declaration& source, Statements& output) {
  const Type* base = resolve_type(source.type);
  if (source.declarators.empty()) {
    if (base->is_unsized() && language_.es) fail(source.where, "the array needs a size");
    if (source.qualifiers.decorations.precision != Precision::kNone) {
      precision_of(*base, source.qualifiers.decorations.precision, source.where);
    }
  }
  for (const syntax::Declarator& name : source.declarators) {
    Variable variable = describe_variable(source, with_array(base, name.array, name.where), name);
    if (scopes_.at_global_scope() && name.name.starts_with("gl_")) {
      redeclare_builtin(source, variable, name.where);
      continue;
    }
    const Layout layout =
        read_layout(source.qualifiers.layout, layouts_of_variable(variable.storage, language_.stage), language_);
    variable.location = layout.location;
    variable.index = layout.index;
    check_stored_type(*variable.type, variable.storage, variable.decorations, language_, name.where);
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
  variable.decorations.precision = precision_of(*type, qualifiers.decorations.precision, source.where);
  if (name.initializer != nullptr) {
    initialize(variable, name);
  } else if (variable.is_const) {
    fail(name.where, "constant '", name.name, "' needs an initialiser");
  }
  if (language_.es && variable.type->is_unsized()) fail(name.where, "array '", name.name, "' needs a size");
  return variable;
}

void Checker::initialize(Variable& variable, const syntax::Declarator& name) {
  if (variable.storage == Storage::kIn || variable.storage == Storage::kOut || variable.type->has(holds::kSampler)) {
    fail(name.where, "an input, an output or a sampler cannot have an initialiser");
  }
  if (variable.storage == Storage::kUniform) language_.require({120}, name.where, "initialising a uniform");
  if (variable.type->is_array()) language_.require({120, 300}, name.where, "initialising an array");
  const Expression* value = make_.convert(expression(*name.initializer), variable.type);
  if (variable.type->is_unsized() && variable.type->element == value->type->element) variable.type = value->type;
  if (!same_type(*variable.type, *value->type) || value->type->is_unsized()) {
    fail(name.where, "cannot initialise '", name.name, "', of type ", *variable.type, ", with ", *value->type);
  }
  const bool must_be_constant = variable.is_const || variable.storage == Storage::kUniform ||
                                (language_.es && variable.storage == Storage::kGlobal);
  if (must_be_constant && !value->is_constant()) {
    fail(value->where, "the initialiser of '", name.name, "' must be a constant expression");
  }
  variable.initializer = value;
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
  if (variable.storage == Storage::kIn && language_.stage == ir::Stage::kGeometry)
    size_geometry_input(*symbol.variable, where);
  if (variable.storage == Storage::kLocal && !variable.is_const) {
    output.push_back(arena_.make(Statement{.kind = StatementKind::kDeclare, .variable = symbol.variable}));
  }
}

void Checker::give_size(Variable& variable, const Type* type, Location where) {
  if (type->element != variable.type->element) {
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
  if (variable.storage == Storage::kIn && language_.stage == ir::Stage::kGeometry) size_geometry_input(variable, where);
}

void Checker::redeclare_builtin(const syntax::Declaration& source, const Variable& variable, Location where) {
  Variable* builtin = builtin_variable(variable.name);
  if (builtin == nullptr) return check_not_reserved(variable.name, where);
  if (variable.storage != builtin->storage || variable.initializer != nullptr ||
      !matching_types(*variable.type, *builtin->type)) {
    fail(where, "'", variable.name, "' is redeclared with another type or storage qualifier");
  }
  if (builtin->storage == Storage::kOut && is_per_vertex_slot(builtin->slot) && shader_.per_vertex_out != nullptr) {
    fail(where, "'", variable.name, "' cannot be redeclared once gl_PerVertex is");
  }
  if (builtin->slot == ir::slot::kFragCoord || builtin->slot == ir::slot::kFragDepth) {
    redeclare_with_layout(source.qualifiers, *builtin, where);
  } else {
    read_layout(source.qualifiers.layout, 0, language_);
    if (builtin->type->is_unsized()) {
      give_size(*builtin, variable.type, where);
    } else if (!is_color_varying(*builtin) || !language_.has({130})) {
      fail(where, "'", variable.name, "' cannot be redeclared");
    }
  }
  const bool was_invariant = builtin->decorations.invariant;
  builtin->decorations = variable.decorations;
  builtin->decorations.invariant |= was_invariant;
  builtin->redeclared = true;
}

void Checker::redeclare_with_layout(const syntax::Qualifiers& qualifiers, const Variable& builtin, Location where) {
  const bool is_depth = builtin.slot == ir::slot::kFragDepth;
  language_.require(is_depth ? Since{0, 0, Feature::kConservativeDepth} : Since{150, 0, Feature::kFragCoordConventions},
                    where, concat("redeclaring ", builtin.name));
  if (builtin.used && !builtin.redeclared) fail(where, "'", builtin.name, "' must be redeclared before it is used");
  const StageLayout given =
      read_layout(qualifiers.layout, is_depth ? layouts::kDepth : layouts::kFragCoord, language_).stage;
  const auto settle = [&](auto& field, auto value) {
    if (field && *field != value) fail(where, "'", builtin.name, "' was redeclared with another layout");
    field = value;
  };
  if (is_depth) {
    settle(shader_.layout.depth, given.depth.value_or(DepthLayout::kAny));
  } else {
    settle(shader_.layout.frag_coord, given.frag_coord.value_or(FragCoordLayout()));
  }
}

void Checker::invariant_statement(const syntax::Declaration& source) {
  for (const syntax::Declarator& name : source.declarators) {
    const Symbol* symbol = scopes_.find(name.name);
    Variable* variable = symbol != nullptr ? symbol->variable : builtin_variable(name.name);
    if (variable == nullptr) fail(name.where, "'", name.name, "' is not a declared variable");
    check_decorations({.invariant = true}, variable->storage, language_, name.where);
    if (variable->slot == ir::slot::kFrontFacing) fail(name.where, "gl_FrontFacing cannot be invariant");
    if (variable->is_block()) continue;  // Every output is invariant, and blocks need not agree on saying so.
    if (variable->used) fail(name.where, "'", name.name, "' must be made invariant before it is used");
    variable->decorations.invariant = true;
  }
}

}  // namespace penumbra::glsl
