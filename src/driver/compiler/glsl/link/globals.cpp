// Joins the declarations that several shaders make of one variable: GLSL 3.30, sections 4.2 and 4.3.
#include <algorithm>
#include <unordered_set>

#include "glsl/builtin/variables.hpp"
#include "glsl/link/stage.hpp"

namespace penumbra::glsl {
namespace {

// `ours` and `theirs` match. An array takes the size that either gives it.
const Type* joined_size(const Type* ours, const Type* theirs, uint32_t implied_length, std::string_view name) {
  const Type* type = ours->is_unsized() ? theirs : ours;
  if (type->is_array() && !type->is_unsized() && type->length < implied_length) {
    fail_link("'", name, "' has ", type->length, " elements in one shader, but another uses element ",
              implied_length - 1);
  }
  return type;
}

void join_block(Global& global, const Variable& other) {
  const std::string_view name = global.interface_name();
  const bool names_agree =
      global.storage == Storage::kUniform ? global.name.empty() == other.name.empty() : global.name == other.name;
  if (!names_agree) fail_link("the declarations of block '", name, "' have different instance names");
  if (global.block_layout != other.block_layout)
    fail_link("the declarations of block '", name, "' have different layouts");
  check_same_member_qualifiers(global, other);
  const std::span<const Member> ours = global.type->without_array().members;
  const std::span<const Member> theirs = other.type->without_array().members;
  for (size_t i = 0; i < ours.size(); ++i) {
    uint32_t& length = global.implied_member_lengths[i];
    length = std::max(length, other.implied_member_lengths[i]);
    length = std::max(length, joined_size(ours[i].type, theirs[i].type, length, ours[i].name)->length);
  }
}

void join_initializer(Global& global, const Expression* other) {
  if (global.initializer == nullptr || other == nullptr) {
    if (other != nullptr) global.initializer = other;
    return;
  }
  if (!global.initializer->is_constant() || !other->is_constant()) {
    fail_link("'", global.name, "' is initialised in several shaders, so its initialisers must be constant");
  }
  if (!std::ranges::equal(global.initializer->constant, other->constant)) {
    fail_link("'", global.name, "' is initialised with different values");
  }
}

void join_qualifiers(Global& global, const Variable& other) {
  Decorations& ours = global.decorations;
  const Decorations& theirs = other.decorations;
  if (global.builtin && !(global.redeclared && other.redeclared)) {
    if (other.redeclared) ours = theirs;
  } else if (effective_interpolation(ours) != effective_interpolation(theirs) || ours.centroid != theirs.centroid ||
             ours.invariant != theirs.invariant) {
    fail_link("the declarations of '", global.interface_name(), "' have different qualifiers");
  }
  if (other.location < 0) return;
  if (global.location >= 0 &&
      (global.location != other.location || std::max(global.index, 0) != std::max(other.index, 0))) {
    fail_link("the declarations of '", global.name, "' have different locations");
  }
  global.location = other.location;
  global.index = other.index;
}

void join_declaration(Global& global, const Variable& other) {
  const std::string_view name = global.interface_name();
  if (global.storage != other.storage) fail_link("the declarations of '", name, "' have different storage qualifiers");
  if (!matching_types(*global.type, *other.type)) {
    if (global.is_block()) fail_link("the declarations of block '", name, "' have different members or sizes");
    fail_link("'", name, "' is declared with different types, ", *global.type, " and ", *other.type);
  }
  if (global.is_block()) join_block(global, other);
  global.implied_length = std::max(global.implied_length, other.implied_length);
  global.type = joined_size(global.type, other.type, global.implied_length, name);
  join_initializer(global, other.initializer);
  join_qualifiers(global, other);
  global.redeclared |= other.redeclared;
  global.used |= other.used;
  global.written |= other.written;
  global.indexed_at_run_time |= other.indexed_at_run_time;
}

const Type* sized_type(Arena& arena, const Type* type, uint32_t implied_length) {
  return type->is_unsized() ? array_type(arena, type->element, std::max(implied_length, 1U)) : type;
}

void give_final_size(Global& global, Arena& arena) {
  global.type = sized_type(arena, global.type, global.implied_length);
  if (!global.is_block()) return;
  const Type& block = global.type->without_array();
  std::vector<Member> members(block.members.begin(), block.members.end());
  for (size_t i = 0; i < members.size(); ++i)
    members[i].type = sized_type(arena, members[i].type, global.implied_member_lengths[i]);
  const Type* sized = struct_type(arena, block.name, members, true);
  global.type = global.type->is_array() ? array_type(arena, sized, global.type->length) : sized;
}

void size_geometry_inputs(LinkedStage& stage, Arena& arena) {
  const StageLayout& layout = stage.layout;
  if (!layout.input) fail_link("the geometry shader does not declare its input primitive");
  if (!layout.output) fail_link("the geometry shader does not declare its output primitive");
  if (!layout.max_vertices) fail_link("the geometry shader does not declare max_vertices");
  const uint32_t vertices = vertex_count(*layout.input);
  for (Global& global : stage.globals) {
    if (!stage.is_per_vertex(global)) continue;
    if (global.type->is_unsized() ? global.implied_length > vertices : global.type->length != vertices) {
      fail_link("input '", global.name, "' of the geometry shader does not fit a primitive of ", vertices, " vertices");
    }
    global.type = array_type(arena, global.type->element, vertices);
  }
}

template <typename Predicate>
bool uses_builtin(const CompiledShader& shader, Predicate is_wanted) {
  return std::ranges::any_of(shader.globals, [&](const Variable* v) { return v->builtin && v->used && is_wanted(*v); });
}

// What one shader redeclares, all that use it must redeclare.
void check_redeclarations_agree(const LinkedStage& stage) {
  const Type* outputs = nullptr;
  for (const CompiledShader* shader : stage.shaders) {
    if (shader->per_vertex_out == nullptr) continue;
    if (outputs != nullptr && !matching_types(*outputs, *shader->per_vertex_out)) {
      fail_link("the ", stage_name(stage.stage), " shaders redeclare gl_PerVertex differently");
    }
    outputs = shader->per_vertex_out;
  }
  for (const CompiledShader* shader : stage.shaders) {
    const auto check = [&](bool lacks_redeclaration, std::string_view name, auto is_wanted) {
      if (lacks_redeclaration && uses_builtin(*shader, is_wanted)) {
        fail_link(name, " is redeclared in one ", stage_name(stage.stage), " shader, but not in another that uses it");
      }
    };
    check(stage.layout.frag_coord && !shader->layout.frag_coord, "gl_FragCoord",
          [](const Variable& v) { return v.slot == ir::slot::kFragCoord; });
    check(stage.layout.depth && !shader->layout.depth, "gl_FragDepth",
          [](const Variable& v) { return v.slot == ir::slot::kFragDepth && v.written; });
    check(outputs != nullptr && shader->per_vertex_out == nullptr, "gl_PerVertex",
          [](const Variable& v) { return v.storage == Storage::kOut && is_per_vertex_slot(v.slot); });
  }
}

}  // namespace

void check_same_member_qualifiers(const Variable& a, const Variable& b) {
  const std::span<const Member> ours = a.type->without_array().members;
  const std::span<const Member> theirs = b.type->without_array().members;
  for (size_t i = 0; i < ours.size(); ++i) {
    const Decorations& x = ours[i].decorations;
    const Decorations& y = theirs[i].decorations;
    const bool has_order = ours[i].type->without_array().is_matrix() || ours[i].type->has(holds::kStruct);
    if (effective_interpolation(x) != effective_interpolation(y) || x.centroid != y.centroid ||
        x.precision != y.precision || (has_order && x.row_major != y.row_major)) {
      fail_link("the declarations of block '", a.interface_name(), "' give member '", ours[i].name,
                "' different qualifiers");
    }
  }
}

Global& GlobalTable::add(const Variable& variable) {
  Global*& global = by_name_[{variable.is_block() ? variable.storage : Storage::kGlobal, variable.interface_name()}];
  if (global != nullptr) {
    join_declaration(*global, variable);
  } else {
    global = &globals_.emplace_back(variable);
  }
  return *global;
}

void GlobalTable::finish(Arena& arena) {
  std::unordered_set<std::string_view> members;
  for (Global& global : globals_) {
    give_final_size(global, arena);
    if (!global.name.empty()) continue;
    for (const Member& member : global.type->members) {
      if (!members.insert(member.name).second || find(member.name) != nullptr) {
        fail_link("'", member.name, "' is a member of block '", global.type->name,
                  "', and is also declared outside it");
      }
    }
  }
}

Global* GlobalTable::counterpart(const Variable& variable, Storage storage) const {
  const auto found = by_name_.find({variable.is_block() ? storage : Storage::kGlobal, variable.interface_name()});
  return found != by_name_.end() && found->second->storage == storage ? found->second : nullptr;
}

Global* GlobalTable::find(std::string_view name) const {
  const auto found = by_name_.find({Storage::kGlobal, name});
  return found != by_name_.end() ? found->second : nullptr;
}

void join_shaders(LinkedStage& stage, Arena& arena) {
  for (const CompiledShader* shader : stage.shaders) {
    if (const std::string_view conflict = stage.layout.merge(shader->layout); !conflict.empty()) {
      fail_link("the ", stage_name(stage.stage), " shaders disagree on ", conflict);
    }
    for (const Variable* variable : shader->globals) stage.global_of[variable] = &stage.globals.add(*variable);
  }
  check_redeclarations_agree(stage);
  if (stage.stage == ir::Stage::kGeometry) size_geometry_inputs(stage, arena);
}

}  // namespace penumbra::glsl
