// SPIR-V 1.0, section 2.3.
#include "spirv/module.hpp"

#include <algorithm>

namespace penumbra::spirv {
namespace {

constexpr size_t kMaxDecorations = size_t{1} << 20;

}  // namespace

uint32_t Instruction::operator[](size_t index) const {
  if (index >= operands.size()) refuse("an instruction of opcode ", static_cast<int>(op), " has too few operands");
  return operands[index];
}

std::span<const uint32_t> Instruction::from(size_t index) const {
  return operands.subspan(std::min(index, operands.size()));
}

std::string_view Instruction::text(size_t index) const {
  const std::string_view bytes(reinterpret_cast<const char*>(from(index).data()), from(index).size_bytes());
  if (bytes.find('\0') == std::string_view::npos) refuse("a string has no end");
  return bytes.substr(0, bytes.find('\0'));
}

Module::Module(std::span<const uint32_t> words) {
  for (words = words.subspan(std::min(kHeaderWords, words.size())); !words.empty();) {
    const size_t length = words[0] >> spv::WordCountShift;
    Instruction instruction{static_cast<spv::Op>(words[0] & spv::OpCodeMask)};
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(instruction.op, &has_result, &has_type);
    const size_t fixed = 1 + size_t{has_result} + size_t{has_type};
    if (length < fixed || length > words.size()) refuse("instruction ", instructions_.size(), " has a wrong length");
    if (has_type) instruction.type = words[1];
    if (has_result) instruction.result = words[fixed - 1];
    instruction.operands = words.subspan(fixed, length - fixed);
    if (has_result &&
        (instruction.result == 0 || !definitions_.emplace(instruction.result, instructions_.size()).second))
      refuse("id ", instruction.result, " is 0, or is defined twice");
    add(instruction);
    words = words.subspan(length);
  }
}

void Module::add(const Instruction& instruction) {
  const auto literal = [&](size_t index) { return instruction.from(index).empty() ? 0 : instruction[index]; };
  switch (instruction.op) {
    case spv::Op::OpDecorate:
      decorations_[{instruction[0], kWhole, instruction.as<spv::Decoration>(1)}] = literal(2);
      break;
    case spv::Op::OpMemberDecorate:
      decorations_[{instruction[0], instruction[1], instruction.as<spv::Decoration>(2)}] = literal(3);
      break;
    case spv::Op::OpGroupDecorate:
      for (const Id target : instruction.from(1)) apply_group(instruction[0], target, kWhole);
      break;
    case spv::Op::OpGroupMemberDecorate:
      for (size_t i = 1; i < instruction.operands.size(); i += 2)
        apply_group(instruction[0], instruction[i], instruction[i + 1]);
      break;
    default:
      instructions_.push_back(instruction);
  }
}

void Module::apply_group(Id group, Id target, uint32_t member) {
  constexpr int kMostInGroup = 64;
  int count = 0;
  auto entry = decorations_.lower_bound({group, kWhole, spv::Decoration{}});
  for (; entry != decorations_.end() && std::get<0>(entry->first) == group; ++entry) {
    if (++count > kMostInGroup || decorations_.size() > kMaxDecorations)
      refuse("the module exceeds the limit of ", kMaxDecorations, " decorations, or of ", kMostInGroup, " in a group");
    decorations_[{target, member, std::get<2>(entry->first)}] = entry->second;
  }
}

const Instruction& Module::definition(Id id) const {
  const auto found = definitions_.find(id);
  if (found == definitions_.end()) refuse("id ", id, " is not defined");
  return instructions_[found->second];
}

const Instruction& Module::definition(Id id, spv::Op op) const {
  const Instruction& found = definition(id);
  if (found.op != op)
    refuse("id ", id, " must be defined by opcode ", static_cast<int>(op), ", not ", static_cast<int>(found.op));
  return found;
}

std::optional<uint32_t> Module::decoration(Id id, spv::Decoration kind, uint32_t member) const {
  const auto found = decorations_.find({id, member, kind});
  return found != decorations_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<Id> Module::find_decorated(spv::Decoration kind, uint32_t literal) const {
  for (const auto& [key, value] : decorations_) {
    if (std::get<2>(key) == kind && value == literal) return std::get<0>(key);
  }
  return std::nullopt;
}

}  // namespace penumbra::spirv
