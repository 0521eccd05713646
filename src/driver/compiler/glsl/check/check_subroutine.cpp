// Checks subroutine types, functions, uniforms and calls: GLSL 4.60, section 6.1.2.
#include <algorithm>

#include "glsl/check/checker.hpp"
#include "glsl/check/overloads.hpp"

namespace penumbra::glsl {

void Checker::subroutine_type(const syntax::Declaration& source, const Function& prototype) {
  if (source.body != nullptr) fail(prototype.where, "a subroutine type cannot have a body");
  layout_of(source.qualifiers, 0);
  Function& declared = shader_.subroutine_types.emplace_back(prototype);
  declared.is_subroutine_type = true;
  claim_name(prototype.name, prototype.where).subroutine_type = &declared;
}

void Checker::join_subroutine_types(const syntax::Declaration& source, Function& function) {
  if (source.body == nullptr)
    fail(source.where, "a function of a subroutine type must be defined where it is declared");
  function.subroutine_index = layout_of(source.qualifiers, layouts::kSubroutineIndex).placement.index;
  for (const std::string_view name : source.qualifiers.subroutine_types) {
    const Function& type = find_subroutine_type(name, source.where);
    if (!have_same_signature(type, function, same_type))
      fail(source.where, "'", function.name, "' does not fit subroutine type '", name, "'");
    make_.charge(function.subroutine_types.size(), source.where);
    if (std::ranges::count(function.subroutine_types, &type) == 0) function.subroutine_types.push_back(&type);
  }
}

const Function& Checker::find_subroutine_type(std::string_view name, Location where) const {
  const Symbol* symbol = scopes_.find(name);
  if (symbol == nullptr || symbol->subroutine_type == nullptr || symbol->variable != nullptr)
    fail(where, "'", name, "' is not a subroutine type");
  return *symbol->subroutine_type;
}

void Checker::subroutine_uniforms(const syntax::Declaration& source) {
  if (source.qualifiers.storage != syntax::Storage::kUniform || !source.qualifiers.subroutine_types.empty() ||
      !source.type.members.empty())
    fail(source.where, "a subroutine variable must be declared as 'subroutine uniform'");
  const Function& prototype = find_subroutine_type(source.type.name, source.type.where);
  const Type* type =
      arena_.make(Type{TypeKind::kOpaque, prototype.name, {.opaque = Opaque::kSubroutine}, 1, holds::kOpaque});
  type = with_array(type, source.type.array, source.where);
  for (const syntax::Declarator& name : source.declarators) {
    Variable variable = describe_variable(source, with_array(type, name.array, name.where), name);
    if (variable.type->is_unsized()) fail(name.where, "array '", name.name, "' needs a size");
    place_variable(source.qualifiers, variable, name.where);
    Symbol& symbol = claim_name(name.name, name.where);
    symbol.variable = add_variable(variable);
    symbol.subroutine_type = &prototype;
  }
}

// The parser has taken the uniform's subscripts for the sizes of an array's constructor.
const Expression* Checker::call_subroutine(const Symbol& uniform, const syntax::TypeSpecifier& callee,
                                           Operands& arguments) {
  const Function& prototype = *uniform.subroutine_type;
  const Expression* chosen = variable_value(uniform.variable, callee.where);
  for (const syntax::Dimension& subscript : callee.array) {
    if (subscript.size == nullptr) fail(callee.where, "expected a subscript");
    chosen = make_.index(chosen, expression(*subscript.size), callee.where);
  }
  if (chosen->type->is_array()) fail(callee.where, "an array of subroutine uniforms needs a subscript to be called");
  if (!can_call(make_, prototype, arguments))
    fail(callee.where, "the arguments do not fit subroutine type '", prototype.name, "'");
  pass_arguments(prototype, arguments);
  arguments.push_back(chosen);
  return make_.node({.kind = ExpressionKind::kSubroutineCall,
                     .type = prototype.result,
                     .where = callee.where,
                     .must_be_guarded = true,
                     .function = &prototype},
                    arguments);
}

}  // namespace penumbra::glsl
