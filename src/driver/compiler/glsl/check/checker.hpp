// Applies the rules of the language to a parsed shader, and makes its typed tree.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "glsl/builtin/signature.hpp"
#include "glsl/builtin/variables.hpp"
#include "glsl/check/expression_maker.hpp"
#include "glsl/check/layouts.hpp"
#include "glsl/check/qualifiers.hpp"
#include "glsl/check/scopes.hpp"
#include "glsl/packing.hpp"
#include "glsl/parse/syntax.hpp"
#include "glsl/tree.hpp"

namespace penumbra::glsl {

class Checker {
 public:
  // `shader` comes with its language, and gets the rest.
  explicit Checker(CompiledShader& shader);

  void translation_unit(std::span<const syntax::Declaration* const> declarations);

 private:
  using Statements = std::vector<const Statement*>;

  // checker.cpp
  void declaration(const syntax::Declaration& source, Statements& output);
  Symbol& claim_name(std::string_view name, Location where, bool for_function = false);
  Variable* add_variable(const Variable& variable);
  Variable* builtin_variable(std::string_view name);
  void note_use(Variable* variable);
  void check_fragment_outputs(Location where);
  void check_stage_exists() const;

  // check_type.cpp
  const Type* resolve_type(const syntax::TypeSpecifier& source);
  const Type* find_struct(std::string_view name);
  const Type* with_array(const Type* type, syntax::ArraySuffix suffix, Location where);
  const Type* with_dimension(const Type* element, const syntax::Dimension& dimension, Location where);
  const Type* define_struct(const syntax::TypeSpecifier& source);
  void add_members(const syntax::Declaration& source, const Member& qualified, std::vector<Member>& members);
  static void check_distinct_names(std::span<const Member> members, Location where);
  Precision precision_of(const Type& type, Precision written, Location where) const;
  void precision_statement(const syntax::Declaration& source);

  // check_variable.cpp
  void variables(const syntax::Declaration& source, Statements& output);
  Variable describe_variable(const syntax::Declaration& source, const Type* type, const syntax::Declarator& name);
  void initialize(Variable& variable, const syntax::Declarator& name);
  void declare_variable(const Variable& variable, Location where, Statements& output);
  void give_size(Variable& variable, const Type* type, Location where);
  const Expression* initial_value(const syntax::Expression& source, const Type* type);

  // check_redeclaration.cpp
  void redeclare_builtin(const syntax::Declaration& source, const Variable& variable, Location where);
  void redeclare_with_layout(const syntax::Qualifiers& qualifiers, const Variable& builtin, Location where);
  void requalify(const syntax::Declaration& source);
  void redeclare_per_vertex(const syntax::Declaration& source, Variable& block, std::vector<Member> members);
  void redeclare_per_vertex_outputs(const Type& block, Location where);
  void redeclare_per_fragment(const syntax::Declaration& source, std::span<const Member> members);

  // check_block.cpp
  void block(const syntax::Declaration& source);
  std::vector<Member> block_members(const syntax::Declaration& source, const Variable& block);
  Member member_qualifiers(const syntax::Declaration& source, const Variable& block);
  void check_member_offsets(const Variable& block, Location where);
  void declare_block(const syntax::Declaration& source, Variable variable);

  // check_layout.cpp
  Layout layout_of(const syntax::Qualifiers& qualifiers, uint32_t allowed);
  [[nodiscard]] uint32_t interface_layouts(Storage storage) const;
  void place_variable(const syntax::Qualifiers& qualifiers, Variable& variable, Location where);
  void place_counter(Variable& variable, Location where);
  Placement output_placement(const Layout& layout, const Placement& inherited, Location where);
  void default_layout(const syntax::Declaration& source);
  void settle_vertex_count(uint32_t count, Location where);
  void size_per_vertex(Variable& variable, Location where);

  // check_function.cpp
  void function(const syntax::Declaration& source);
  Function describe_function(const syntax::Declaration& source);
  Variable* parameter(const syntax::Declaration& source);
  Function& declare_function(const Function& described, bool defines);
  void check_builtin_is_kept(const Function& function, Location where) const;

  // check_subroutine.cpp
  void subroutine_type(const syntax::Declaration& source, const Function& prototype);
  void join_subroutine_types(const syntax::Declaration& source, Function& function);
  const Function& find_subroutine_type(std::string_view name, Location where) const;
  void subroutine_uniforms(const syntax::Declaration& source);
  const Expression* call_subroutine(const Symbol& uniform, const syntax::TypeSpecifier& callee, Operands& arguments);

  // check_call.cpp
  const Expression* call(const syntax::Expression& source);
  const Expression* call_by_name(std::string_view name, Operands& arguments, Location where);
  BuiltinSignatures builtin_overloads(std::string_view name, std::span<const Type* const> arguments) const;
  void pass_arguments(const Function& function, Operands& arguments);
  const Expression* call_function(const Function& function, Operands& arguments, Location where);

  // check_builtin_call.cpp
  const Expression* call_builtin(std::string_view name, const BuiltinSignature& signature, Operands& arguments,
                                 Location where);
  void check_texture_call(const TextureFunction& function, const Operands& arguments) const;
  void check_image_call(const ImageFunction& function, const Expression& image) const;
  void check_intrinsic_call(const BuiltinFunction& function, const Operands& arguments, Location where);
  void check_interpolant(const Expression& argument) const;
  const Expression* fixed_transform(Location where);

  // check_expression.cpp
  const Expression* expression(const syntax::Expression& source);
  const Expression* reference(const syntax::Expression& source);  // Which need not be readable.
  void check_readable(const Expression& value) const;
  const Expression* operation(const syntax::Expression& source, std::span<const Expression* const> operands);
  const Expression* named_value(std::string_view name, Location where);
  const Expression* variable_value(Variable* variable, Location where);
  const Expression* constant_integer(const syntax::Expression& source, std::string_view what);

  // check_statement.cpp
  void statement(const syntax::Statement& source, Statements& output);
  const Statement* statement_list(const syntax::Statement& source);
  const Statement* scoped_statement(const syntax::Statement& source);
  const Statement* branch(const syntax::Statement& source);
  void loop(const syntax::Statement& source, Statements& output);
  const Statement* switch_statement(const syntax::Statement& source);
  const Statement* jump(const syntax::Statement& source);
  const Expression* condition(const syntax::Expression& source);

  CompiledShader& shader_;
  const Language& language_;
  Arena& arena_;
  Scopes scopes_;
  ExpressionMaker make_;
  BuiltinVariables builtins_;
  std::unordered_map<std::string_view, Variable*> builtin_variables_;
  std::unordered_map<std::string_view, std::vector<Function*>> overloads_;  // Of all scopes.

  Function* function_;  // The one being defined; between functions, the shader's initialisers.
  int open_loops_ = 0;
  int open_switches_ = 0;
  int open_structs_ = 0;
  int open_branches_ = 0;
  bool has_write_only_buffer_ = false;

  struct BlockDefaults {
    BlockLayout packing = BlockLayout::kShared;
    bool row_major = false;
  };
  BlockDefaults uniform_defaults_;
  BlockDefaults buffer_defaults_;
  Placement output_defaults_{.stream = 0, .xfb_buffer = 0};
  std::map<int, int> next_counter_offsets_;  // By binding.
  Packing packing_;
  // Of a geometry shader's inputs or a control shader's outputs, once a layout or a declaration has given it.
  uint32_t vertex_count_ = 0;
};

// Fails for a name that only built-in things may have.
void check_not_reserved(std::string_view name, Location where);

}  // namespace penumbra::glsl
