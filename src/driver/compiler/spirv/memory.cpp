// Pointers, loads, stores and atomic operations: SPIR-V 1.0, sections 3.32.8 and 3.32.18.
#include <algorithm>
#include <array>

#include "spirv/translator.hpp"

namespace penumbra::spirv {
namespace {

struct AtomicForm {
  spv::Op op;
  std::string_view name;
  std::string_view data;  // A pattern of the arguments after the place, before they are converted.
  std::string_view on_counter;
};

constexpr auto kAtomicForms = [] {
  using enum spv::Op;
  return std::to_array<AtomicForm>({
      {OpAtomicLoad, "Or", "0", "atomicCounter($0)"},
      {OpAtomicStore, "Exchange", "$3"},
      {OpAtomicExchange, "Exchange", "$3"},
      {OpAtomicCompareExchange, "CompSwap", "$5"},
      {OpAtomicIIncrement, "Add", "1"},
      {OpAtomicIDecrement, "Add", "-1"},
      {OpAtomicIAdd, "Add", "$3"},
      {OpAtomicISub, "Add", "-$3"},
      {OpAtomicSMin, "Min", "$3"},
      {OpAtomicUMin, "Min", "$3"},
      {OpAtomicSMax, "Max", "$3"},
      {OpAtomicUMax, "Max", "$3"},
      {OpAtomicAnd, "And", "$3"},
      {OpAtomicOr, "Or", "$3"},
      {OpAtomicXor, "Xor", "$3"},
  });
}();

bool is_opaque(spv::Op type) { return type == spv::Op::OpTypeImage || type == spv::Op::OpTypeSampledImage; }

}  // namespace

bool Translator::write_memory_access(const Instruction& instruction) {
  using enum spv::Op;
  switch (instruction.op) {
    case OpVariable: {
      const Id type = module_.definition(instruction.type, OpTypePointer)[1];
      const std::string name = concat("t", instruction.result);
      const std::string declaration =
          concat(type_name(type).whole(), " ", name,
                 instruction.operands.size() > 1 ? " = " + text(instruction[1]) : "", ";\n");
      body_.variables += declaration;
      forward(instruction.result, {name, type});
      return true;
    }
    case OpAccessChain:
    case OpInBoundsAccessChain:
      forward(instruction.result, access_chain(instruction));
      return true;
    case OpCopyObject:
      if (term(instruction[0]).pointee == 0 && !is_opaque(without_arrays(instruction.type).op)) return false;
      forward(instruction.result, term(instruction[0]));
      return true;
    case OpLoad:
      if (is_opaque(without_arrays(instruction.type).op)) {
        forward(instruction.result, {.text = pointer(instruction[0]).text, .parts = pointer(instruction[0]).parts});
      } else {
        define(instruction, load(instruction[0]));
      }
      return true;
    case OpStore:
      store(instruction[0], text(instruction[1]));
      return true;
    case OpCopyMemory:
      store(instruction[0], load(instruction[1]));
      return true;
    case OpArrayLength:
      define(instruction,
             as_type(instruction.type, concat(pointer(instruction[0]).text, ".m", instruction[1], ".length()")));
      return true;
    default:
      return false;
  }
}

const Term& Translator::pointer(Id id) {
  const Term& found = term(id);
  if (found.pointee == 0) refuse("id ", id, " must be a pointer");
  return found;
}

Term Translator::access_chain(const Instruction& instruction) {
  using enum Term::Step;
  Term part = pointer(instruction[0]);
  const bool is_input =
      module_.definition(instruction.type, spv::Op::OpTypePointer).as<spv::StorageClass>(0) == spv::StorageClass::Input;
  for (const Id index : instruction.from(1)) {
    const Id whole = part.pointee;
    const bool is_member = module_.definition(whole).op == spv::Op::OpTypeStruct;
    const uint32_t member = is_member ? literal_value(index) : 0;
    part.pointee = part_type(whole, member);
    if (part.step == kBuiltinMember) {
      part.builtin =
          builtin_name(module_.decoration(whole, spv::Decoration::BuiltIn, member).value_or(Module::kWhole), is_input);
      part.text += part.builtin;
    } else if (is_member) {
      part.text += concat(".m", member);
    } else {
      const Term& subscript = term(index);
      part.text += concat("[", subscript.text, "]", part.step == kPlain ? "" : ".",
                          part.step == kVertexThenBuiltin ? part.builtin : "");
      part.parts.insert(part.parts.end(), subscript.parts.begin(), subscript.parts.end());
    }
    part.step = part.step == kVertexThenBlock ? kBuiltinMember : kPlain;
  }
  return part;
}

// In GLSL a block has no value, and a built-in integer has one sign.
std::string Translator::load(Id pointer) {
  const Term& source = this->pointer(pointer);
  if (source.step != Term::Step::kPlain) refuse("the built-in variables of id ", pointer, " must be read one by one");
  if (!is_block(source.pointee)) return source.builtin.empty() ? source.text : as_type(source.pointee, source.text);
  std::string parts;
  for (size_t i = 0; i < module_.definition(source.pointee).operands.size(); ++i) {
    charge(source.text.size());
    parts += concat(i == 0 ? "" : ", ", source.text, ".m", i);
  }
  return concat(type_name(source.pointee).base, "(", parts, ")");
}

void Translator::store(Id pointer, const std::string& value) {
  const Term& target = this->pointer(pointer);
  if (target.step != Term::Step::kPlain)
    refuse("the built-in variables of id ", pointer, " must be written one by one");
  if (!is_block(target.pointee)) {
    const bool is_signed =
        !target.builtin.empty() && basic_type(target.pointee) == glsl::ValueType{glsl::ScalarType::kUint};
    return write(concat(target.text, " = ", is_signed ? "int" : "", "(", value, ");"));
  }
  for (size_t i = 0; i < module_.definition(target.pointee).operands.size(); ++i)
    write(concat(target.text, ".m", i, " = ", value, ".m", i, ";"));
}

bool Translator::write_atomic(const Instruction& instruction) {
  using enum spv::Op;
  const auto* form = std::ranges::find(kAtomicForms, instruction.op, &AtomicForm::op);
  if (form == kAtomicForms.end()) return false;
  const Term& place = pointer(instruction[0]);
  const bool is_signed = basic_type(place.pointee) == glsl::ValueType{glsl::ScalarType::kInt};
  const bool wants_signed = instruction.op == OpAtomicSMin || instruction.op == OpAtomicSMax;
  if ((form->name == "Min" || form->name == "Max") && is_signed != wants_signed)
    refuse("an atomic minimum or maximum must have the sign of its variable");
  std::string call =
      concat(place.is_counter ? "atomicCounter"
             : place.is_texel ? "imageAtomic"
                              : "atomic",
             form->name, "(", place.text, ", ", as_type(place.pointee, fill(form->data, instruction.operands)));
  call +=
      instruction.op == OpAtomicCompareExchange ? concat(", ", as_type(place.pointee, text(instruction[4])), ")") : ")";
  if (place.is_counter && !form->on_counter.empty()) call = fill(form->on_counter, instruction.operands);
  if (instruction.result == 0) {
    write(call + ";");
  } else {
    define(instruction, as_type(instruction.type, call));
  }
  return true;
}

}  // namespace penumbra::spirv
