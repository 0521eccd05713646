#include "glsl/check/overloads.hpp"

#include <algorithm>
#include <vector>

#include "glsl/builtin/functions.hpp"

namespace penumbra::glsl {
namespace {

// From the worst to the best, except that kToUnsigned is neither better nor worse than the two after it.
enum class Fit : uint8_t { kNone, kToUnsigned, kIntegerToDouble, kIntegerToFloat, kFloatToDouble, kExact };

Fit fit_of_types(const ExpressionMaker& make, const Type& from, const Type& to) {
  if (same_type(from, to)) return Fit::kExact;
  if (!make.converts(from, to)) return Fit::kNone;
  if (to.is_integer()) return Fit::kToUnsigned;
  if (!from.is_integer()) return Fit::kFloatToDouble;
  return to.is_of(ScalarType::kFloat) ? Fit::kIntegerToFloat : Fit::kIntegerToDouble;
}

Fit fit_of_argument(const ExpressionMaker& make, const Type& argument, const Type& parameter, Passing passing) {
  if (passing == Passing::kInOut) return same_type(argument, parameter) ? Fit::kExact : Fit::kNone;
  return passing == Passing::kIn ? fit_of_types(make, argument, parameter) : fit_of_types(make, parameter, argument);
}

size_t parameter_count(const Function* function) { return function->parameters.size(); }
size_t parameter_count(const BuiltinSignature& signature) { return signature.parameter_count; }

Fit fit_at(const ExpressionMaker& make, const Operands& arguments, const Function* function, size_t i) {
  return fit_of_argument(make, *arguments[i]->type, *function->parameters[i]->type, function->parameters[i]->passing);
}

Fit fit_at(const ExpressionMaker& make, const Operands& arguments, const BuiltinSignature& signature, size_t i) {
  const bool is_place = i == 0 && signature.function != nullptr && signature.function->takes_place();
  const bool is_output = i + signature.output_count >= signature.parameter_count;
  return fit_of_argument(make, *arguments[i]->type, *signature.parameters[i],
                         is_place    ? Passing::kInOut
                         : is_output ? Passing::kOut
                                     : Passing::kIn);
}

template <typename Candidate>
Fit worst_fit(const ExpressionMaker& make, const Operands& arguments, const Candidate& candidate) {
  Fit fit = arguments.size() == parameter_count(candidate) ? Fit::kExact : Fit::kNone;
  for (size_t i = 0; fit != Fit::kNone && i < arguments.size(); ++i)
    fit = std::min(fit, fit_at(make, arguments, candidate, i));
  return fit;
}

bool is_better_fit(Fit a, Fit b) { return a > b && (b != Fit::kToUnsigned || a >= Fit::kFloatToDouble); }

// Better for some argument, and worse for none.
template <typename Candidate>
bool is_better(const ExpressionMaker& make, const Operands& arguments, const Candidate& a, const Candidate& b) {
  bool better = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Fit ours = fit_at(make, arguments, a, i);
    const Fit theirs = fit_at(make, arguments, b, i);
    if (is_better_fit(theirs, ours)) return false;
    better |= is_better_fit(ours, theirs);
  }
  return better;
}

template <typename Candidate>
const Candidate* exact_overload(const ExpressionMaker& make, const Call& call, std::span<const Candidate> candidates) {
  const auto found = std::ranges::find_if(candidates, [&](const Candidate& candidate) {
    return worst_fit(make, call.arguments, candidate) == Fit::kExact;
  });
  return found != candidates.end() ? &*found : nullptr;
}

template <typename Candidate>
const Candidate* converting_overload(const ExpressionMaker& make, const Call& call,
                                     std::span<const Candidate> candidates, bool ranks) {
  const auto fits = [&](const Candidate& candidate) {
    return worst_fit(make, call.arguments, candidate) != Fit::kNone;
  };
  const Candidate* best = nullptr;
  for (const Candidate& candidate : candidates) {
    if (fits(candidate) && (best == nullptr || is_better(make, call.arguments, candidate, *best))) best = &candidate;
  }
  for (const Candidate& other : candidates) {
    if (&other != best && fits(other) && !(ranks && is_better(make, call.arguments, *best, other)))
      fail(call.where, "the call ", call.spelling(), " is ambiguous");
  }
  return best;
}

}  // namespace

std::string Call::spelling() const {
  std::string text = concat(name, "(");
  for (size_t i = 0; i < arguments.size(); ++i) text += concat(i == 0 ? "" : ", ", *arguments[i]->type);
  return text + ")";
}

Overload choose_overload(const ExpressionMaker& make, const Call& call, std::span<Function* const> functions,
                         std::span<const BuiltinSignature> builtins) {
  if (const auto* function = exact_overload(make, call, functions)) return {*function};
  if (const auto* builtin = exact_overload(make, call, builtins)) return {.builtin = builtin};
  const bool ranks = make.language().has(since::kMoreConversions);
  if (const auto* function = converting_overload(make, call, functions, ranks)) return {*function};
  // Always ranked, or enabling doubles would make sqrt(2) ambiguous.
  return {.builtin = converting_overload(make, call, builtins, true)};
}

bool can_call(const ExpressionMaker& make, const Function& function, const Operands& arguments) {
  return worst_fit(make, arguments, &function) != Fit::kNone;
}

}  // namespace penumbra::glsl
