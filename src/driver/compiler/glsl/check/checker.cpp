// The top of the checker, and its handling of names.
#include "glsl/check/checker.hpp"

#include <algorithm>

namespace penumbra::glsl {

void check_not_reserved(std::string_view name, Location where) {
  if (name.starts_with("gl_")) fail(where, "'", name, "' is reserved, as are all names that start with gl_");
}

Checker::Checker(CompiledShader& shader)
    : shader_(shader),
      language_(shader.language),
      arena_(shader.arena),
      make_(language_, arena_),
      builtins_(language_, arena_),
      function_(&shader.initializers) {
  if (!language_.es) return;
  const bool is_fragment = language_.stage == ir::Stage::kFragment;
  if (!is_fragment) scopes_.set_default_precision(float_type(), Precision::kHigh);
  scopes_.set_default_precision(int_type(), is_fragment ? Precision::kMedium : Precision::kHigh);
  scopes_.set_default_precision(find_builtin_type("sampler2D"), Precision::kLow);
  scopes_.set_default_precision(find_builtin_type("samplerCube"), Precision::kLow);
  scopes_.set_default_precision(find_builtin_type("atomic_uint"), Precision::kHigh);
}

void Checker::translation_unit(std::span<const syntax::Declaration* const> declarations) {
  check_stage_exists();
  Statements unused;
  for (const syntax::Declaration* source : declarations) {
    declaration(*source, unused);
    if (source->body != nullptr && language_.stage == ir::Stage::kFragment) check_fragment_outputs(source->where);
  }
  // Globals get their sizes when linking, as other shaders may index them too.
  for (Variable& variable : shader_.variables) {
    if (variable.storage == Storage::kLocal && variable.type->is_unsized()) {
      variable.type = resized_type(arena_, *variable.type, std::max(variable.implied_length, 1U));
    }
  }
}

// In the desktop languages, an extension adds its stage whether or not the shader enables it.
void Checker::check_stage_exists() const {
  const ir::Stage stage = language_.stage;
  if (stage != ir::Stage::kCompute && !(language_.es && reads_several_vertices(stage))) return;
  const Since& needed = stage == ir::Stage::kCompute    ? since::kCompute
                        : stage == ir::Stage::kGeometry ? since::kGeometry
                                                        : since::kTessellation;
  language_.require(needed, {0, 1, 1}, "a ", stage_name(stage), " shader");
}

void Checker::declaration(const syntax::Declaration& source, Statements& output) {
  using enum syntax::DeclarationKind;
  if (!scopes_.at_global_scope() && source.kind != kVariables && source.kind != kPrecision &&
      source.kind != kFunction && (source.kind != kRequalify || source.qualifiers.decorations.invariant)) {
    fail(source.where, "this declaration must be at global scope");
  }
  if (source.qualifiers.is_subroutine &&
      (!scopes_.at_global_scope() || (source.kind != kVariables && source.kind != kFunction)))
    fail(source.where, "this declaration cannot be of a subroutine");
  shader_.uses_precise |= source.qualifiers.decorations.precise;
  switch (source.kind) {
    case kVariables:
      return source.qualifiers.is_subroutine ? subroutine_uniforms(source) : variables(source, output);
    case kPrecision:
      return precision_statement(source);
    case kRequalify:
      return requalify(source);
    case kDefaultLayout:
      return default_layout(source);
    case kBlock:
      return block(source);
    case kFunction:
      return function(source);
  }
}

Symbol& Checker::claim_name(std::string_view name, Location where, bool for_function) {
  check_not_reserved(name, where);
  Symbol& symbol = scopes_.local(name);
  const bool shares_names = language_.version == 110;
  const bool taken = symbol.type != nullptr || symbol.block_storages != 0 || symbol.subroutine_type != nullptr ||
                     (symbol.variable != nullptr && !(for_function && shares_names)) ||
                     (!symbol.functions.empty() && !for_function && !shares_names);
  if (taken) fail(where, "'", name, "' is already declared in this scope");
  return symbol;
}

Variable* Checker::add_variable(const Variable& variable) {
  Variable* added = &shader_.variables.emplace_back(variable);
  shader_.uses_precise |= variable.decorations.precise;
  if (variable.storage != Storage::kLocal) shader_.globals.push_back(added);
  return added;
}

// Null if the shader has none of this name.
Variable* Checker::builtin_variable(std::string_view name) {
  if (!name.starts_with("gl_")) return nullptr;
  Variable* variable = nullptr;
  if (const auto found = builtin_variables_.find(name); found != builtin_variables_.end()) {
    variable = found->second;
  } else if (const std::optional<Variable> made = builtins_.make_variable(name)) {
    variable = builtin_variables_[made->name] = add_variable(*made);
    if (variable->per_vertex) size_per_vertex(*variable, {});
  }
  const bool left_out = variable != nullptr && shader_.per_vertex_out != nullptr &&
                        variable->storage == Storage::kOut && is_per_vertex_slot(variable->slot) &&
                        shader_.per_vertex_out->find_member(name) < 0;
  return left_out ? nullptr : variable;
}

void Checker::note_use(Variable* variable) {
  variable->used = true;
  if (variable->storage != Storage::kLocal) function_->globals.push_back(variable);
}

void Checker::check_fragment_outputs(Location where) {
  make_.charge(shader_.globals.size() / 4, where);
  const Variable* first = nullptr;
  for (const Variable* variable : shader_.globals) {
    if (!variable->written || variable->storage != Storage::kOut || variable->slot == ir::slot::kFragDepth ||
        variable->slot == ir::slot::kSampleMask || variable->slot == ir::slot::kSecondFragColor)
      continue;
    if (first != nullptr && (first->builtin || variable->builtin)) {
      fail(where, "a shader cannot write both '", first->name, "' and '", variable->name, "'");
    }
    first = variable;
  }
}

}  // namespace penumbra::glsl
