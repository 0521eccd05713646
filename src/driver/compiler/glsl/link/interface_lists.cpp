// Describes the inputs and outputs of a program to the API: GL 4.6, sections 7.3.1.1 and 7.4.1.
#include <algorithm>
#include <string>

#include "glsl/limits.hpp"
#include "glsl/link/interfaces.hpp"

namespace penumbra::glsl {
namespace {

// A vertex input takes one location for each column, whatever its width.
int locations_taken(const Type& type, bool is_attribute) {
  return static_cast<int>(is_attribute ? type.element_count() * type.without_array().value.columns
                                       : location_count(type));
}

void list_variable(const Global& variable, bool is_attribute, const std::array<bool, ir::slot::kCount>& in_use,
                   Packing& packing, std::vector<InterfaceVariable>& listed) {
  const Type& type = variable.is_block() ? variable.type->without_array() : *variable.type;
  // All vertices have the same locations.
  const uint32_t vertex_words = variable.per_vertex && !variable.is_block() ? std::max(type.element->words, 1U) : 0;
  const std::string name(variable.name.empty() ? "" : variable.interface_name());
  int location = variable.placement.location;
  for (NamedPart& part : packing.named_parts(type, name, {})) {
    if (vertex_words != 0 && part.offset % vertex_words == 0) location = variable.placement.location;
    const Member* member = nullptr;
    for (const Member& candidate : type.is_block ? type.members : std::span<const Member>()) {
      if (candidate.offset <= part.offset) member = &candidate;
    }
    if (member != nullptr && member->offset == part.offset && member->placement.location >= 0)
      location = member->placement.location;
    if (member != nullptr && variable.builtin &&
        std::ranges::count(std::span(in_use).subspan(member->slot, member->type->words), true) == 0)
      continue;
    const Placement& placement = member != nullptr ? member->placement : variable.placement;
    const Type& base = part.type->without_array();
    listed.push_back(
        {.name = std::move(part.name),
         .type = base.value,
         .array_size = part.type->length,
         .location = location,
         .location_stride = vertex_words != 0 && part.type == &type ? 0 : locations_taken(base, is_attribute),
         .component = std::max(placement.component, 0),
         .index = std::max(placement.index, 0),
         .patch = variable.decorations.patch,
         .builtin = variable.builtin});
    if (location >= 0) location += locations_taken(*part.type, is_attribute);
  }
}

void spell_type(const Type& type, const Decorations& decorations, std::string& text) {
  text += concat(type, " ", static_cast<int>(decorations.precision),
                 static_cast<int>(effective_interpolation(decorations)), decorations.patch, "{");
  for (const Member& member : type.without_array().members) {
    text += concat(member.name, ":");
    spell_type(*member.type, member.decorations, text);
  }
  text += "}";
}

}  // namespace

std::vector<InterfaceVariable> list_interface(const LinkedStage& stage, Storage storage, const ir::Shader& shader,
                                              Packing& packing) {
  std::vector<InterfaceVariable> listed;
  for (const Global& global : stage.globals) {
    if (global.storage != storage || !global.active || global.slot == ir::slot::kSampleCount) continue;
    if (type_for_one_vertex(global).words > kMaxDeclaredInterfaceWords) continue;
    list_variable(global, stage.stage == ir::Stage::kVertex && storage == Storage::kIn,
                  storage == Storage::kIn ? shader.reads : shader.writes, packing, listed);
  }
  return listed;
}

std::string interface_signature(LinkedStage& stage, Storage storage) {
  std::vector<std::string> lines;
  for (const Global* variable : declared_globals(stage, storage)) {
    const Placement& placement = variable->placement;
    std::string& line = lines.emplace_back(
        placement.location < 0 ? concat(variable->interface_name(), ":")
                               : concat(placement.location, ".", std::max(placement.component, 0), ":"));
    spell_type(type_for_one_vertex(*variable), variable->decorations, line);
  }
  std::ranges::sort(lines);
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

}  // namespace penumbra::glsl
