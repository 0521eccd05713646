// Turns structured control flow back into statements: SPIR-V 1.0, section 2.11.
//
// Each block is written once. "break N;" leaves N loops and switches, and a switch with one case stands for a block
// that can be left early. A phi is a variable that its predecessors set before they branch.
#include <algorithm>
#include <map>
#include <utility>

#include "spirv/translator.hpp"

namespace penumbra::spirv {
namespace {

bool ends_block(spv::Op op) {
  using enum spv::Op;
  return (op >= OpBranch && op <= OpUnreachable) || op == OpTerminateInvocation;
}

std::vector<Id> successors(const Instruction& terminator) {
  std::vector<Id> labels;
  if (terminator.op == spv::Op::OpBranch) labels = {terminator[0]};
  if (terminator.op == spv::Op::OpBranchConditional) labels = {terminator[1], terminator[2]};
  for (size_t i = 1; terminator.op == spv::Op::OpSwitch && i < terminator.operands.size(); i += 2)
    labels.push_back(terminator[i]);
  std::ranges::sort(labels);
  labels.erase(std::ranges::unique(labels).begin(), labels.end());
  return labels;
}

// After its label, up to and with its terminator.
std::span<const Instruction> block_of(const Module& module, Id label) {
  const std::span<const Instruction> rest = module.after(module.definition(label, spv::Op::OpLabel)).subspan(1);
  const auto last =
      std::ranges::find_if(rest, [](const Instruction& i) { return ends_block(i.op) || i.op == spv::Op::OpLabel; });
  if (last == rest.end() || last->op == spv::Op::OpLabel) refuse("block ", label, " has no end");
  return {rest.begin(), last + 1};
}

const Instruction* find_merge(std::span<const Instruction> block, spv::Op op) {
  const auto found = std::ranges::find(block, op, &Instruction::op);
  return found != block.end() ? &*found : nullptr;
}

}  // namespace

// 0 if no open construct leads there.
size_t Translator::breaks_to(Id label) const {
  const auto found = std::find_if(body_.exits.rbegin(), body_.exits.rend(), [&](const Exit& exit) {
    return exit.label == label || (exit.label == 0 && std::ranges::binary_search(exit.choices, label));
  });
  return found != body_.exits.rend() ? found - body_.exits.rbegin() + 1 : 0;
}

// Until control reaches `stop`, which is what follows the text, or leaves.
void Translator::write_path(Id label, Id stop) {
  const glsl::NestingGuard guard = descend();
  while (label != 0 && label != stop) {
    if (const size_t levels = breaks_to(label)) {
      body_.exits[body_.exits.size() - levels].label = label;
      return write(concat("break ", levels, ";"));
    }
    if (const Instruction* merge = find_merge(block_of(module_, label), spv::Op::OpLoopMerge)) {
      write_loop(label, *merge);
      label = (*merge)[0];
    } else {
      label = write_block(label, stop);
    }
  }
}

// Gives the label that control goes on to, or 0.
Id Translator::write_block(Id label, Id stop) {
  if (!body_.labels.insert(label).second) refuse("the control flow that reaches block ", label, " is not structured");
  const std::span<const Instruction> block = block_of(module_, label);
  charge(block.size());
  for (const Instruction& instruction : block.first(block.size() - 1)) {
    if (instruction.op == spv::Op::OpPhi) {
      define(instruction, phi_variable(instruction));
    } else if (instruction.op != spv::Op::OpLoopMerge && instruction.op != spv::Op::OpSelectionMerge) {
      write_instruction(instruction);
    }
  }
  for (const Id successor : successors(block.back())) feed_phis(label, successor);
  const Instruction* merge = find_merge(block, spv::Op::OpSelectionMerge);
  return write_terminator(block.back(), merge != nullptr ? (*merge)[0] : 0, stop);
}

std::string Translator::phi_variable(const Instruction& phi) {
  const std::string name = concat("p", phi.result);
  if (body_.phis.insert(phi.result).second) body_.variables += concat(type_name(phi.type).whole(), " ", name, ";\n");
  return name;
}

void Translator::feed_phis(Id from, Id to) {
  for (const Instruction& phi : module_.after(module_.definition(to, spv::Op::OpLabel)).subspan(1)) {
    charge(1 + phi.operands.size() / 8);
    if (phi.op == spv::Op::OpLine || phi.op == spv::Op::OpNoLine) continue;
    if (phi.op != spv::Op::OpPhi) return;
    for (size_t i = 0; i < phi.operands.size(); i += 2) {
      if (phi[i + 1] == from) write(concat(phi_variable(phi), " = ", text(phi[i]), ";"));
    }
  }
}

Id Translator::write_terminator(const Instruction& terminator, Id merge, Id stop) {
  using enum spv::Op;
  switch (terminator.op) {
    case OpBranch:
      return terminator[0];
    case OpBranchConditional: {
      const std::string condition = text(terminator[0]);
      if (terminator[1] == terminator[2]) return terminator[1];
      for (const size_t leaving : {1, 2}) {
        if (merge != 0 || terminator[leaving] == stop || breaks_to(terminator[leaving]) == 0) continue;
        write_branch(concat("if (", leaving == 1 ? "" : "!", condition, ") "), terminator[leaving], stop);
        return terminator[3 - leaving];
      }
      write_branch(concat("if (", condition, ") "), terminator[1], merge != 0 ? merge : stop);
      write_branch("else ", terminator[2], merge != 0 ? merge : stop);
      return merge;
    }
    case OpSwitch:
      if (merge == 0) refuse("a switch has no merge block");
      write_switch(terminator, merge);
      return merge;
    case OpReturn:
    case OpReturnValue:
      write(concat("return ", terminator.op == OpReturn ? "" : text(terminator[0]), ";"));
      body_.returns = true;
      return 0;
    case OpUnreachable:
      return 0;
    default:
      write("discard;");
      return 0;
  }
}

void Translator::write_branch(std::string_view head, Id label, Id stop) {
  open_scope(head);
  write_path(label, stop);
  close_scope();
}

void Translator::write_loop(Id header, const Instruction& merge) {
  const Id continuation = merge[1];
  open_scope("for (;;) ");
  body_.exits.push_back({merge[0]});
  open_scope("switch (0) { default: ");
  body_.exits.push_back({continuation});
  write_path(write_block(header, continuation), continuation);
  body_.exits.pop_back();
  close_scope();
  write("}");
  write_path(continuation, header);
  body_.exits.pop_back();
  close_scope();
}

// Only writing a case shows which other it falls into, so each is written apart, and then they are put in order.
void Translator::write_switch(const Instruction& terminator, Id merge) {
  struct Case {
    std::string text;
    Id next = 0;
    bool is_fallen_into = false;
  };
  std::map<Id, Case> cases;
  cases[terminator[1]].text = "default: ";
  for (size_t i = 2; i < terminator.operands.size(); i += 2)
    cases[terminator[i + 1]].text += concat("case ", terminator[i], "u: ");
  write(concat("switch (", converted(terminator[0], glsl::ScalarType::kUint), ") {"));
  std::string text = std::move(body_.text);
  body_.exits.push_back({merge});
  std::vector<Id> bodies = successors(terminator);
  std::erase_if(bodies, [&](Id label) { return breaks_to(label) != 0; });
  for (auto& [label, written] : cases) {
    std::vector<Id> others = bodies;
    std::erase(others, label);
    charge(others.size() / 8);
    body_.text = std::move(written.text);
    body_.exits.push_back({0, others});
    write_branch("switch (0) { default: ", label, 0);
    written.next = body_.exits.back().label;
    body_.exits.pop_back();
    write(written.next != 0 ? "}" : "} break 1;");
    written.text = std::move(body_.text);
    if (written.next != 0 && std::exchange(cases.at(written.next).is_fallen_into, true))
      refuse("two cases fall into block ", written.next);
  }
  body_.exits.pop_back();
  size_t placed = 0;
  for (const auto& [first, head] : cases) {
    for (Id label = head.is_fallen_into ? 0 : first; label != 0; label = cases.at(label).next, ++placed)
      text += cases.at(label).text;
  }
  if (placed != cases.size()) refuse("the cases of a switch fall into one another");
  body_.text = std::move(text);
  write("}");
}

}  // namespace penumbra::spirv
