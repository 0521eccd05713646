// Types: SPIR-V 1.0, section 3.32.6.
#include "glsl/limits.hpp"
#include "glsl/type.hpp"
#include "spirv/translator.hpp"

namespace penumbra::spirv {
namespace {

bool is_array(const Instruction& type) {
  return type.op == spv::Op::OpTypeArray || type.op == spv::Op::OpTypeRuntimeArray;
}

uint8_t vector_size(uint32_t count) {
  if (count < 2 || count > 4) refuse("a vector or a matrix has ", count, " parts");
  return static_cast<uint8_t>(count);
}

std::optional<glsl::ScalarType> scalar_type(const Instruction& type) {
  using enum glsl::ScalarType;
  if (type.op == spv::Op::OpTypeBool) return kBool;
  if (type.op != spv::Op::OpTypeInt && type.op != spv::Op::OpTypeFloat) return std::nullopt;
  if (type.op == spv::Op::OpTypeFloat && type[0] == 64) return kDouble;
  if (type[0] != 32)
    refuse(type.op == spv::Op::OpTypeInt ? "integers" : "floats", " of ", type[0], " bits are not supported");
  return type.op == spv::Op::OpTypeFloat ? kFloat : type[1] != 0 ? kInt : kUint;
}

}  // namespace

std::string_view spelling(glsl::ScalarType scalar, int rows, int columns) {
  return glsl::basic_type(scalar, rows, columns)->name;
}

std::optional<glsl::ValueType> Translator::basic_type(Id type) const {
  const Instruction* part = &module_.definition(type);
  glsl::ValueType result;
  if (part->op == spv::Op::OpTypeMatrix) {
    result.columns = vector_size((*part)[1]);
    part = &module_.definition((*part)[0], spv::Op::OpTypeVector);
  }
  if (part->op == spv::Op::OpTypeVector) {
    result.rows = vector_size((*part)[1]);
    part = &module_.definition((*part)[0]);
  }
  const std::optional<glsl::ScalarType> scalar = scalar_type(*part);
  if (!scalar) return std::nullopt;
  result.scalar = *scalar;
  if (result.is_matrix() && *scalar != glsl::ScalarType::kFloat && *scalar != glsl::ScalarType::kDouble)
    refuse("a matrix must be of floats");
  return result;
}

glsl::ValueType Translator::basic_type_of(Id value) const {
  const std::optional<glsl::ValueType> type = basic_type(module_.definition(value).type);
  if (!type) refuse("id ", value, " must be a scalar, a vector or a matrix");
  return *type;
}

const Instruction& Translator::without_arrays(Id type) const {
  const Instruction* inner = &module_.definition(type);
  for (int depth = 0; is_array(*inner); ++depth) {
    if (depth == glsl::kMaxNesting) refuse("arrays are nested deeper than the limit of ", glsl::kMaxNesting);
    inner = &module_.definition((*inner)[0]);
  }
  return *inner;
}

Id Translator::part_type(Id type, uint32_t index) const {
  const Instruction& whole = module_.definition(type);
  if (whole.op == spv::Op::OpTypeStruct) return whole[index];
  if (!is_array(whole) && whole.op != spv::Op::OpTypeVector && whole.op != spv::Op::OpTypeMatrix)
    refuse("type ", type, " has no parts");
  return whole[0];
}

bool Translator::is_block(Id type) const {
  return module_.definition(type).op == spv::Op::OpTypeStruct &&
         (module_.decoration(type, spv::Decoration::Block) || module_.decoration(type, spv::Decoration::BufferBlock));
}

const TypeName& Translator::type_name(Id type) {
  auto known = types_.find(type);
  if (known == types_.end()) {
    const glsl::NestingGuard guard = descend();
    known = types_.emplace(type, make_type_name(module_.definition(type))).first;
  }
  charge(known->second.dimensions.size());
  return known->second;
}

TypeName Translator::make_type_name(const Instruction& type) {
  if (const std::optional<glsl::ValueType> basic = basic_type(type.result))
    return {std::string(spelling(basic->scalar, basic->rows, basic->columns))};
  switch (type.op) {
    case spv::Op::OpTypeVoid:
      return {"void"};
    case spv::Op::OpTypeImage:
      return {image_type_name(type)};
    case spv::Op::OpTypeSampledImage:
      return {image_type_name(module_.definition(type[0], spv::Op::OpTypeImage))};
    case spv::Op::OpTypeArray:
    case spv::Op::OpTypeRuntimeArray: {
      const TypeName& element = type_name(type[0]);
      return {element.base, dimension(type) + element.dimensions};
    }
    case spv::Op::OpTypeStruct:
      declare(concat("struct S", type.result, " ", members(type, &Translator::memory_layout), ";\n"));
      return {concat("S", type.result)};
    default:
      refuse("id ", type.result, ", of opcode ", static_cast<int>(type.op), ", is not a type that OpenGL has");
  }
}

std::string Translator::dimension(const Instruction& array) {
  const std::optional<uint32_t> stride = module_.decoration(array.result, spv::Decoration::ArrayStride);
  return concat("[", array.op == spv::Op::OpTypeArray ? text(array[1]) : "", stride ? concat(" : ", *stride, "u") : "",
                "]");
}

// Without naming what the arrays hold, which may be a block.
std::string Translator::dimensions(Id type) {
  std::string spelled;
  const Instruction& innermost = without_arrays(type);
  for (const Instruction* array = &module_.definition(type); array != &innermost;
       array = &module_.definition((*array)[0]))
    spelled += dimension(*array);
  return spelled;
}

std::string Translator::members(const Instruction& structure, std::string (Translator::*qualifiers)(Id, uint32_t, Id),
                                Id variable) {
  std::string spelled = "{\n";
  for (uint32_t i = 0; i < structure.operands.size(); ++i)
    spelled +=
        concat((this->*qualifiers)(structure.result, i, variable), type_name(structure[i]).whole(), " m", i, ";\n");
  return spelled + "}";
}

std::string Translator::memory_layout(Id structure, uint32_t member, Id /*variable*/) {
  const std::optional<uint32_t> offset = module_.decoration(structure, spv::Decoration::Offset, member);
  if (!offset) return {};
  if (*offset % sizeof(uint32_t) != 0) refuse("the offset of a member must be a multiple of 4");
  std::string layout = concat("layout(offset = ", *offset, "u");
  if (const auto stride = module_.decoration(structure, spv::Decoration::MatrixStride, member))
    layout += concat(", matrix_stride = ", *stride, "u");
  return layout + (module_.decoration(structure, spv::Decoration::RowMajor, member) ? ", row_major) " : ") ");
}

}  // namespace penumbra::spirv
