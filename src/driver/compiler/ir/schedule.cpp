// Puts the live instructions in their final order.
//
// A call to a texture spills every register. So in each stretch of straight code the look-ups go first, with only the
// work that they need, and those that can share a call do.
#include <algorithm>
#include <tuple>
#include <utility>

#include "base/stats.hpp"
#include "ir/passes.hpp"

namespace penumbra::ir {
namespace {

constinit Counter lookups_batched{"shaders: look-ups that share a call"};

constexpr size_t kMaxBatch = 64;

class Scheduler {
 public:
  Scheduler(const Program& program, bool shortcuts)
      : old_(program),
        max_batch_(shortcuts ? kMaxBatch : 1),
        live_(find_live(program)),
        copies_(program.code.size(), kUnplaced),
        levels_(program.code.size()),
        wanted_(program.code.size()) {
    new_ = {.stage = program.stage, .vertices_in = program.vertices_in, .vertices_out = program.vertices_out};
    new_.outputs = program.outputs;
  }

  Program run() {
    std::vector<Id> lifted;
    std::vector<Id> rest;
    for (Id id = 0; id < old_.code.size(); ++id) {
      if (!live_[id]) continue;
      const auto& [op, operands, detail] = old_.code[id];
      if (op == Op::kResult) wanted_[operands[0]] |= 1U << detail;
      if (op == Op::kTableWord && new_.tables.empty()) new_.tables = old_.tables;
      if (op == Op::kInput) inputs_.push_back(id);
      if (op != Op::kInput) (old_.traits[id].spread == Spread::kPerCall ? lifted : rest).push_back(id);
    }
    place(0);
    place_stretch(lifted);
    new_.body = static_cast<Id>(new_.code.size());
    place_inputs();
    place_body(rest);
    renumber_arrays();
    return std::move(new_);
  }

 private:
  static constexpr Id kUnplaced = ~0U;

  void place_inputs() {
    std::vector<Slot>& slots = new_.inputs;
    for (const Id id : inputs_) slots.push_back(static_cast<Slot>(old_.code[id].detail % slot::kCount));
    std::sort(slots.begin(), slots.end());
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    for (const Id id : inputs_) {
      place(id);
      uint32_t& detail = new_.code.back().detail;
      const auto row = std::lower_bound(slots.begin(), slots.end(), detail % slot::kCount) - slots.begin();
      detail = static_cast<uint32_t>((detail / slot::kCount * slots.size()) + row);
    }
  }

  void place_body(const std::vector<Id>& body) {
    std::vector<Id> stretch;
    for (const Id id : body) {
      const Op op = old_.code[id].op;
      if (is_pure(op) || op == Op::kLookup) {
        stretch.push_back(id);
        continue;
      }
      place_stretch(std::exchange(stretch, {}));
      place(id);
    }
    // Now that their targets have places, link what points forwards.
    for (const Id id : body) {
      const auto& [op, operands, detail] = old_.code[id];
      if (op == Op::kCarry) new_.code[copies_[id]].operands[1] = copies_[operands[1]];
      if (op == Op::kGuard || op == Op::kEndGuard || op == Op::kRepeat || op == Op::kEndRepeat)
        new_.code[copies_[id]].detail = copies_[detail];
    }
  }

  void place_stretch(const std::vector<Id>& stretch) {
    // A value's level counts the look-ups of this stretch that must follow each other to give it.
    std::vector<Id> lookups;
    for (const Id id : stretch) {
      old_.for_each_operand(old_.code[id], [&](Id operand) {
        if (copies_[operand] == kUnplaced) levels_[id] = std::max(levels_[id], levels_[operand]);
      });
      if (old_.code[id].op != Op::kLookup) continue;
      ++levels_[id];
      lookups.push_back(id);
    }
    const auto call_of = [&](Id id) {
      const LookupSite& site = old_.requests[old_.code[id].detail].site;
      return std::tuple(levels_[id], site.texture, site.kind, site.given, site.component, old_.code[id].operands[0]);
    };
    std::sort(lookups.begin(), lookups.end(),
              [&](Id a, Id b) { return std::pair(call_of(a), a) < std::pair(call_of(b), b); });
    for (size_t first = 0, count = 1; first < lookups.size(); first += count) {
      for (count = 1; count < max_batch_ && first + count < lookups.size(); ++count)
        if (call_of(lookups[first + count]) != call_of(lookups[first])) break;
      place_batch(std::span(lookups).subspan(first, count));
    }
    for (const Id id : stretch)
      if (copies_[id] == kUnplaced) place(id);
  }

  void place_batch(std::span<const Id> batch) {
    uint8_t wanted = 0;
    for (const Id id : batch) wanted |= wanted_[id];
    for (const Id id : batch) {
      place_with_sources(id);
      new_.requests.back().wanted = wanted;
    }
    new_.requests.back().batch = static_cast<uint32_t>(batch.size());
    lookups_batched.add(batch.size() - 1);
  }

  void place_with_sources(Id root) {
    std::vector<Id> pending{root};
    while (!pending.empty()) {
      const Id id = pending.back();
      const size_t size = pending.size();
      if (copies_[id] == kUnplaced)
        old_.for_each_operand(old_.code[id], [&](Id operand) {
          if (copies_[operand] == kUnplaced) pending.push_back(operand);
        });
      if (pending.size() > size) continue;
      if (copies_[id] == kUnplaced) place(id);
      pending.pop_back();
    }
  }

  void place(Id id) {
    Instruction instruction = old_.code[id];
    copies_[id] = static_cast<Id>(new_.code.size());
    for (Id& operand : instruction.operands) operand = copies_[operand];
    if (instruction.op == Op::kLookup) {
      LookupSite site = old_.requests[instruction.detail].site;
      for (Id& argument : site.arguments) argument = copies_[argument];
      instruction.detail = static_cast<uint32_t>(new_.requests.size());
      new_.requests.push_back({site});
    }
    new_.code.push_back(instruction);
    new_.traits.push_back(old_.traits[id]);
  }

  void renumber_arrays() {
    std::vector<uint32_t> numbers(old_.array_starts.size(), kUnplaced);
    new_.array_starts = {0};
    for (auto& [op, operands, array] : new_.code) {
      if (op != Op::kLoadElement && op != Op::kStoreElement) continue;
      if (numbers[array] == kUnplaced) {
        numbers[array] = static_cast<uint32_t>(new_.array_starts.size() - 1);
        new_.array_starts.push_back(new_.array_starts.back() + old_.array_starts[array + 1] - old_.array_starts[array]);
      }
      array = numbers[array];
    }
  }

  const Program& old_;
  size_t max_batch_;
  std::vector<bool> live_;
  std::vector<Id> copies_;
  std::vector<uint32_t> levels_;
  std::vector<uint8_t> wanted_;
  std::vector<Id> inputs_;
  Program new_;
};

}  // namespace

Program schedule(const Program& program, bool shortcuts) { return Scheduler(program, shortcuts).run(); }

}  // namespace penumbra::ir
