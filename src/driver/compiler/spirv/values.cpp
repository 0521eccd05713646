// The instructions that compute values: SPIR-V 1.0, sections 3.32.11 to 3.32.16.
#include "spirv/patterns.hpp"
#include "spirv/translator.hpp"

namespace penumbra::spirv {

using glsl::ScalarType;

void Translator::write_instruction(const Instruction& instruction) {
  using enum spv::Op;
  if (write_memory_access(instruction) || write_atomic(instruction) || write_image_access(instruction)) return;
  switch (instruction.op) {
    case OpNop:
    case OpLine:
    case OpNoLine:
    case OpUndef:
      return;
    case OpFunctionCall: {
      const std::string call = concat(function_name(instruction[0]), "(", list(instruction.from(1)), ")");
      return module_.definition(instruction.type).op == OpTypeVoid ? write(call + ";") : define(instruction, call);
    }
    case OpCompositeInsert:
      define(instruction, text(instruction[1]));
      return write(concat(text(instruction.result), selection(instruction.type, instruction.from(2)), " = ",
                          text(instruction[0]), ";"));
    case OpExtInst: {
      const std::string_view set = module_.definition(instruction[0], OpExtInstImport).text(0);
      if (set.starts_with("NonSemantic.")) return;
      const std::string_view pattern = set == "GLSL.std.450" ? extended_pattern(instruction[1]) : "";
      if (pattern.empty()) refuse("instruction ", instruction[1], " of an extended set is not supported");
      return write_pattern(instruction, pattern, instruction.from(2));
    }
    default:
      const std::string_view pattern = core_pattern(instruction.op, false);
      const bool is_expression = instruction.result != 0 && pattern.find("$r") == std::string_view::npos;
      return is_expression || pattern.empty() ? define(instruction, value(instruction))
                                              : write_pattern(instruction, pattern, instruction.operands);
  }
}

void Translator::write_pattern(const Instruction& instruction, std::string_view pattern, std::span<const Id> operands) {
  if (instruction.result == 0) return write(fill(pattern, operands) + ";");
  if (pattern.find("$r") == std::string_view::npos)
    return define(instruction, as_type(instruction.type, fill(pattern, operands)));
  define(instruction, "");
  write(fill(pattern, operands, instruction.result) + ";");
}

// As one expression, which is constant if the operands are.
std::string Translator::value(const Instruction& instruction) {
  using enum spv::Op;
  switch (instruction.op) {
    case OpCompositeConstruct:
      return concat(type_name(instruction.type).whole(), "(", list(instruction.operands), ")");
    case OpCompositeExtract:
      return text(instruction[0]) + selection(module_.definition(instruction[0]).type, instruction.from(1));
    case OpCompositeInsert:  // Only specialization needs this as an expression, and then for vectors.
      return each_component(instruction, [&](uint32_t i) {
        return i == instruction[2] ? text(instruction[0]) : concat(text(instruction[1]), "[", i, "]");
      });
    case OpVectorShuffle:
      return each_component(instruction, [&](uint32_t i) {
        const uint32_t first_count = basic_type_of(instruction[0]).rows;
        const uint32_t source = instruction[2 + i] == UINT32_MAX ? 0 : instruction[2 + i];
        return source < first_count ? concat(text(instruction[0]), "[", source, "]")
                                    : concat(text(instruction[1]), "[", source - first_count, "]");
      });
    case OpQuantizeToF16:
      return each_component(instruction, [&](uint32_t i) {
        return concat("unpackHalf2x16(packHalf2x16(vec2(", text(instruction[0]), ".",
                      std::string_view("xyzw").substr(i, 1), "))).x");
      });
    case OpBitcast:
      return bit_cast(instruction);
    default:
      if (core_pattern(instruction.op, false).empty())
        refuse("opcode ", static_cast<int>(instruction.op), " is not supported here");
      const std::optional<glsl::ValueType> first = basic_type(module_.definition(instruction[0]).type);
      return as_type(instruction.type,
                     fill(core_pattern(instruction.op, first && first->rows > 1), instruction.operands));
  }
}

std::string Translator::as_type(Id type, const std::string& value) {
  return basic_type(type) ? concat(type_name(type).base, "(", value, ")") : value;
}

// With `rows`, also cut to so many components.
std::string Translator::converted(Id value, ScalarType scalar, int rows) {
  const glsl::ValueType type = basic_type_of(value);
  if (rows == 0) rows = type.rows;
  return type.scalar == scalar && rows == type.rows ? text(value)
                                                    : concat(spelling(scalar, rows), "(", text(value), ")");
}

std::string Translator::list(std::span<const Id> values) {
  std::string spelled;
  for (const Id value : values) spelled += concat(spelled.empty() ? "" : ", ", text(value));
  return spelled;
}

std::string Translator::fill(std::string_view pattern, std::span<const Id> operands, Id result) {
  const Instruction bounded{.operands = operands};
  std::string spelled;
  for (size_t mark = pattern.find('$'); mark != std::string_view::npos; mark = pattern.find('$')) {
    spelled += pattern.substr(0, mark);
    const char kind = pattern[mark + 1];
    const bool converts = kind == 'i' || kind == 'u';
    spelled += converts
                   ? converted(bounded[pattern[mark + 2] - '0'], kind == 'i' ? ScalarType::kInt : ScalarType::kUint)
                   : text(kind == 'r' ? result : bounded[kind - '0']);
    pattern.remove_prefix(mark + (converts ? 3 : 2));
  }
  return concat(spelled, pattern);
}

std::string Translator::selection(Id type, std::span<const uint32_t> indices) {
  std::string spelled;
  for (const uint32_t index : indices) {
    spelled += module_.definition(type).op == spv::Op::OpTypeStruct ? concat(".m", index) : concat("[", index, "u]");
    type = part_type(type, index);
  }
  return spelled;
}

std::string Translator::each_component(const Instruction& instruction,
                                       const std::function<std::string(uint32_t)>& component) {
  std::string parts;
  for (uint32_t i = 0; i < basic_type_of(instruction.result).rows; ++i)
    parts += concat(i == 0 ? "" : ", ", component(i));
  return as_type(instruction.type, parts);
}

// By way of unsigned words.
std::string Translator::bit_cast(const Instruction& instruction) {
  const glsl::ValueType from = basic_type_of(instruction[0]);
  const glsl::ValueType to = basic_type_of(instruction.result);
  const std::string source = text(instruction[0]);
  std::string words = from.scalar == ScalarType::kFloat ? concat("floatBitsToUint(", source, ")")
                                                        : converted(instruction[0], ScalarType::kUint);
  if (from.scalar == ScalarType::kDouble) {
    words = concat("unpackDouble2x32(", source, ".x)");
    if (from.rows > 1) words = concat("uvec4(", words, ", unpackDouble2x32(", source, ".y))");
  }
  if (to.scalar == ScalarType::kDouble)
    return each_component(instruction,
                          [&](uint32_t i) { return concat("packDouble2x32(", words, i == 0 ? ".xy)" : ".zw)"); });
  return as_type(instruction.type, to.scalar == ScalarType::kFloat ? concat("uintBitsToFloat(", words, ")") : words);
}

}  // namespace penumbra::spirv
