// The built-in functions, but for those of textures and images.
#pragma once

#include <span>
#include <string_view>

#include "glsl/builtin/signature.hpp"
#include "glsl/evaluate.hpp"
#include "glsl/language.hpp"
#include "glsl/tree.hpp"
#include "ir/resources.hpp"

namespace penumbra::glsl {

// One component of each argument.
struct ScalarArguments {
  ScalarType type;  // Of the first.
  ir::Value a;
  ir::Value b;
  ir::Value c;
  ir::Value d;
};

struct WholeArguments {
  std::span<const Expression* const> expressions;
  std::span<const Values> values;  // Of those that are not `out`.

  [[nodiscard]] ValueType first_type() const { return expressions[0]->type->value; }
};

// What a function does that does not just compute from its arguments.
enum class Intrinsic : uint8_t {
  kNone,
  kEmitVertex,
  kEndPrimitive,
  kBarrier,
  kMemoryBarrier,
  kGroupMemoryBarrier,
  // From here, the first argument is a place and not a value.
  kInterpolate,
  kAtomic,
  kCounter,
  kCounterIncrement,
  kCounterDecrement,
  kCounterSubtract,
};

inline constexpr StageBits kEveryStage = (1U << kStages) - 1;

struct BuiltinFunction {
  std::string_view name;
  std::string_view signatures;  // See signatures.cpp.
  Since since;
  ir::Value (*each)(const ScalarArguments&) = nullptr;  // It has this, the next, or an intrinsic.
  Values (*whole)(const WholeArguments&) = nullptr;
  Intrinsic intrinsic = Intrinsic::kNone;
  ir::Atomic atomic = ir::Atomic::kAdd;  // The unsigned one, where there are two.
  ScalarType real = ScalarType::kFloat;  // What the letters for floats stand for.
  StageBits stages = kEveryStage;
  bool folds = true;  // With constant arguments, a call is a constant expression.

  [[nodiscard]] size_t output_count() const;
  [[nodiscard]] bool takes_place() const { return intrinsic >= Intrinsic::kInterpolate; }
};

// The signed form of an atomic operation, if `type` is signed and it has one.
ir::Atomic atomic_for(ir::Atomic kind, ScalarType type);

// The rows of the table that have this name, in any language.
std::span<const BuiltinFunction> find_builtin_functions(std::string_view name);

// signatures.cpp
bool is_available(const BuiltinFunction& function, const Language& language);
// The overloads of `name` in `language` that have the shapes of these arguments.
BuiltinSignatures builtin_signatures(std::string_view name, std::span<const Type* const> arguments,
                                     const Language& language);

}  // namespace penumbra::glsl
