// Chooses the overload that a call means: GLSL 3.30, section 6.1.
#include <algorithm>
#include <string>

#include "glsl/builtin/functions.hpp"
#include "glsl/builtin/textures.hpp"
#include "glsl/check/checker.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

enum class Fit : uint8_t { kNone, kConverted, kExact };

Fit fit_of(const ExpressionMaker& make, const Type& argument, const Type& parameter, Passing passing) {
  if (same_type(argument, parameter)) return Fit::kExact;
  const bool converts = passing == Passing::kIn ? make.converts(argument, parameter)
                                                : passing == Passing::kOut && make.converts(parameter, argument);
  return converts ? Fit::kConverted : Fit::kNone;
}

Fit fit_of(const ExpressionMaker& make, const Operands& arguments, const Function* function) {
  Fit fit = arguments.size() == function->parameters.size() ? Fit::kExact : Fit::kNone;
  for (size_t i = 0; fit != Fit::kNone && i < arguments.size(); ++i) {
    const Variable& parameter = *function->parameters[i];
    fit = std::min(fit, fit_of(make, *arguments[i]->type, *parameter.type, parameter.passing));
  }
  return fit;
}

Fit fit_of(const ExpressionMaker& make, const Operands& arguments, const BuiltinSignature& signature) {
  Fit fit = arguments.size() == signature.parameter_count ? Fit::kExact : Fit::kNone;
  for (size_t i = 0; fit != Fit::kNone && i < arguments.size(); ++i) {
    const Passing passing = signature.last_is_out && i + 1 == arguments.size() ? Passing::kOut : Passing::kIn;
    fit = std::min(fit, fit_of(make, *arguments[i]->type, *signature.parameters[i], passing));
  }
  return fit;
}

std::string spell_call(std::string_view name, const Operands& arguments) {
  std::string text = concat(name, "(");
  for (size_t i = 0; i < arguments.size(); ++i) text += concat(i == 0 ? "" : ", ", *arguments[i]->type);
  return text + ")";
}

// The only candidate that fits as well as `wanted`, or null if none does.
template <typename Candidate>
const Candidate* choose_overload(const ExpressionMaker& make, std::span<const Candidate> candidates, Fit wanted,
                                 std::string_view name, const Operands& arguments, Location where) {
  const Candidate* chosen = nullptr;
  for (const Candidate& candidate : candidates) {
    if (fit_of(make, arguments, candidate) != wanted) continue;
    if (chosen != nullptr) fail(where, "the call ", spell_call(name, arguments), " is ambiguous");
    chosen = &candidate;
  }
  return chosen;
}

void check_texel_offset(const Expression& offset) {
  if (!offset.is_constant()) fail(offset.where, "a texel offset must be a constant expression");
  for (const uint32_t word : offset.constant) {
    if (const auto value = static_cast<int32_t>(word);
        value < kMinProgramTexelOffset || value > kMaxProgramTexelOffset) {
      fail(offset.where, "texel offset ", value, " is outside the range from ", kMinProgramTexelOffset, " to ",
           kMaxProgramTexelOffset);
    }
  }
}

}  // namespace

const Expression* Checker::call(const syntax::Expression& source) {
  Operands arguments;
  for (const syntax::Expression* argument : source.operands) arguments.push_back(expression(*argument));
  const syntax::TypeSpecifier& callee = *source.callee;
  if (callee.builtin != nullptr || callee.array.present || find_struct(callee.name) != nullptr) {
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
  std::vector<BuiltinSignature> builtins;
  if (!arguments.empty() && !hides_builtins) builtins = builtin_overloads(name, arguments[0]->type);
  for (const Fit fit : {Fit::kExact, Fit::kConverted}) {
    if (const auto* function = choose_overload(make_, functions, fit, name, arguments, where)) {
      return call_function(**function, arguments, where);
    }
    if (const auto* builtin = choose_overload<BuiltinSignature>(make_, builtins, fit, name, arguments, where)) {
      return call_builtin(name, *builtin, arguments, where);
    }
  }
  if (const Expression* special = arguments.empty() ? call_without_arguments(name, where) : nullptr) return special;
  fail(where, "no function matches the call ", spell_call(name, arguments), " in a ", stage_name(language_.stage),
       " shader of ", language_.name());
}

std::vector<BuiltinSignature> Checker::builtin_overloads(std::string_view name, const Type* first) const {
  const std::optional<TextureFunction> texture = find_texture_function(name, language_);
  return texture ? texture_signatures(*texture, *first, language_) : builtin_signatures(name, language_);
}

// Lowering converts what comes out of a parameter.
const Expression* Checker::call_function(const Function& function, Operands& arguments, Location where) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (function.parameters[i]->passing == Passing::kIn) {
      arguments[i] = make_.convert(arguments[i], function.parameters[i]->type);
    } else {
      ExpressionMaker::mark_written(*arguments[i]);
    }
  }
  function_->callees.push_back(&function);
  return make_.node({.kind = ExpressionKind::kCall,
                     .type = function.result,
                     .where = where,
                     .must_be_guarded = true,
                     .function = &function},
                    arguments);
}

const Expression* Checker::call_builtin(std::string_view name, const BuiltinSignature& signature, Operands& arguments,
                                        Location where) {
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = make_.convert(arguments[i], signature.parameters[i]);
  if (signature.last_is_out) ExpressionMaker::mark_written(*arguments.back());
  Expression result{.kind = ExpressionKind::kBuiltin,
                    .type = signature.result,
                    .where = where,
                    .must_be_guarded = signature.last_is_out,
                    .builtin = signature.function};
  if (const std::optional<TextureFunction> texture = find_texture_function(name, language_)) {
    if (texture->has_offset) check_texel_offset(*arguments[offset_argument(*texture, arguments[0]->type->value)]);
    result.kind = ExpressionKind::kTexture;
    result.must_be_guarded = true;
    result.texture = arena_.make(*texture);
  }
  return make_.node(result, arguments);
}

// Null if no built-in function has this name.
const Expression* Checker::call_without_arguments(std::string_view name, Location where) {
  if (language_.stage == ir::Stage::kGeometry && (name == "EmitVertex" || name == "EndPrimitive")) {
    const ExpressionKind kind = name == "EmitVertex" ? ExpressionKind::kEmitVertex : ExpressionKind::kEndPrimitive;
    return make_.node({.kind = kind, .type = void_type(), .where = where, .must_be_guarded = true}, {});
  }
  if (name != "ftransform" || builtin_variable("gl_Vertex") == nullptr) return nullptr;
  const Expression* matrix = named_value("gl_ModelViewProjectionMatrix", where);
  return make_.binary(Operator::kMultiply, matrix, named_value("gl_Vertex", where), where);
}

}  // namespace penumbra::glsl
