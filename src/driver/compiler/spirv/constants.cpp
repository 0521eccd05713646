// Constants, and their specialization: SPIR-V 1.0, sections 2.12 and 3.32.7.
#include "spirv/translator.hpp"

namespace penumbra::spirv {

// Scalars are spelled out, and all else is given a name.
std::string Translator::constant(const Instruction& definition) {
  using enum spv::Op;
  std::string initializer;
  switch (definition.op) {
    case OpConstantTrue:
    case OpConstantFalse:
    case OpConstant:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse:
    case OpSpecConstant:
      return scalar_constant(definition);
    case OpConstantNull:
    case OpUndef:
      return zero(definition.type);
    case OpConstantComposite:
    case OpSpecConstantComposite:
      initializer = concat(type_name(definition.type).whole(), "(", list(definition.operands), ")");
      break;
    case OpSpecConstantOp:
      initializer = value({definition.as<spv::Op>(0), definition.type, definition.result, definition.from(1)});
      break;
    default:
      refuse("id ", definition.result, " is used where it has no value");
  }
  declare(concat("const ", type_name(definition.type).whole(), " c", definition.result, " = ", initializer, ";\n"));
  return concat("c", definition.result);
}

std::string Translator::scalar_constant(const Instruction& definition) const {
  const glsl::ScalarType type = basic_type_of(definition.result).scalar;
  const uint32_t word = literal_value(definition.result);
  switch (type) {
    case glsl::ScalarType::kBool:
      return word != 0 ? "true" : "false";
    case glsl::ScalarType::kUint:
      return concat(word, "u");
    case glsl::ScalarType::kInt:
      return word <= INT32_MAX ? concat(word) : concat("int(", word, "u)");
    case glsl::ScalarType::kFloat:
      return concat("uintBitsToFloat(", word, "u)");
    default:  // The API can give only one word.
      return concat("packDouble2x32(uvec2(", word, "u, ", specialized_word(definition) ? 0 : definition[1], "u))");
  }
}

std::optional<uint32_t> Translator::specialized_word(const Instruction& definition) const {
  const std::optional<uint32_t> number = module_.decoration(definition.result, spv::Decoration::SpecId);
  const auto given = number ? specialization_.constants.find(*number) : specialization_.constants.end();
  return given != specialization_.constants.end() ? std::optional(given->second) : std::nullopt;
}

// The first word of a scalar.
uint32_t Translator::literal_value(Id constant) const {
  using enum spv::Op;
  const Instruction& definition = module_.definition(constant);
  if (const std::optional<uint32_t> given = specialized_word(definition)) return *given;
  if (definition.op == OpConstant || definition.op == OpSpecConstant) return definition[0];
  if (definition.op == OpConstantTrue || definition.op == OpSpecConstantTrue) return 1;
  if (definition.op == OpConstantFalse || definition.op == OpSpecConstantFalse || definition.op == OpConstantNull)
    return 0;
  refuse("id ", constant, " must be a plain constant");
}

std::string Translator::zero(Id type) {
  if (basic_type(type)) return type_name(type).base + "(0)";
  if (const auto known = zeros_.find(type); known != zeros_.end()) return known->second;
  const glsl::NestingGuard guard = descend();
  const Instruction& aggregate = module_.definition(type);
  const size_t count = aggregate.op == spv::Op::OpTypeArray ? literal_value(aggregate[1]) : aggregate.operands.size();
  std::string parts;
  for (uint32_t i = 0; i < count; ++i) {
    const std::string part = concat(i == 0 ? "" : ", ", zero(part_type(type, i)));
    charge(part.size());
    parts += part;
  }
  const std::string spelled = type_name(type).whole();
  declare(concat("const ", spelled, " z", type, " = ", spelled, "(", parts, ");\n"));
  return zeros_[type] = concat("z", type);
}

}  // namespace penumbra::spirv
