// Checks the prototypes and definitions of functions: GLSL 4.60, section 6.1.
#include <algorithm>

#include "glsl/builtin/functions.hpp"
#include "glsl/builtin/images.hpp"
#include "glsl/builtin/textures.hpp"
#include "glsl/check/checker.hpp"

namespace penumbra::glsl {
namespace {

bool same_parameter_types(const Function& a, const Function& b) {
  return std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(),
                    [](const Variable* x, const Variable* y) { return same_type(*x->type, *y->type); });
}

void check_repeats_prototype(const Function& prototype, const Function& function, Location where) {
  if (!same_type(*prototype.result, *function.result) || prototype.result_precision != function.result_precision) {
    fail(where, "'", function.name, "' was declared with another return type");
  }
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Variable& earlier = *prototype.parameters[i];
    const Variable& later = *function.parameters[i];
    if (earlier.passing != later.passing || earlier.is_const != later.is_const) {
      fail(where, "parameter ", i + 1, " of '", function.name, "' was declared with other qualifiers");
    }
  }
}

}  // namespace

void Checker::function(const syntax::Declaration& source) {
  const Location where = source.declarators[0].where;
  if (!scopes_.at_global_scope() && (source.body != nullptr || language_.version != 110)) {
    fail(where, "a function cannot be declared inside another");
  }
  const Function described = describe_function(source);
  const syntax::Qualifiers& qualifiers = source.qualifiers;
  if (qualifiers.is_subroutine && qualifiers.subroutine_types.empty()) return subroutine_type(source, described);
  if (language_.es) check_builtin_is_kept(described, where);
  Function& declared = declare_function(described, source.body != nullptr);
  declared.is_precise |= qualifiers.decorations.precise;
  if (qualifiers.is_subroutine) join_subroutine_types(source, declared);
  if (source.body == nullptr) return;

  declared.parameters = described.parameters;
  declared.where = where;
  const Scopes::Inner scope(scopes_);
  for (size_t i = 0; i < declared.parameters.size(); ++i) {
    Variable* variable = declared.parameters[i];
    const Location named_at = source.parameters[i]->declarators[0].where;
    if (variable->name.empty()) fail(named_at, "parameter ", i + 1, " of '", declared.name, "' needs a name");
    claim_name(variable->name, named_at).variable = variable;
  }
  function_ = &declared;
  if (language_.is_es100()) {  // Only here may a local variable hide a parameter.
    declared.body = scoped_statement(*source.body);
  } else {
    declared.body = statement_list(*source.body);
  }
  function_ = &shader_.initializers;
  if (!declared.result->is_void() && declared.return_count == 0)
    fail(where, "'", declared.name, "' has no return statement");
}

Function Checker::describe_function(const syntax::Declaration& source) {
  const syntax::Declarator& name = source.declarators[0];
  if (source.qualifiers.has_variable_qualifiers() ||
      (!source.qualifiers.layout.empty() && !source.qualifiers.is_subroutine))
    fail(source.where, "a return type can only have a precision");
  if (!source.type.members.empty() && language_.es) fail(source.where, "a return type cannot define a structure");
  Function function{.name = name.name, .where = name.where, .result = resolve_type(source.type)};
  if (function.result->lacks_a_size()) fail(source.where, "an array that is returned needs a size");
  if (function.result->has(holds::kOpaque))
    fail(source.where, "a function cannot return a sampler, an image or an atomic counter");
  if (language_.is_es100() && function.result->has(holds::kArray))
    fail(source.where, "a function cannot return an array in GLSL ES 1.00");
  function.result_precision = precision_of(*function.result, source.qualifiers.decorations.precision, source.where);
  for (const syntax::Declaration* declaration : source.parameters)
    function.parameters.push_back(parameter(*declaration));
  if (function.name == "main" && (!function.result->is_void() || !function.parameters.empty())) {
    fail(name.where, "main must take no parameters and return void");
  }
  return function;
}

Variable* Checker::parameter(const syntax::Declaration& source) {
  const syntax::Qualifiers& qualifiers = source.qualifiers;
  const syntax::Declarator& name = source.declarators[0];
  Variable variable{.name = name.name,
                    .type = with_array(resolve_type(source.type), name.array, name.where),
                    .decorations = qualifiers.decorations,
                    .is_const = qualifiers.is_const};
  if (qualifiers.storage == syntax::Storage::kOut) variable.passing = Passing::kOut;
  if (qualifiers.storage == syntax::Storage::kInOut) variable.passing = Passing::kInOut;
  const bool is_output = variable.passing != Passing::kIn;
  if (qualifiers.has_varying_qualifiers() || !qualifiers.layout.empty() || qualifiers.is_subroutine ||
      (!is_output && qualifiers.storage != syntax::Storage::kNone && qualifiers.storage != syntax::Storage::kIn)) {
    fail(source.where, "a parameter can only be 'const', 'in', 'out' or 'inout', and have a precision");
  }
  variable.written = is_output;
  if (variable.type->is_void()) fail(source.where, "a parameter cannot be void");
  if (qualifiers.decorations.access != 0 && !variable.type->without_array().value.is_image())
    fail(source.where, "memory qualifiers are only for images and storage blocks");
  if (variable.type->lacks_a_size()) fail(name.where, "an array that is a parameter needs a size");
  if (is_output && (variable.is_const || variable.type->has(holds::kOpaque))) {
    fail(source.where, "a constant or an opaque type cannot be an 'out' or 'inout' parameter");
  }
  if (is_output && variable.type->is_array())
    language_.require({120, 100}, source.where, "an array as an 'out' or 'inout' parameter");
  variable.decorations.precision = precision_of(*variable.type, qualifiers.decorations.precision, source.where);
  return add_variable(variable);
}

Function& Checker::declare_function(const Function& described, bool defines) {
  const Location where = described.where;
  Symbol& symbol = claim_name(described.name, where, true);
  // A prototype inside a function names the same function as one outside.
  std::vector<Function*>& overloads = overloads_[described.name];
  make_.charge(overloads.size() * (1 + described.parameters.size()), where);
  const auto found = std::find_if(overloads.begin(), overloads.end(),
                                  [&](const Function* other) { return same_parameter_types(*other, described); });
  Function* function =
      found != overloads.end() ? *found : overloads.emplace_back(&shader_.functions.emplace_back(described));
  if (std::find(symbol.functions.begin(), symbol.functions.end(), function) == symbol.functions.end()) {
    symbol.functions.push_back(function);
  } else if (!defines && function->body == nullptr && language_.is_es100()) {
    fail(where, "'", described.name, "' can have only one prototype in GLSL ES 1.00");
  }
  check_repeats_prototype(*function, described, where);
  if (defines && function->body != nullptr) fail(where, "'", described.name, "' is defined twice");
  return *function;
}

// GLSL ES 1.00 allows new overloads of a built-in function, and 3.00 not even those.
void Checker::check_builtin_is_kept(const Function& function, Location where) const {
  const auto is_available_here = [&](const BuiltinFunction& builtin) { return is_available(builtin, language_); };
  if (language_.is_es3() &&
      (std::ranges::any_of(find_builtin_functions(function.name), is_available_here) ||
       find_texture_function(function.name, language_) || find_image_function(function.name, language_) != nullptr)) {
    fail(where, "built-in function '", function.name, "' cannot be redefined or overloaded");
  }
  std::vector<const Type*> types;
  for (const Variable* parameter : function.parameters) types.push_back(parameter->type);
  for (const BuiltinSignature& overload : builtin_overloads(function.name, types)) {
    if (std::ranges::equal(types, std::span(overload.parameters).first(overload.parameter_count))) {
      fail(where, "built-in function '", function.name, "' cannot be redefined");
    }
  }
}

}  // namespace penumbra::glsl
