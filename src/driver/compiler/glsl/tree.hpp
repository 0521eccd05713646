// The tree that the checker makes and lowering reads: names resolved, types known, conversions explicit.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "glsl/arena.hpp"
#include "glsl/builtin_state.hpp"
#include "glsl/language.hpp"
#include "glsl/operators.hpp"
#include "glsl/packing.hpp"
#include "glsl/program.hpp"
#include "glsl/type.hpp"
#include "ir/shader.hpp"

namespace penumbra::glsl {

struct BuiltinFunction;
struct Expression;
struct Function;
struct Statement;
struct ImageFunction;
struct TextureFunction;

enum class Storage : uint8_t { kLocal, kGlobal, kIn, kOut, kUniform, kBuffer, kShared, kSubroutine };
enum class Passing : uint8_t { kIn, kOut, kInOut };
enum class BlockLayout : uint8_t { kShared, kPacked, kStd140, kStd430 };

// An interface block is one variable, of a structure type or an array of one. With no instance name, it has no name.
struct Variable {
  std::string_view name;
  const Type* type = nullptr;
  Storage storage = Storage::kLocal;
  Decorations decorations;
  bool is_const = false;
  Passing passing = Passing::kIn;  // Of a parameter.
  BlockLayout block_layout = BlockLayout::kShared;
  Placement placement;
  const ImageFormat* format = nullptr;
  bool per_vertex = false;  // Its outermost subscript chooses a vertex.
  const Expression* initializer = nullptr;

  bool builtin = false;
  bool redeclared = false;
  ir::Slot slot = kNoSlot;               // Of a built-in input or output.
  std::span<const BuiltinState> states;  // Of a built-in uniform: one, or one for each member.
  uint8_t state_index = 0;               // If it is not an array.

  // Static use, anywhere in the shader. An initialiser is neither a use nor a write.
  bool used = false;
  bool written = false;
  bool indexed_at_run_time = false;              // An array in it is.
  uint32_t implied_length = 0;                   // One past the highest constant index.
  std::vector<uint32_t> implied_member_lengths;  // The same, for each member of a block.

  [[nodiscard]] bool is_constant() const;  // Its name is a constant expression.
  [[nodiscard]] bool is_block() const { return type->without_array().is_block; }
  // What it is matched by between shaders.
  [[nodiscard]] std::string_view interface_name() const { return is_block() ? type->without_array().name : name; }
};

// Only std430 differs from std140.
inline Form form_of_block(const Variable& block) {
  return {block.block_layout == BlockLayout::kStd430 ? Form::Rule::kStd430 : Form::Rule::kStd140};
}

struct Function {
  std::string_view name;
  Location where;
  const Type* result = nullptr;
  Precision result_precision = Precision::kNone;
  std::vector<Variable*> parameters;
  const Statement* body = nullptr;  // Null if this shader has only its prototype.
  int return_count = 0;
  bool is_precise = false;  // Its result is.
  // The subroutine types that it is a function of, and the index that a layout qualifier gave it.
  std::vector<const Function*> subroutine_types;
  int subroutine_index = -1;
  bool is_subroutine_type = false;  // It is the prototype that declares one. Calling it calls any function of the type.
  // These may hold repeats.
  std::vector<const Function*> callees;
  std::vector<const Variable*> globals;
};

// Whether the results and the parameters agree, by one of the two comparisons of types.
bool have_same_signature(const Function& a, const Function& b, bool (*agree)(const Type&, const Type&));

enum class ExpressionKind : uint8_t {
  kConstant,  // Exactly the constant expressions of the language.
  kVariable,
  kIndex,
  kMember,
  kSwizzle,
  kUnary,
  kBinary,
  kConditional,
  kSequence,
  kAssignment,  // Also ++ and --, as += 1 and -= 1.
  kConstruct,   // Also conversions. Around an `out` argument of a built-in function, it stands for the reverse.
  kBuiltin,
  kTexture,
  kImage,
  kCall,
  kSubroutineCall,  // The operands are the arguments, and then the subroutine uniform.
  kLength,          // Of an array whose size linking or a buffer gives.
};

struct Expression {
  ExpressionKind kind;
  const Type* type = nullptr;
  Location where;
  Operator op = Operator::kNone;
  bool gives_old_value = false;  // Of x++ and x--.
  bool must_be_guarded = false;  // It has effects, or reads a texture: a branch not taken must not evaluate it.
  std::array<uint8_t, 4> swizzle{};
  uint32_t member = 0;
  std::span<const Expression* const> operands;
  std::span<const uint32_t> constant;  // Booleans are 0 or ~0.
  Variable* variable = nullptr;
  const Function* function = nullptr;  // For kSubroutineCall, the prototype of its type.
  const BuiltinFunction* builtin = nullptr;
  const TextureFunction* texture = nullptr;
  const ImageFunction* image = nullptr;

  [[nodiscard]] bool is_constant() const { return kind == ExpressionKind::kConstant; }
  [[nodiscard]] bool is_selection() const {
    return kind == ExpressionKind::kIndex || kind == ExpressionKind::kMember || kind == ExpressionKind::kSwizzle;
  }
  // The variable that it is, or is a part of. Null if there is none.
  [[nodiscard]] Variable* root_variable() const {
    const Expression* part = this;
    while (part->is_selection()) part = part->operands[0];
    return part->variable;
  }
  // The memory qualifiers of that variable, and of the member of it that this is in.
  [[nodiscard]] uint8_t access() const;
};

enum class StatementKind : uint8_t {
  kList,
  kDeclare,
  kEvaluate,
  kIf,
  kSwitch,  // Its children are kCase.
  kCase,    // A label (with no expression, "default") and the statements up to the next.
  kLoop,
  kBreak,
  kContinue,
  kReturn,
  kDiscard,
};

struct Statement {
  StatementKind kind = StatementKind::kList;
  bool tests_after_body = false;           // Of do-while.
  uint32_t levels = 1;                     // How many loops and switches a break leaves.
  const Expression* expression = nullptr;  // Also a condition.
  const Variable* variable = nullptr;      // Also one that a loop's condition declares.
  const Expression* step = nullptr;
  const Statement* body = nullptr;
  const Statement* otherwise = nullptr;
  std::span<const Statement* const> children;
};

struct FragCoordLayout {
  bool origin_upper_left = false;
  bool pixel_center_integer = false;

  bool operator==(const FragCoordLayout&) const = default;
};

// What a shader's layout qualifiers say of its stage as a whole.
struct StageLayout {
  std::optional<GeometryInput> input;
  std::optional<GeometryOutput> output;
  std::optional<int> max_vertices;
  std::optional<FragCoordLayout> frag_coord;
  std::optional<DepthLayout> depth;
  std::optional<int> invocations;
  std::optional<int> patch_vertices;
  std::optional<ir::TessDomain> domain;
  std::optional<ir::TessSpacing> spacing;
  std::optional<bool> clockwise;
  std::optional<std::array<uint32_t, 3>> local_size;
  std::array<std::optional<int>, kFeedbackBuffers> xfb_strides;
  bool has_xfb_qualifiers = false;
  bool point_mode = false;
  bool early_fragment_tests = false;
  uint16_t advanced_blends = 0;

  // Takes what only `other` says. Returns the name of something that the two disagree on, or nothing.
  std::string_view merge(const StageLayout& other);
};

struct CompiledShader {
  Language language;
  Arena arena;  // Holds the source too, which names point into.
  std::deque<Variable> variables;
  std::deque<Function> functions;
  std::deque<Function> subroutine_types;
  std::vector<Variable*> globals;  // Built-in ones only if the source names them.
  Function initializers;           // What the initialisers of globals call and use.
  StageLayout layout;
  bool uses_precise = false;
  // gl_PerVertex as it was redeclared for input and for output, or null.
  const Type* per_vertex_in = nullptr;
  const Type* per_vertex_out = nullptr;
};

}  // namespace penumbra::glsl
