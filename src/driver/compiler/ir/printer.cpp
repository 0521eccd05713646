#include "ir/printer.hpp"

#include <bit>
#include <charconv>
#include <cstdio>
#include <span>

namespace penumbra::ir {
namespace {

// Small integers and floats that are plainly such read as themselves.
std::string constant_text(uint32_t bits) {
  const auto integer = static_cast<int32_t>(bits);
  if (integer > -(1 << 23) && integer < 1 << 23) return std::to_string(integer);
  std::array<char, 32> text{};
  const uint32_t exponent = bits >> 23 & 0xFF;
  if (exponent < 100 || exponent > 160)
    return "0x" + std::string(text.data(), std::to_chars(text.begin(), text.end(), bits, 16).ptr);
  return std::string(text.data(), std::to_chars(text.begin(), text.end(), std::bit_cast<float>(bits)).ptr) + "f";
}

bool gives_value(Op op) {
  const bool is_structure = op >= Op::kStore && op <= Op::kEndPrimitive;
  const bool is_control = op >= Op::kNothing && op <= Op::kEndRepeat && op != Op::kMerge && op != Op::kCarry;
  return !is_structure && !is_control && (!has_effect(op) || op == Op::kAtomic) && op != Op::kStoreElement;
}

bool opens(Op op) { return (op >= Op::kIf && op <= Op::kLoop) || op == Op::kGuard || op == Op::kRepeat; }
bool closes(Op op) { return op == Op::kElse || op == Op::kEnd || op == Op::kEndGuard || op == Op::kEndRepeat; }

// Constants are written where they are used. Values, and the blocks and loops that a break names, are numbered in
// order.
class Printer {
 public:
  Printer(std::span<const Instruction> code, std::span<const LookupSite> lookups)
      : code_(code), lookups_(lookups), numbers_(code.size()) {
    uint32_t next = 0;
    for (Id id = 0; id < code.size(); ++id)
      if (is_numbered(code[id].op)) numbers_[id] = next++;
  }

  void add_line(std::string_view line) { text_.append(line).push_back('\n'); }

  void add(Id id) {
    const auto& [op, operands, detail] = code_[id];
    if (op == Op::kConstant || op == Op::kNothing) return;
    if (closes(op)) --depth_;
    std::string line(2 * depth_, ' ');
    if (opens(op)) ++depth_;
    if (is_numbered(op)) line += name_of(id) + " = ";
    line += info(op).name;
    if (op == Op::kLookup)
      line += site_text(lookups_[detail]);
    else if (op == Op::kBreak)
      line += " " + name_of(detail);
    else if (detail != 0 && !opens(op) && !closes(op))
      line += "." + std::to_string(detail);
    for (int k = 0; k < operand_count(op); ++k) line += " " + name_of(operands[k]);
    add_line(line);
  }

  std::string take_text() { return std::move(text_); }

 private:
  static bool is_numbered(Op op) {
    return (gives_value(op) && op != Op::kConstant) || op == Op::kBlock || op == Op::kLoop;
  }

  [[nodiscard]] std::string name_of(Id id) const {
    return code_[id].op == Op::kConstant ? constant_text(code_[id].detail) : "%" + std::to_string(numbers_[id]);
  }

  [[nodiscard]] std::string site_text(const LookupSite& site) const {
    std::string text =
        "(texture " + std::to_string(site.texture) + ", kind " + std::to_string(static_cast<int>(site.kind)) + ":";
    for (uint32_t given = site.given; given; given &= given - 1)
      text += " " + name_of(site.arguments[std::countr_zero(given)]);
    return text + ")";
  }

  std::span<const Instruction> code_;
  std::span<const LookupSite> lookups_;
  std::vector<uint32_t> numbers_;
  std::string text_;
  size_t depth_ = 0;
};

}  // namespace

std::string to_text(const Shader& shader) {
  Printer printer(shader.code, shader.lookups);
  for (Id id = 0; id < shader.code.size(); ++id) printer.add(id);
  return printer.take_text();
}

std::string to_text(const Function& function) {
  Printer printer(function.code, function.lookups);
  for (Id id = 0; id < function.size(); ++id) {
    if (id == function.group_start && id != function.vector_start) printer.add_line("for each group:");
    if (id == function.vector_start && id != 0) printer.add_line("for each vector:");
    printer.add(id);
  }
  return printer.take_text();
}

void dump(std::string_view stage, std::string_view text) {
  const std::string whole = "; After " + std::string(stage) + "\n" + std::string(text) + "\n";
  std::fputs(whole.c_str(), stderr);
}

}  // namespace penumbra::ir
