// Built-in inputs and outputs: SPIR-V 1.0, section 3.21.
#include <algorithm>
#include <array>

#include "spirv/translator.hpp"

namespace penumbra::spirv {
namespace {

constexpr auto kBuiltinNames = [] {
  using enum spv::BuiltIn;
  return std::to_array<std::pair<spv::BuiltIn, std::string_view>>({
      {Position, "gl_Position"},
      {PointSize, "gl_PointSize"},
      {ClipDistance, "gl_ClipDistance"},
      {CullDistance, "gl_CullDistance"},
      {VertexId, "gl_VertexID"},
      {InstanceId, "gl_InstanceID"},
      {VertexIndex, "gl_VertexID"},
      {InstanceIndex, "(gl_InstanceID + gl_BaseInstance)"},
      {BaseVertex, "gl_BaseVertex"},
      {BaseInstance, "gl_BaseInstance"},
      {DrawIndex, "gl_DrawID"},
      {PrimitiveId, "gl_PrimitiveID"},
      {InvocationId, "gl_InvocationID"},
      {Layer, "gl_Layer"},
      {ViewportIndex, "gl_ViewportIndex"},
      {TessLevelOuter, "gl_TessLevelOuter"},
      {TessLevelInner, "gl_TessLevelInner"},
      {TessCoord, "gl_TessCoord"},
      {PatchVertices, "gl_PatchVerticesIn"},
      {FragCoord, "gl_FragCoord"},
      {PointCoord, "gl_PointCoord"},
      {FrontFacing, "gl_FrontFacing"},
      {SampleId, "gl_SampleID"},
      {SamplePosition, "gl_SamplePosition"},
      {SampleMask, "gl_SampleMask"},
      {FragDepth, "gl_FragDepth"},
      {HelperInvocation, "gl_HelperInvocation"},
      {NumWorkgroups, "gl_NumWorkGroups"},
      {WorkgroupId, "gl_WorkGroupID"},
      {LocalInvocationId, "gl_LocalInvocationID"},
      {GlobalInvocationId, "gl_GlobalInvocationID"},
      {LocalInvocationIndex, "gl_LocalInvocationIndex"},
  });
}();

bool is_in_per_vertex(uint32_t builtin) { return builtin <= static_cast<uint32_t>(spv::BuiltIn::CullDistance); }

}  // namespace

std::string_view Translator::builtin_name(uint32_t builtin, bool is_input) const {
  const auto kind = static_cast<spv::BuiltIn>(builtin);
  if (is_input && kind == spv::BuiltIn::SampleMask) return "gl_SampleMaskIn";
  if (is_input && kind == spv::BuiltIn::PrimitiveId && specialization_.stage == ir::Stage::kGeometry)
    return "gl_PrimitiveIDIn";
  const auto* found = std::ranges::find(kBuiltinNames, kind, [](const auto& entry) { return entry.first; });
  if (found == kBuiltinNames.end()) refuse("built-in variable ", builtin, " is not supported");
  return found->second;
}

bool Translator::is_for_each_vertex(spv::StorageClass storage) const {
  const ir::Stage stage = specialization_.stage;
  return storage == spv::StorageClass::Input ? stage > ir::Stage::kVertex && stage < ir::Stage::kFragment
                                             : stage == ir::Stage::kTessControl;
}

// Empty if it is not built in.
std::optional<Term> Translator::builtin_variable(const Instruction& variable, Id type) {
  const auto storage = variable.as<spv::StorageClass>(0);
  const bool is_input = storage == spv::StorageClass::Input;
  const std::string vertices = is_input ? "gl_in" : "gl_out";
  if (const std::optional<uint32_t> builtin = module_.decoration(variable.result, spv::Decoration::BuiltIn)) {
    const std::string_view name = builtin_name(*builtin, is_input);
    if (is_in_per_vertex(*builtin) && is_for_each_vertex(storage))
      return Term{vertices, type, Term::Step::kVertexThenBuiltin, name};
    return Term{std::string(name), type, Term::Step::kPlain, name};
  }
  const Id innermost = without_arrays(type).result;
  if (!module_.decoration(innermost, spv::Decoration::BuiltIn, 0)) return std::nullopt;
  return innermost != type ? Term{vertices, type, Term::Step::kVertexThenBlock}
                           : Term{"", type, Term::Step::kBuiltinMember};
}

// This gives the distances their sizes, and captured outputs their places.
void Translator::declare_per_vertex(spv::StorageClass storage, std::span<const Id> interface) {
  const bool is_input = storage == spv::StorageClass::Input;
  std::string head;
  std::string list;
  for (const Id id : interface) {
    const Instruction& variable = module_.definition(id, spv::Op::OpVariable);
    if (variable.as<spv::StorageClass>(0) != storage) continue;
    const Id type = module_.definition(variable.type, spv::Op::OpTypePointer)[1];
    if (const std::optional<uint32_t> builtin = module_.decoration(id, spv::Decoration::BuiltIn)) {
      if (!is_in_per_vertex(*builtin)) continue;
      const std::string spelled = concat(type_name(is_for_each_vertex(storage) ? part_type(type, 0) : type).whole(),
                                         " ", builtin_name(*builtin, is_input), ";\n");
      const std::string qualifiers = interface_qualifiers(id, Module::kWhole, id);
      if (is_for_each_vertex(storage)) {
        list += spelled;
      } else if (!qualifiers.empty() || module_.definition(type).op == spv::Op::OpTypeArray) {
        declare(concat(qualifiers, is_input ? "in " : "out ", spelled));
      }
      continue;
    }
    const Instruction& block = without_arrays(type);
    if (!module_.decoration(block.result, spv::Decoration::BuiltIn, 0)) continue;
    head = interface_qualifiers(id, Module::kWhole, id);
    for (uint32_t i = 0; i < block.operands.size(); ++i) {
      const uint32_t builtin = module_.decoration(block.result, spv::Decoration::BuiltIn, i).value_or(Module::kWhole);
      if (!is_in_per_vertex(builtin)) continue;
      const std::string member = concat(interface_qualifiers(block.result, i, id), type_name(block[i]).whole(), " ",
                                        builtin_name(builtin, is_input), ";\n");
      charge(member.size());
      list += member;
    }
    charge(block.operands.size());
  }
  if (list.empty()) return;
  declare(concat(head, is_input ? "in" : "out", " gl_PerVertex {\n", list, "}",
                 !is_for_each_vertex(storage) ? ""
                 : is_input                   ? " gl_in[]"
                                              : " gl_out[]",
                 ";\n"));
}

}  // namespace penumbra::spirv
