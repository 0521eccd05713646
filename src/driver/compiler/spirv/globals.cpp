// Variables outside functions: ARB_gl_spirv, appendix A.spv.
//
// The linker joins what has one name, so a uniform is named for the location or the binding that SPIR-V joins it by.
#include "spirv/translator.hpp"

namespace penumbra::spirv {

Term Translator::global(const Instruction& variable) {
  using enum spv::StorageClass;
  const Id type = module_.definition(variable.type, spv::Op::OpTypePointer)[1];
  const auto storage = variable.as<spv::StorageClass>(0);
  const bool is_initialized = variable.operands.size() > 1;
  Term made{.text = concat("v", variable.result), .pointee = type, .is_counter = storage == AtomicCounter};
  switch (storage) {
    case Input:
    case Output:
      if (std::optional<Term> builtin = builtin_variable(variable, type)) {
        made = std::move(*builtin);
      } else {
        declare(interface_variable(variable, type));
      }
      if (is_initialized && made.builtin.empty() && made.step == Term::Step::kPlain && !is_block(type) &&
          !is_for_each_vertex(storage))
        start_ += concat(made.text, " = ", text(variable[1]), ";\n");
      break;
    case Private:
    case Workgroup:
      declare(concat(storage == Workgroup ? "shared " : "", type_name(type).whole(), " ", made.text,
                     is_initialized ? " = " + text(variable[1]) : "", ";\n"));
      break;
    case UniformConstant:
    case AtomicCounter:
      made.text = uniform(variable, type);
      break;
    case Uniform:
    case StorageBuffer:
      made.text = buffer_block(variable, type);
      break;
    default:
      refuse("variable ", variable.result, " cannot have storage class ", variable[0], " here");
  }
  return made;
}

// One stage may have several variables at one binding. With none, a variable is its stage's own.
std::string Translator::unique_name(const std::string& wanted, Id id) {
  return !wanted.empty() && names_.insert(wanted).second
             ? wanted
             : concat("s", static_cast<int>(specialization_.stage), "_", id);
}

std::string Translator::uniform(const Instruction& variable, Id type) {
  const std::optional<uint32_t> location = module_.decoration(variable.result, spv::Decoration::Location);
  const std::optional<uint32_t> binding = module_.decoration(variable.result, spv::Decoration::Binding);
  const TypeName& spelled = type_name(type);
  if (variable.as<spv::StorageClass>(0) == spv::StorageClass::AtomicCounter) {
    const uint32_t offset = module_.decoration(variable.result, spv::Decoration::Offset).value_or(0);
    const std::string name = unique_name(concat("a", binding.value_or(0), "_", offset), variable.result);
    declare(concat("layout(binding = ", binding.value_or(0), "u, offset = ", offset, "u) uniform atomic_uint",
                   dimensions(type), " ", name, ";\n"));
    return name;
  }
  const spv::Op innermost = without_arrays(type).op;
  const bool is_bound = binding && (innermost == spv::Op::OpTypeImage || innermost == spv::Op::OpTypeSampledImage);
  const bool is_single = spelled.dimensions.empty();
  const std::string name = unique_name(location                ? concat("u", *location)
                                       : is_bound && is_single ? concat(spelled.base, "_", *binding)
                                                               : "",
                                       variable.result);
  declare(concat(location ? concat("layout(location = ", *location, "u) ") : "",
                 is_bound ? concat("layout(binding = ", *binding, "u) ") : "", "uniform ", spelled.whole(), " ", name,
                 variable.operands.size() > 1 ? " = " + text(variable[1]) : "", ";\n"));
  return name;
}

std::string Translator::buffer_block(const Instruction& variable, Id type) {
  const Instruction& block = without_arrays(type);
  if (!is_block(block.result)) refuse("variable ", variable.result, " must be a block");
  const bool is_storage = variable.as<spv::StorageClass>(0) == spv::StorageClass::StorageBuffer ||
                          module_.decoration(block.result, spv::Decoration::BufferBlock);
  const std::optional<uint32_t> binding = module_.decoration(variable.result, spv::Decoration::Binding);
  const std::string name = unique_name(binding ? concat(is_storage ? "B" : "U", *binding) : "", variable.result);
  declare(concat(binding ? concat("layout(binding = ", *binding, "u) ") : "",
                 is_storage ? "layout(std430) buffer " : "layout(std140) uniform ", name, " ",
                 members(block, &Translator::memory_layout), " v", variable.result, dimensions(type), ";\n"));
  return concat("v", variable.result);
}

std::string Translator::interface_variable(const Instruction& variable, Id type) {
  const Id id = variable.result;
  const std::string head = concat(interface_qualifiers(id, Module::kWhole, id),
                                  variable.as<spv::StorageClass>(0) == spv::StorageClass::Input ? "in " : "out ");
  const Instruction& innermost = without_arrays(type);
  if (!is_block(innermost.result)) return concat(head, type_name(type).whole(), " v", id, ";\n");
  return concat(head, "I", id, " ", members(innermost, &Translator::interface_qualifiers, id), " v", id,
                dimensions(type), ";\n");
}

// Of `variable` itself, or of a member of its block. What GLSL allows only on members moves to them, and the reverse.
std::string Translator::interface_qualifiers(Id target, uint32_t member, Id variable) {
  using enum spv::Decoration;
  const Instruction& definition = module_.definition(variable);
  const Id innermost = without_arrays(module_.definition(definition.type, spv::Op::OpTypePointer)[1]).result;
  const bool is_input = definition.as<spv::StorageClass>(0) == spv::StorageClass::Input;
  const bool is_whole_block = member == Module::kWhole && is_block(innermost);
  std::string spelled;
  const auto add_layout = [&](std::optional<uint32_t> number, std::string_view name) {
    if (number) spelled += concat("layout(", name, " = ", *number, "u) ");
  };
  const auto own = [&](spv::Decoration kind) { return module_.decoration(target, kind, member); };
  const auto of_any_member = [&](spv::Decoration kind) {
    std::optional<uint32_t> found = own(kind);
    for (uint32_t i = 0; is_whole_block && !found && i < module_.definition(innermost).operands.size(); ++i)
      found = module_.decoration(innermost, kind, i);
    return found;
  };
  if (!own(BuiltIn)) {
    add_layout(own(Location), "location");
    add_layout(own(Component), "component");
    add_layout(own(Index), "index");
  }
  if (specialization_.stage == (is_input ? ir::Stage::kVertex : ir::Stage::kFragment)) return spelled;
  if (!is_input && member == Module::kWhole && specialization_.stage == ir::Stage::kGeometry)
    add_layout(of_any_member(Stream), "stream");
  if (!is_input && captures_) {
    if (member == Module::kWhole) add_layout(of_any_member(XfbBuffer), "xfb_buffer");
    add_layout(own(XfbStride), "xfb_stride");
    add_layout(own(Offset), "xfb_offset");
  }
  if (own(Patch)) return spelled + "patch ";
  const auto has = [&](spv::Decoration kind) {
    return !is_whole_block && (own(kind) || module_.decoration(variable, kind));
  };
  return concat(spelled,
                has(Flat)            ? "flat "
                : has(NoPerspective) ? "noperspective "
                                     : "",
                has(Sample)     ? "sample "
                : has(Centroid) ? "centroid "
                                : "");
}

}  // namespace penumbra::spirv
