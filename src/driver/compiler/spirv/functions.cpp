// Functions, and the names of the values in them: SPIR-V 1.0, section 3.32.9.
#include "spirv/translator.hpp"

namespace penumbra::spirv {

std::string Translator::function_name(Id function) {
  if (is_called_.insert(function).second) {
    called_.push_back(function);
    declare(signature(module_.definition(function, spv::Op::OpFunction)) + ";\n");
  }
  return concat("f", function);
}

std::string Translator::signature(const Instruction& function) {
  std::string spelled = concat(type_name(function.type).whole(), " f", function.result, "(");
  for (const Instruction& parameter : module_.after(function).subspan(1)) {
    if (parameter.op == spv::Op::OpLabel || parameter.op == spv::Op::OpFunctionEnd) break;
    if (parameter.op != spv::Op::OpFunctionParameter) continue;
    if (spelled.back() != '(') spelled += ", ";
    const Instruction& type = module_.definition(parameter.type);
    if (type.op != spv::Op::OpTypePointer) {
      spelled += type_name(parameter.type).whole();
    } else if (type.as<spv::StorageClass>(0) == spv::StorageClass::AtomicCounter) {
      spelled += "atomic_uint" + dimensions(type[1]);
    } else {
      spelled += (type.as<spv::StorageClass>(0) == spv::StorageClass::UniformConstant ? "" : "inout ") +
                 type_name(type[1]).whole();
    }
    spelled += concat(" t", parameter.result);
  }
  return spelled + ")";
}

// A value is declared where it is made, which keeps it out of the variables that a loop must carry. Writing the body
// shows which are needed outside those braces, and if there are any, it is written again.
void Translator::define_function(const Instruction& function) {
  hoisted_.clear();
  write_body(function);
  if (!hoisted_.empty()) write_body(function);
  if (!body_.returns && module_.definition(function.type).op != spv::Op::OpTypeVoid)
    write(concat("return ", zero(function.type), ";"));
  functions_ += concat(signature(function), " {\n", body_.variables, body_.text, "}\n");
  body_ = {};
}

void Translator::write_body(const Instruction& function) {
  body_ = {.open_scopes = {0}};
  for (const Instruction& instruction : module_.after(function).subspan(1)) {
    charge(1);
    if (instruction.op == spv::Op::OpLabel) return write_path(instruction.result, 0);
    if (instruction.op == spv::Op::OpFunctionEnd) break;
    if (instruction.op != spv::Op::OpFunctionParameter) continue;
    const Instruction& type = module_.definition(instruction.type);
    Term parameter{concat("t", instruction.result)};
    if (type.op == spv::Op::OpTypePointer) {
      parameter.pointee = type[1];
      parameter.is_counter = type.as<spv::StorageClass>(0) == spv::StorageClass::AtomicCounter;
    }
    forward(instruction.result, std::move(parameter));
  }
  refuse("function ", function.result, " has no body");
}

void Translator::open_scope(std::string_view text) {
  write(concat(text, "{"));
  body_.open_scopes.push_back(++body_.scopes);
}

void Translator::close_scope() {
  write("}");
  body_.open_scopes.pop_back();
}

// With no value, statements that follow fill it in.
void Translator::define(const Instruction& instruction, std::string_view value) {
  const std::string name = concat("t", instruction.result);
  const std::string declaration = concat(type_name(instruction.type).whole(), " ", name);
  if (!hoisted_.contains(instruction.result)) {
    write(concat(declaration, value.empty() ? "" : " = ", value, ";"));
  } else {
    body_.variables += declaration + ";\n";
    if (!value.empty()) write(concat(name, " = ", value, ";"));
  }
  forward(instruction.result, {.text = name, .parts = {instruction.result}});
}

void Translator::forward(Id result, Term term) {
  charge(term.text.size());
  term.scope = body_.open_scopes.back();
  body_.terms.emplace(result, std::move(term));
}

}  // namespace penumbra::spirv
