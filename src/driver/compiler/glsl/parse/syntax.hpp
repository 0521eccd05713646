// The tree that the parser makes: what the source says, with no names looked up and no types worked out.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "glsl/diagnostics.hpp"
#include "glsl/operators.hpp"
#include "glsl/type.hpp"

namespace penumbra::glsl::syntax {

struct Expression;
struct Declaration;
struct Statement;

struct Dimension {
  const Expression* size = nullptr;    // Null for "[]".
  const Expression* stride = nullptr;  // Text from SPIR-V may say "[size : stride]".
};

using ArraySuffix = std::span<const Dimension>;  // From the outermost.

struct TypeSpecifier {
  Location where;
  const Type* builtin = nullptr;
  std::string_view name;
  std::span<const Declaration* const> members;  // Not empty if it defines a structure.
  ArraySuffix array;
};

enum class ExpressionKind : uint8_t {
  kLiteral,
  kName,
  kPrefix,
  kPostfix,
  kBinary,
  kAssignment,
  kConditional,
  kSequence,
  kIndex,
  kField,   // A member or a swizzle.
  kMethod,  // operands[0].name()
  kCall,    // Of a function, a subroutine or a constructor.
  kList,    // An initialiser in braces.
};

struct Expression {
  ExpressionKind kind;
  Location where;
  Operator op = Operator::kNone;
  ScalarType literal_type = ScalarType::kFloat;
  uint16_t height = 1;
  uint64_t literal_bits = 0;  // true is 1.
  std::string_view name;
  const TypeSpecifier* callee = nullptr;
  std::span<const Expression* const> operands;
};

enum class Storage : uint8_t { kNone, kAttribute, kVarying, kUniform, kIn, kOut, kInOut, kBuffer, kShared };

struct LayoutItem {
  Location where;
  std::string_view name;
  const Expression* value = nullptr;
  bool starts_list = false;
};

struct Qualifiers {
  bool is_const = false;
  Storage storage = Storage::kNone;
  Decorations decorations;
  std::span<const LayoutItem> layout;  // Of all its lists.
  bool is_subroutine = false;
  std::span<const std::string_view> subroutine_types;

  [[nodiscard]] bool has_interpolation() const {
    return decorations.interpolation != InterpolationQualifier::kNone || decorations.centroid || decorations.sample;
  }
  [[nodiscard]] bool has_varying_qualifiers() const {
    return has_interpolation() || decorations.invariant || decorations.patch;
  }
  // Other than a precision, `precise`, a layout and `subroutine`.
  [[nodiscard]] bool has_variable_qualifiers() const {
    return is_const || storage != Storage::kNone || has_varying_qualifiers() || decorations.access != 0;
  }
};

struct Declarator {
  Location where;
  std::string_view name;  // A parameter's may be empty.
  ArraySuffix array;
  const Expression* initializer = nullptr;
};

enum class DeclarationKind : uint8_t {
  kVariables,      // Also members and parameters.
  kPrecision,      // precision highp float;
  kRequalify,      // invariant a, b;  precise c;
  kDefaultLayout,  // layout(...) in;
  kBlock,          // `type` has the block's name and members; the one declarator, if any, is the instance.
  kFunction,       // `type` is the result; the one declarator is the name.
};

struct Declaration {
  DeclarationKind kind = DeclarationKind::kVariables;
  Location where;
  Qualifiers qualifiers;
  TypeSpecifier type;
  std::span<const Declarator> declarators;
  std::span<const Declaration* const> parameters;
  const Statement* body = nullptr;
};

enum class StatementKind : uint8_t {
  kCompound,
  kDeclaration,
  kExpression,  // With no expression, the empty statement.
  kIf,
  kSwitch,
  kCase,  // With no expression, "default:".
  kFor,   // Also "while".
  kDoWhile,
  kBreak,
  kContinue,
  kReturn,
  kDiscard,
};

struct Statement {
  StatementKind kind;
  Location where;
  const Expression* expression = nullptr;    // Also the condition of a branch or a loop.
  const Declaration* declaration = nullptr;  // Also a loop's condition, when that declares a variable.
  const Statement* start = nullptr;          // Of a "for".
  const Expression* step = nullptr;
  const Statement* body = nullptr;
  const Statement* otherwise = nullptr;
  std::span<const Statement* const> children;
};

}  // namespace penumbra::glsl::syntax
