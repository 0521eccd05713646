// Checks calls: GLSL 4.60, sections 4.10 and 6.1.
#include "glsl/builtin/functions.hpp"
#include "glsl/builtin/images.hpp"
#include "glsl/builtin/textures.hpp"
#include "glsl/check/checker.hpp"
#include "glsl/check/overloads.hpp"

namespace penumbra::glsl {

const Expression* Checker::call(const syntax::Expression& source) {
  Operands arguments;
  arguments.reserve(source.operands.size());
  for (const syntax::Expression* argument : source.operands) arguments.push_back(reference(*argument));
  const syntax::TypeSpecifier& callee = *source.callee;
  if (callee.builtin == nullptr && !shader_.subroutine_types.empty()) {
    const Symbol* symbol = scopes_.find(callee.name);
    if (symbol != nullptr && symbol->variable != nullptr && symbol->subroutine_type != nullptr)
      return call_subroutine(*symbol, callee, arguments);
  }
  if (callee.builtin != nullptr || !callee.array.empty() || find_struct(callee.name) != nullptr) {
    for (const Expression* argument : arguments) check_readable(*argument);
    return make_.construct(resolve_type(callee), std::move(arguments), source.where);
  }
  return call_by_name(callee.name, arguments, source.where);
}

const Expression* Checker::call_by_name(std::string_view name, Operands& arguments, Location where) {
  const Symbol* symbol =
      scopes_.find(name, [&](const Symbol& s) { return language_.version != 110 || !s.functions.empty(); });
  if (symbol != nullptr && symbol->functions.empty()) fail(where, "'", name, "' is not a function here");
  const std::span<Function* const> functions =
      symbol != nullptr ? std::span(symbol->functions) : std::span<Function* const>();
  make_.charge(functions.size() * (1 + arguments.size()), where);
  // Before 1.30, a declaration hides every built-in function of its name.
  const bool hides_builtins = symbol != nullptr && !language_.has({130, 100});
  BuiltinSignatures builtins;
  if (decltype(BuiltinSignature::parameters) types; !hides_builtins && arguments.size() <= types.size()) {
    for (size_t i = 0; i < arguments.size(); ++i) types[i] = arguments[i]->type;
    builtins = builtin_overloads(name, std::span(types).first(arguments.size()));
  }
  const Call call{name, arguments, where};
  const auto [function, builtin] = choose_overload(make_, call, functions, builtins);
  if (function != nullptr) return call_function(*function, arguments, where);
  if (builtin != nullptr) return call_builtin(name, *builtin, arguments, where);
  if (name == "ftransform" && arguments.empty() && builtin_variable("gl_Vertex") != nullptr)
    return fixed_transform(where);
  fail(where, "no function matches the call ", call.spelling(), " in a ", stage_name(language_.stage), " shader of ",
       language_.name());
}

BuiltinSignatures Checker::builtin_overloads(std::string_view name, std::span<const Type* const> arguments) const {
  if (!arguments.empty() && arguments[0]->is_opaque()) {
    if (const std::optional<TextureFunction> texture = find_texture_function(name, language_))
      return texture_signatures(*texture, *arguments[0], language_);
    if (const ImageFunction* image = find_image_function(name, language_))
      return image_signatures(*image, *arguments[0], language_);
  }
  return builtin_signatures(name, arguments, language_);
}

// Lowering converts what comes out of a parameter.
void Checker::pass_arguments(const Function& function, Operands& arguments) {
  const uint8_t droppable = language_.has({420, 310}) ? access::kRestrict : 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    if (parameter.type->has(holds::kImage) &&
        (arguments[i]->access() & ~parameter.decorations.access & ~droppable) != 0)
      fail(arguments[i]->where, "parameter ", i + 1, " of '", function.name,
           "' lacks a memory qualifier of its argument");
    if (parameter.passing != Passing::kOut) check_readable(*arguments[i]);
    if (parameter.passing == Passing::kIn) {
      arguments[i] = make_.convert(arguments[i], parameter.type);
    } else {
      make_.mark_written(*arguments[i]);
    }
  }
  function_->callees.push_back(&function);
}

const Expression* Checker::call_function(const Function& function, Operands& arguments, Location where) {
  pass_arguments(function, arguments);
  return make_.node({.kind = ExpressionKind::kCall,
                     .type = function.result,
                     .where = where,
                     .must_be_guarded = true,
                     .function = &function},
                    arguments);
}

}  // namespace penumbra::glsl
