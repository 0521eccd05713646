// Joins the declarations that several shaders make of one variable: GLSL 4.60, sections 4.2 to 4.4.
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

void check_same_member_qualifiers(const Variable& a, const Variable& b) {
  const std::span<const Member> ours = a.type->without_array().members;
  const std::span<const Member> theirs = b.type->without_array().members;
  for (size_t i = 0; i < ours.size(); ++i) {
    const Decorations& x = ours[i].decorations;
    const Decorations& y = theirs[i].decorations;
    const bool has_order = ours[i].type->without_array().is_matrix() || ours[i].type->has(holds::kStruct);
    if (effective_interpolation(x) != effective_interpolation(y) || x.centroid != y.centroid || x.sample != y.sample ||
        x.patch != y.patch || x.access != y.access || (has_order && x.row_major != y.row_major) ||
        ours[i].placement != theirs[i].placement ||
        ours[i].type->is_runtime_sized != theirs[i].type->is_runtime_sized) {
      fail_link("the declarations of block '", a.interface_name(), "' give member '", ours[i].name,
                "' different qualifiers");
    }
  }
}

void join_block(Global& global, const Variable& other) {
  const std::string_view name = global.interface_name();
  const bool names_agree = global.storage == Storage::kUniform || global.storage == Storage::kBuffer
                               ? global.name.empty() == other.name.empty()
                               : global.name == other.name;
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
             ours.sample != theirs.sample || ours.patch != theirs.patch || ours.invariant != theirs.invariant ||
             global.format != other.format) {
    fail_link("the declarations of '", global.interface_name(), "' have different qualifiers");
  }
}

// What only one of them says holds for both.
void join_placement(Global& global, const Placement& theirs) {
  Placement& ours = global.placement;
  const auto join = [&](int Placement::* field, std::string_view what) {
    if (ours.*field < 0) ours.*field = theirs.*field;
    if (theirs.*field >= 0 && ours.*field != theirs.*field)
      fail_link("the declarations of '", global.interface_name(), "' have different ", what);
  };
  if (ours.location >= 0 && theirs.location >= 0 &&
      (std::max(ours.index, 0) != std::max(theirs.index, 0) ||
       std::max(ours.component, 0) != std::max(theirs.component, 0))) {
    fail_link("the declarations of '", global.interface_name(), "' have different locations");
  }
  for (const auto field : {&Placement::location, &Placement::component, &Placement::index}) join(field, "locations");
  join(&Placement::binding, "bindings");
  join(&Placement::offset, "offsets");
  join(&Placement::stream, "streams");
  if (theirs.xfb_offset < 0) return;
  if (ours.xfb_offset < 0) ours.xfb_buffer = theirs.xfb_buffer;
  for (const auto field : {&Placement::xfb_buffer, &Placement::xfb_offset}) join(field, "places in transform feedback");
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
  join_placement(global, other.placement);
  global.redeclared |= other.redeclared;
  global.used |= other.used;
  global.written |= other.written;
  global.indexed_at_run_time |= other.indexed_at_run_time;
}

const Type* sized_type(Arena& arena, const Type* type, uint32_t implied_length) {
  return type->is_unsized() && !type->is_runtime_sized ? resized_type(arena, *type, std::max(implied_length, 1U))
                                                       : type;
}

void give_final_size(Global& global, Arena& arena) {
  global.type = sized_type(arena, global.type, global.implied_length);
  if (!global.is_block()) return;
  const Type& block = global.type->without_array();
  std::vector<Member> members(block.members.begin(), block.members.end());
  for (size_t i = 0; i < members.size(); ++i) {
    if (global.storage == Storage::kBuffer && i + 1 < members.size() && members[i].type->is_unsized() &&
        global.implied_member_lengths[i] == 0)
      fail_link("member '", members[i].name, "' needs a size, as it is not the last of block '", block.name, "'");
    members[i].type = sized_type(arena, members[i].type, global.implied_member_lengths[i]);
  }
  global.type = with_innermost_type(arena, *global.type, struct_type(arena, block.name, members, true));
}

void check_layout_is_complete(const LinkedStage& stage) {
  const StageLayout& layout = stage.layout;
  const auto need = [&](ir::Stage in, bool is_given, std::string_view what) {
    if (stage.stage == in && !is_given) fail_link("the ", stage_name(in), " shader does not declare ", what);
  };
  need(ir::Stage::kTessControl, layout.patch_vertices.has_value(), "its number of output vertices");
  need(ir::Stage::kTessEvaluation, layout.domain.has_value(), "its primitive");
  need(ir::Stage::kGeometry, layout.input.has_value(), "its input primitive");
  need(ir::Stage::kGeometry, layout.output.has_value(), "its output primitive");
  need(ir::Stage::kGeometry, layout.max_vertices.has_value(), "max_vertices");
  need(ir::Stage::kCompute, layout.local_size.has_value(), "its local size");
}

// The inputs of a geometry shader, or the outputs of a control shader.
void size_vertex_arrays(LinkedStage& stage, Storage storage, uint32_t vertices, Arena& arena) {
  for (Global& global : stage.globals) {
    if (!global.per_vertex || global.storage != storage) continue;
    if (global.type->is_unsized() ? global.implied_length > vertices : global.type->length != vertices) {
      fail_link(storage == Storage::kIn ? "input '" : "output '", global.name, "' of the ", stage_name(stage.stage),
                " shader does not fit a primitive of ", vertices, " vertices");
    }
    global.type = resized_type(arena, *global.type, vertices);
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
          [](const Variable& v) { return v.storage == Storage::kOut && (is_per_vertex_slot(v.slot) || v.per_vertex); });
  }
}

}  // namespace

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
  check_layout_is_complete(stage);
  if (stage.layout.input) size_vertex_arrays(stage, Storage::kIn, vertex_count(*stage.layout.input), arena);
  if (stage.layout.patch_vertices) size_vertex_arrays(stage, Storage::kOut, *stage.layout.patch_vertices, arena);
}

}  // namespace penumbra::glsl
