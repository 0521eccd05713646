// The locations and components of values between stages: GLSL 4.60, sections 4.4.1 and 4.4.2.
#include <algorithm>
#include <array>
#include <bitset>
#include <optional>

#include "glsl/limits.hpp"
#include "glsl/link/interfaces.hpp"

namespace penumbra::glsl {
namespace {

constexpr uint32_t kCells = ir::kGenericVaryings;
static_assert(ir::kPatchVaryings == kCells);

// One column of a basic type, at its place.
struct Column {
  const Type& leaf;
  const Decorations& decorations;
  uint32_t first_cell;
  bool is_in_struct;

  [[nodiscard]] uint32_t words() const { return leaf.words / leaf.value.columns; }
};

bool is_located(const Variable& variable) {
  return variable.placement.location >= 0 ||
         (variable.is_block() && variable.type->without_array().members[0].placement.location >= 0);
}

template <typename Visit>
void visit_columns(const Type& type, const Decorations& decorations, int component, bool is_in_struct,
                   uint32_t& location, const Visit& visit) {
  if (type.is_array()) {
    for (uint32_t i = 0; i < type.length; ++i)
      visit_columns(*type.element, decorations, component, is_in_struct, location, visit);
  } else if (type.is_struct()) {
    for (const Member& member : type.members) {
      if (member.placement.location >= 0) location = member.placement.location;
      visit_columns(*member.type, type.is_block ? member.decorations : decorations, member.placement.component,
                    !type.is_block, location, visit);
    }
  } else {
    for (int i = 0; i < type.value.columns; ++i) {
      const Column column{type, decorations, 4 * location + std::max(component, 0), is_in_struct};
      visit(column);
      location += (column.words() + 3) / 4;
    }
  }
}

template <typename Visit>
void for_each_column(const Variable& variable, const Visit& visit) {
  if (!is_located(variable)) return;
  auto location = static_cast<uint32_t>(variable.placement.location);
  visit_columns(type_for_one_vertex(variable), variable.decorations, variable.placement.component, false, location,
                [&](const Column& column) {
                  if (column.first_cell + column.words() > kCells)
                    fail_link("'", variable.interface_name(), "' does not fit in the ", kCells / 4,
                              " locations between stages");
                  visit(column);
                });
}

bool may_share_location(const Column& a, const Column& b) {
  return !a.is_in_struct && !b.is_in_struct && a.leaf.contents == b.leaf.contents &&
         effective_interpolation(a.decorations) == effective_interpolation(b.decorations) &&
         a.decorations.centroid == b.decorations.centroid && a.decorations.sample == b.decorations.sample;
}

ir::Slot slot_of_cell(const Variable& variable, uint32_t cell) {
  return static_cast<ir::Slot>((variable.decorations.patch ? ir::slot::kPatchVarying : ir::slot::kVarying) + cell);
}

}  // namespace

std::vector<uint32_t> cells_of(const Variable& variable) {
  std::vector<uint32_t> cells;
  for_each_column(variable, [&](const Column& column) {
    for (uint32_t word = 0; word < column.words(); ++word) cells.push_back(column.first_cell + word);
  });
  return cells;
}

void check_cells(LinkedStage& stage, Storage storage) {
  // Those of the patch follow those of each vertex.
  std::bitset<2 * kCells> taken;
  std::array<std::optional<Column>, 2 * kCells / 4> first_at;
  for (const Global* variable : declared_globals(stage, storage)) {
    for_each_column(*variable, [&](const Column& column) {
      for (uint32_t word = 0; word < column.words(); ++word) {
        const uint32_t cell = (variable->decorations.patch ? kCells : 0) + column.first_cell + word;
        std::optional<Column>& first = first_at[cell / 4];
        const bool is_shared = first && (word == 0 || cell % 4 == 0);
        if (taken[cell] || (is_shared && !may_share_location(*first, column))) {
          fail_link("'", variable->interface_name(), "' of the ", stage_name(stage.stage),
                    " shader cannot share location ", cell % kCells / 4, " with what is there");
        }
        taken.set(cell);
        if (!first) first.emplace(column);
      }
    });
  }
}

// Those with no location fill the cells from the last, in order of name, so they seldom depend on those that have one.
void place_by_cells(LinkedStage& stage, Storage storage) {
  std::vector<Global*> variables = declared_globals(stage, storage);
  std::ranges::sort(variables, {}, &Global::interface_name);
  std::bitset<ir::slot::kCount> taken;
  for (Global* variable : variables) {
    for (const uint32_t cell : cells_of(*variable))
      taken.set(variable->slots.emplace_back(slot_of_cell(*variable, cell)));
  }
  for (Global* variable : variables) {
    for (uint32_t cell = kCells; variable->slots.size() < type_for_one_vertex(*variable).words;) {
      if (cell-- == 0) {
        fail_link("the ", storage == Storage::kIn ? "inputs" : "outputs", " of the ", stage_name(stage.stage),
                  " shader exceed the limit of ", kCells, " components");
      }
      if (!taken[slot_of_cell(*variable, cell)]) taken.set(variable->slots.emplace_back(slot_of_cell(*variable, cell)));
    }
  }
}

}  // namespace penumbra::glsl
