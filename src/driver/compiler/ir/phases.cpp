#include "ir/phases.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "ir/graph.hpp"
#include "ir/passes.hpp"

namespace penumbra::ir {
namespace {

// A value is worked out again in a later phase if that takes at most this many instructions. Unlike a saved one it
// still shows how its lanes lie, which decides the speed of the accesses that it addresses.
constexpr uint32_t kMostRepeatedWork = 16;
constexpr uint32_t kMustBeSaved = 1U << 16;

class Splitter {
 public:
  explicit Splitter(const FlatShader& shader)
      : shader_(shader), source_(shader.function), phase_of_(source_.size()), work_(source_.size()) {}

  Phases run() {
    cut();
    if (stretches_.size() == 1) return {{{.shader = shader_, .otherwise = 1}}};
    for (Id id = 0; id < source_.size(); ++id) work_[id] = work_to_repeat(id);
    for (uint32_t phase = 0; phase < stretches_.size(); ++phase) link(phase);
    // From the last, since a phase asks earlier ones to save what it needs.
    Phases phases{std::vector<Phase>(stretches_.size())};
    for (auto phase = static_cast<uint32_t>(stretches_.size()); phase-- > 0;) phases.list[phase] = write(phase);
    phases.frame_rows = rows_;
    return phases;
  }

 private:
  struct Stretch {
    Id begin = 0, end = 0;         // `end` is the instruction that cuts it.
    std::map<uint32_t, Id> saves;  // By row.
    Phase exit;
  };

  // The instructions that end a phase: barriers, and both ends of whatever holds one.
  [[nodiscard]] std::vector<bool> find_cuts() const {
    std::vector<bool> cuts(source_.size());
    std::vector<Id> open;
    for (Id id = 0; id < source_.size(); ++id) {
      const Op op = source_.code[id].op;
      if (op == Op::kGuard || op == Op::kRepeat) open.push_back(id);
      if (op == Op::kEndGuard || op == Op::kEndRepeat) open.pop_back();
      if (op != Op::kBarrier) continue;
      cuts[id] = true;
      for (const Id start : open) cuts[start] = cuts[source_.code[start].detail] = true;
    }
    return cuts;
  }

  void cut() {
    const std::vector<bool> cuts = find_cuts();
    stretches_.push_back({.begin = source_.vector_start, .end = source_.size()});
    for (Id id = source_.vector_start; id < source_.size(); ++id) {
      phase_of_[id] = static_cast<uint32_t>(stretches_.size() - 1);
      if (!cuts[id]) continue;
      stretches_.back().end = id;
      stretches_.push_back({.begin = id + 1, .end = source_.size()});
    }
  }

  [[nodiscard]] uint32_t work_to_repeat(Id id) const {
    const Instruction& instruction = source_.code[id];
    const Op op = instruction.op;
    if (source_.traits[id].is_hoisted() || op == Op::kPair) return 0;
    if (op == Op::kInput || op == Op::kUniformInput || op == Op::kLiveLanes) return 0;
    if (!is_arithmetic(op)) return kMustBeSaved;
    uint32_t work = info(op).cost;
    source_.for_each_operand(instruction, [&](Id operand) {
      const bool is_one_word = source_.traits[operand].is_uniform();
      work += is_one_word && !is_repeated(operand) ? 1 : work_[operand];
    });
    return std::min(work, kMustBeSaved);
  }

  [[nodiscard]] bool is_repeated(Id id) const { return work_[id] <= kMostRepeatedWork; }

  // Decides what follows the phase. The merges and carries of what was cut go through rows of their own.
  void link(uint32_t phase) {
    Stretch& stretch = stretches_[phase];
    stretch.exit.if_any = stretch.exit.otherwise = phase + 1;
    if (stretch.end == source_.size()) return;
    const auto& [op, operands, detail] = source_.code[stretch.end];
    const auto save_joined = [&](Id start, Op joiner, int operand) {
      for (Id id = start + 1, end = source_.end_of_run(start, joiner); id < end; ++id)
        stretch.saves[row_in(joined_rows_, id)] = source_.code[id].operands[operand];
    };
    if (op == Op::kGuard) save_joined(detail, Op::kMerge, 1);
    if (op == Op::kEndGuard) save_joined(stretch.end, Op::kMerge, 0);
    if (op == Op::kRepeat) save_joined(stretch.end, Op::kCarry, 0);
    if (op == Op::kEndRepeat) save_joined(detail, Op::kCarry, 1);
    if (op != Op::kGuard && op != Op::kEndRepeat) return;
    stretch.exit.tested_row = rows_++;
    stretch.saves[*stretch.exit.tested_row] = operands[0];
    (op == Op::kGuard ? stretch.exit.otherwise : stretch.exit.if_any) = phase_of_[detail] + 1;
  }

  uint32_t row_in(std::unordered_map<Id, uint32_t>& rows, Id id) {
    const auto [entry, is_new] = rows.try_emplace(id, rows_);
    rows_ += is_new;
    return entry->second;
  }

  // The values of earlier phases that the stretch needs, ascending.
  std::vector<Id> find_imports(const Stretch& stretch) const {
    std::vector<bool> is_needed(stretch.begin);
    const auto need = [&](Id id) {
      if (id < stretch.begin) is_needed[id] = true;
    };
    need(0);
    for (Id id = end_of_joined(stretch); id < stretch.end; ++id) source_.for_each_operand(source_.code[id], need);
    for (const auto [row, value] : stretch.saves) need(value);
    std::vector<Id> imports;
    for (Id id = stretch.begin; id-- > 0;) {
      if (!is_needed[id]) continue;
      imports.push_back(id);
      if (is_repeated(id)) source_.for_each_operand(source_.code[id], need);
    }
    std::ranges::reverse(imports);
    return imports;
  }

  // Of the merges or carries that a stretch starts with.
  [[nodiscard]] Id end_of_joined(const Stretch& stretch) const {
    return std::max(source_.end_of_run(stretch.begin - 1, Op::kMerge),
                    source_.end_of_run(stretch.begin - 1, Op::kCarry));
  }

  Phase write(uint32_t number) {
    const Stretch& stretch = stretches_[number];
    Function function = source_.without_code();
    std::vector<Id> copies(source_.size());
    const auto append = [&](const Instruction& instruction, Traits traits) {
      function.code.push_back(instruction);
      function.traits.push_back(traits);
      return function.size() - 1;
    };
    const auto restore = [&](Id id, uint32_t row) {
      const Op op = source_.traits[id].is_uniform() ? Op::kRestoreUniform : Op::kRestore;
      copies[id] = append({.op = op, .detail = row}, source_.traits[id]);
    };
    std::vector<Id> copied;
    const auto copy = [&](Id id) {
      copies[id] = append(source_.code[id], source_.traits[id]);
      copied.push_back(copies[id]);
    };

    for (const Id id : find_imports(stretch)) {
      if (is_repeated(id)) {
        copy(id);
        continue;
      }
      restore(id, row_in(saved_rows_, id));
      stretches_[phase_of_[id]].saves[saved_rows_[id]] = id;
    }
    for (Id id = stretch.begin, joined = end_of_joined(stretch); id < stretch.end; ++id)
      id < joined ? restore(id, joined_rows_.at(id)) : copy(id);
    for (const auto [row, value] : stretch.saves)
      append({Op::kSave, {copies[value]}, row}, {.uniformity = Uniformity::kPerLane});
    for (const Id id : copied) renumber(function, id, copies);

    Phase phase = stretch.exit;
    phase.shader = with_function(std::move(function));
    return phase;
  }

  void renumber(Function& function, Id id, const std::vector<Id>& copies) const {
    auto& [op, operands, detail] = function.code[id];
    for (Id& operand : operands) operand = copies[operand];
    if (op == Op::kGuard || op == Op::kEndGuard || op == Op::kRepeat || op == Op::kEndRepeat) detail = copies[detail];
    if (op != Op::kLookup) return;
    for (Id& argument : function.lookups.emplace_back(source_.lookups[detail]).arguments) argument = copies[argument];
    detail = static_cast<uint32_t>(function.lookups.size() - 1);
  }

  [[nodiscard]] FlatShader with_function(Function function) const {
    inspect(function, "splitting at barriers");
    return {.function = std::move(function),
            .stage = shader_.stage,
            .vertices_out = shader_.vertices_out,
            .layout = shader_.layout,
            .inputs = shader_.inputs,
            .outputs = shader_.outputs};
  }

  const FlatShader& shader_;
  const Function& source_;
  std::vector<Stretch> stretches_;
  std::vector<uint32_t> phase_of_;
  std::vector<uint32_t> work_;
  std::unordered_map<Id, uint32_t> saved_rows_, joined_rows_;
  uint32_t rows_ = 0;
};

}  // namespace

Phases split_at_barriers(const FlatShader& shader) { return Splitter(shader).run(); }

}  // namespace penumbra::ir
