// Runs a Shader symbolically: each cell holds the Function value that it would have.
//
// A branch computes for all lanes, and where it ends, selects choose between its cells and the earlier ones. A break
// sets a flag, and whatever follows it up to its target becomes a branch on that flag.
#include <algorithm>
#include <bit>
#include <utility>

#include "base/stats.hpp"
#include "ir/cells.hpp"
#include "ir/graph.hpp"
#include "ir/passes.hpp"

namespace penumbra::ir {
namespace {

constinit Counter loops_unrolled{"shaders: loops unrolled"};

constexpr uint32_t kMaxWordsInCells = 256;  // Larger arrays are in memory even if every index is constant.
constexpr uint64_t kCheapBranchCost = 4;    // `refine` takes a closer look at the others.

// Limits on unrolling: for one loop, for one that lanes leave at different times, and for the whole shader.
constexpr int kMaxUnrolledIterations = 64;
constexpr Id kMaxUnrolledSize = 2000;
constexpr Id kMaxDivergentUnrolledSize = 400;
constexpr Id kMaxSizeForUnrolling = 16000;
constexpr uint64_t kMaxUnrollingSteps = 1U << 20;

// A vector holds one invocation of sixteen patches, or invocations of one work group unless groups are packed.
bool is_uniform_input(const Shader& shader, uint32_t slot) {
  if (slot == slot::kInvocationId) return shader.stage == Stage::kTessControl;
  if (slot >= slot::kWorkGroupId && slot < slot::kWorkGroupCount)
    return !packs_groups(shader.layout, shader.shared_sizes);
  return slot == slot::kPatchVertices || slot == slot::kSampleCount ||
         (slot >= slot::kWorkGroupCount && slot < slot::kCount);
}

class Flattener {
 public:
  Flattener(const Shader& shader, std::span<const Slot> wanted, bool shortcuts, std::vector<bool>& arrays_in_memory)
      : shader_(shader),
        shortcuts_(shortcuts),
        arrays_in_memory_(arrays_in_memory),
        cells_(find_cells(shader, arrays_in_memory)),
        graph_({.array_sizes = shader.array_sizes, .shared_sizes = shader.shared_sizes, .tables = shader.tables}),
        values_(shader.code.size()),
        held_(cells_.lifetimes.size(), Graph::kFalse),
        taken_(cells_.lifetimes.size()),
        stays_rolled_(shader.code.size()),
        mask_(graph_.add(Op::kLiveLanes)) {
    std::ranges::copy_if(wanted, std::back_inserter(outputs_), [&](Slot slot) { return shader.writes[slot]; });
    for (const auto& [op, operands, detail] : shader.code)
      if (op == Op::kReadOutput && !output_row(detail)) outputs_.push_back(static_cast<Slot>(detail));
  }

  // Empty if some array must move to memory first.
  std::optional<FlatShader> run() {
    run_to_end(0, static_cast<Id>(shader_.code.size()));
    if (misplaced_array_) return std::nullopt;
    write_outputs();
    return FlatShader{.function = std::move(graph_.function()),
                      .stage = shader_.stage,
                      .vertices_in = shader_.vertices_in,
                      .vertices_out = shader_.vertices_out,
                      .layout = shader_.layout,
                      .outputs = std::move(outputs_)};
  }

 private:
  struct Change {
    Cell cell;
    Id value;
  };
  using Changes = std::vector<Change>;

  struct Branch {
    Id condition;
    Id outer_mask;
    Id guard;
    size_t trail_size;
    uint64_t cost;
    Id others_resume;  // Where the lanes that don't take the branch go on; 0 if that is right after it.
  };

  [[nodiscard]] std::optional<uint32_t> output_row(uint32_t slot) const {
    const auto found = std::ranges::find(outputs_, slot);
    return found == outputs_.end() ? std::nullopt : std::optional(static_cast<uint32_t>(found - outputs_.begin()));
  }

  void write_outputs() {
    if (shader_.stage == Stage::kTessControl) return;
    if (shader_.stage == Stage::kGeometry) {
      graph_.add(Op::kOutput, held_[cells_.emitted_vertices]);
      return;
    }
    if (held_[slot::kFragDepth] == graph_.add({.op = Op::kInput, .detail = slot::kFragCoord + 2}))
      std::erase(outputs_, slot::kFragDepth);
    for (uint32_t row = 0; row < outputs_.size(); ++row) graph_.add({Op::kOutput, {held_[outputs_[row]]}, row});
    if (held_[cells_.discarded] != Graph::kFalse) graph_.add(Op::kKeepLanes, negated(held_[cells_.discarded]));
  }

  // Cells

  void set(Cell cell, Id value) {
    if (held_[cell] != value) trail_.push_back({cell, std::exchange(held_[cell], value)});
  }

  void set(const Changes& changes) {
    for (const Change& change : changes) set(change.cell, change.value);
  }

  // Undoes what was set since the trail had this size, and returns it.
  Changes take_changes(size_t trail_size) {
    Changes changes;
    for (; trail_.size() > trail_size; trail_.pop_back()) {
      const auto [cell, earlier] = trail_.back();
      if (!taken_[cell]) changes.push_back({cell, held_[cell]});
      taken_[cell] = true;
      held_[cell] = earlier;
    }
    for (const Change& change : changes) taken_[change.cell] = false;
    return changes;
  }

  Id value_of(Id source) {
    if (shader_.code[source].op == Op::kConstant) return graph_.constant(shader_.code[source].detail);
    return cells_.of_value[source] == kNoCell ? values_[source] : held_[cells_.of_value[source]];
  }

  Id negated(Id condition) { return graph_.add(Op::kNot, condition); }

  // Breaks

  [[nodiscard]] Cell left_flag(size_t depth) const { return cells_.first_left + static_cast<Cell>(depth); }

  [[nodiscard]] size_t depth_of(Id target) const {
    return static_cast<size_t>(std::lower_bound(targets_.begin(), targets_.end(), target) - targets_.begin());
  }

  // The lanes that no break has stopped.
  Id running() {
    Id stopped = Graph::kFalse;
    for (size_t depth = 0; depth < targets_.size(); ++depth)
      if (held_[left_flag(depth)] != Graph::kFalse) stopped = graph_.add(Op::kEither, stopped, held_[left_flag(depth)]);
    return negated(stopped);
  }

  // The first place where a stopped lane may go on.
  [[nodiscard]] Id first_resumption() const {
    for (size_t depth = targets_.size(); depth-- > 0;)
      if (held_[left_flag(depth)] != Graph::kFalse) return shader_.code[targets_[depth]].detail;
    return 0;
  }

  // Branches

  Branch open_branch(Id condition, bool guarded = true) {
    const Id mask = graph_.add(Op::kBoth, mask_, condition);
    const Id guard = guarded ? graph_.add(Op::kGuard, condition, mask) : 0;
    return {condition, std::exchange(mask_, mask), guard, trail_.size(), graph_.cost(), 0};
  }

  Branch open_branch_for_running(Id condition, bool guarded = true) {
    Branch branch = open_branch(condition, guarded);
    branch.others_resume = first_resumption();
    for (size_t depth = 0; depth < targets_.size(); ++depth) set(left_flag(depth), Graph::kFalse);
    return branch;
  }

  // Joins a branch's changes with what the cells hold now. `end` is where the shader goes on.
  Changes close_branch(const Branch& branch, Changes changes, Id end) {
    std::erase_if(changes, [&](const Change& change) { return cells_.lifetimes[change.cell].dies < end; });
    const uint64_t cost = graph_.cost() - branch.cost;
    for (auto& [cell, value] : changes) {
      // This keeps a loop's counter the same in all lanes, although some have left.
      const bool others_need_it = cells_.lifetimes[cell].dies > branch.others_resume;
      if (others_need_it) value = graph_.add(Op::kSelect, branch.condition, value, held_[cell]);
    }
    mask_ = branch.outer_mask;
    if (!branch.guard) return changes;
    if (cost < (shortcuts_ ? kCheapBranchCost : kLoopCost)) {
      graph_.function().code[branch.guard] = {.op = Op::kNothing};
      return changes;
    }
    graph_.end_guard(branch.guard);
    for (auto& [cell, value] : changes) value = graph_.add(Op::kMerge, value, held_[cell]);
    return changes;
  }

  void close_branches(std::vector<Branch>& branches, Id end) {
    for (; !branches.empty(); branches.pop_back())
      set(close_branch(branches.back(), take_changes(branches.back().trail_size), end));
  }

  // Statements

  void run_to_end(Id begin, Id end) {
    std::vector<Branch> branches;
    run_stretch(begin, end, branches);
    close_branches(branches, end);
  }

  // Leaves open a branch for each break that some lanes took. Returns whether any lane can reach the end.
  bool run_stretch(Id begin, Id end, std::vector<Branch>& branches) {
    for (Id id = begin; id < end; ++id) {
      ++steps_;
      const auto& [op, operands, detail] = shader_.code[id];
      switch (op) {
        case Op::kBreak:
          set(left_flag(depth_of(detail)), Graph::kTrue);
          return false;
        case Op::kIf:
          id = run_if(id);
          break;
        case Op::kBlock:
        case Op::kLoop:
          run_target(id);
          id = detail;
          break;
        default:
          run_plain(id);
          continue;
      }
      const Id condition = running();
      if (condition == Graph::kFalse) return false;
      if (condition != Graph::kTrue) branches.push_back(open_branch_for_running(condition));
    }
    return true;
  }

  // Returns its kEnd.
  Id run_if(Id start) {
    const Id condition = value_of(shader_.code[start].operands[0]);
    const Id middle = shader_.code[start].detail;
    const Id end = shader_.code[middle].op == Op::kElse ? shader_.code[middle].detail : middle;
    if (const std::optional<uint32_t> truth = graph_.constant_of(condition)) {
      ++decided_ifs_;
      run_to_end(*truth ? start + 1 : middle + 1, *truth ? middle : end);
      return end;
    }
    const Branch first = open_branch(condition);
    run_to_end(start + 1, middle);
    const Changes after_first = close_branch(first, take_changes(first.trail_size), end);
    if (middle == end) {
      set(after_first);
      return end;
    }
    const Branch second = open_branch(negated(condition));
    run_to_end(middle + 1, end);
    Changes changes = take_changes(second.trail_size);
    set(after_first);
    set(close_branch(second, std::move(changes), end));
    return end;
  }

  void run_target(Id start) {
    const Id end = shader_.code[start].detail;
    targets_.push_back(start);
    if (shader_.code[start].op == Op::kBlock)
      run_to_end(start + 1, end);
    else if (!try_unrolling(start, end))
      run_loop(start, end);
    targets_.pop_back();
    set(left_flag(targets_.size()), Graph::kFalse);
  }

  bool try_unrolling(Id start, Id end) {
    if (!shortcuts_ || stays_rolled_[start]) return false;
    const Id size = graph_.size();
    const Id mask = mask_;
    const size_t trail_size = trail_.size();
    std::vector<Branch> branches;
    for (int iteration = 0; iteration <= kMaxUnrolledIterations; ++iteration) {
      const uint64_t decided = decided_ifs_;
      if (!run_stretch(start + 1, end, branches)) {
        close_branches(branches, end);
        loops_unrolled.add();
        return true;
      }
      const Id allowance = branches.empty() ? kMaxUnrolledSize : kMaxDivergentUnrolledSize;
      if (decided == decided_ifs_ || graph_.size() > std::min(size + allowance, kMaxSizeForUnrolling) ||
          steps_ > kMaxUnrollingSteps)
        break;
    }
    take_changes(trail_size);
    graph_.roll_back(size);
    mask_ = mask;
    stays_rolled_[start] = true;
    return false;
  }

  // The cells that a loop may change and that matter at its next iteration or after it.
  [[nodiscard]] std::vector<Cell> carried_cells(Id start, Id end) const {
    std::vector<Cell> changed;
    for (Id id = start; id < end; ++id) {
      const auto& [op, operands, detail] = shader_.code[id];
      if (cells_.of_value[id] != kNoCell) changed.push_back(cells_.of_value[id]);
      if (op == Op::kStore) changed.push_back(detail);
      if (op == Op::kDiscard) changed.push_back(cells_.discarded);
      if (op == Op::kBreak && detail <= start) changed.push_back(left_flag(depth_of(detail)));
      if (op == Op::kEmitVertex || op == Op::kEndPrimitive)
        changed.insert(changed.end(), {cells_.emitted_vertices, cells_.continues_strip});
      if (op == Op::kStoreElement && cells_.first_element[detail] != kNoCell)
        for (uint32_t k = 0; k < shader_.array_sizes[detail]; ++k) changed.push_back(cells_.first_element[detail] + k);
    }
    std::sort(changed.begin(), changed.end());
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    std::erase_if(changed,
                  [&](Cell cell) { return cells_.lifetimes[cell].born > start || cells_.lifetimes[cell].dies < end; });
    return changed;
  }

  [[nodiscard]] bool is_flag(Cell cell) const {
    return cell == cells_.discarded || cell == cells_.continues_strip ||
           (cell >= cells_.first_left && cell < left_flag(targets_.size()));
  }

  void run_loop(Id start, Id end) {
    const Id repeat = graph_.add(Op::kRepeat);
    const Id going = graph_.carry(Graph::kTrue, kCarriesLoopMask, Uniformity::kPerLane);
    Changes carries;
    for (const Cell cell : carried_cells(start, end))
      carries.push_back(
          {cell, graph_.carry(held_[cell], is_flag(cell) ? kCarriesBoolean : kCarriesAnything, Uniformity::kPerLane)});
    set(carries);

    std::vector<Branch> branches{open_branch_for_running(going, false)};
    branches[0].others_resume = end;
    run_stretch(start + 1, end, branches);
    close_branches(branches, end);

    const Id still_going = running();
    graph_.function().code[going].operands[1] = still_going;
    for (const auto& [cell, carry] : carries) graph_.function().code[carry].operands[1] = held_[cell];
    // A discarded lane runs along for its quad, but its values may be such that the loop would never end.
    const Id wanting = graph_.add(Op::kBoth, mask_, negated(held_[cells_.discarded]));
    const Id wanted = graph_.add(Op::kBoth, wanting, still_going);
    graph_.end_repeat(repeat, held_[cells_.discarded] == Graph::kFalse ? still_going : wanted, wanted);
  }

  void run_plain(Id id) {
    const auto& [op, operands, detail] = shader_.code[id];
    if (op == Op::kConstant) return;
    const Id a = value_of(operands[0]);
    const Id b = value_of(operands[1]);
    Id& value = values_[id];
    switch (op) {
      case Op::kLoad:
        value = held_[detail];
        break;
      case Op::kStore:
        set(detail, a);
        break;
      case Op::kLoadElement:
      case Op::kStoreElement:
        value = access_element(op, detail, a, b);
        break;
      case Op::kDiscard:
        set(cells_.discarded, Graph::kTrue);
        break;
      case Op::kEmitVertex:
        emit_vertex(detail);
        break;
      case Op::kInput:
        value = graph_.add({.op = is_uniform_input(shader_, detail) ? Op::kUniformInput : op, .detail = detail});
        break;
      case Op::kReadMemory: {
        // Any buffer or image may be another name for one that is written.
        const bool may_change = shader_.writes_memory() || std::bit_cast<Access>(detail).space() == Space::kShared;
        value = graph_.add({may_change ? op : Op::kLoadMemory, {a}, detail});
        break;
      }
      case Op::kWriteMemory:
      case Op::kAtomic:
        value = graph_.add({op, {a, b, graph_.add(Op::kBoth, mask_, negated(held_[cells_.discarded]))}, detail});
        break;
      case Op::kReadOutput:
      case Op::kWriteOutput:
        if (const std::optional<uint32_t> row = output_row(detail))
          value = graph_.add({op, {a, b, op == Op::kWriteOutput ? mask_ : 0}, *row});
        break;
      case Op::kEndPrimitive:
        set(cells_.continues_strip, Graph::kFalse);
        break;
      case Op::kLookup: {
        LookupSite site = shader_.lookups[detail];
        for (Id& argument : site.arguments) argument = value_of(argument);
        value = graph_.lookup(site, mask_);
        break;
      }
      default:
        value = graph_.add({op, {a, b, value_of(operands[2])}, detail});
    }
    if (cells_.of_value[id] != kNoCell) set(cells_.of_value[id], value);
  }

  Id access_element(Op op, uint32_t array, Id index, Id stored) {
    if (cells_.first_element[array] == kNoCell)
      return graph_.add({op, {index, stored, op == Op::kStoreElement ? mask_ : 0}, array});
    const std::optional<uint32_t> element = graph_.constant_of(index);
    if (!element) {
      arrays_in_memory_[array] = true;
      misplaced_array_ = true;
      return index;  // Anything but a constant: this run will be thrown away.
    }
    const Cell cell = cells_.first_element[array] + *element;
    if (op == Op::kStoreElement) set(cell, stored);
    return held_[cell];
  }

  // Vertices past the declared maximum are dropped.
  void emit_vertex(uint32_t stream) {
    const Id index = held_[cells_.emitted_vertices];
    const Id limit = graph_.constant(shader_.vertices_out);
    const Id mask = graph_.add(Op::kBoth, mask_, graph_.add(Op::kUintLess, index, limit));
    if (mask == Graph::kFalse) return;
    uint32_t row = 0;
    for (const Slot slot : outputs_) graph_.add({Op::kVertexOutput, {index, held_[slot], mask}, row++});
    const Id mark = stream == 0 ? negated(held_[cells_.continues_strip]) : graph_.constant(stream);
    graph_.add({Op::kVertexOutput, {index, mark, mask}, row});
    set(cells_.emitted_vertices, graph_.add(Op::kUintMin, graph_.add(Op::kIntAdd, index, graph_.constant(1)), limit));
    set(cells_.continues_strip, Graph::kTrue);
  }

  const Shader& shader_;
  bool shortcuts_;
  std::vector<bool>& arrays_in_memory_;
  Cells cells_;
  Graph graph_;
  std::vector<Slot> outputs_;
  std::vector<Id> values_;  // By the shader's instruction.
  std::vector<Id> held_;    // By cell.
  Changes trail_;           // What cells held before they were set.
  std::vector<bool> taken_;
  std::vector<bool> stays_rolled_;
  std::vector<Id> targets_;  // The open blocks and loops.
  Id mask_;                  // The live lanes that are on this path.
  uint64_t steps_ = 0;
  uint64_t decided_ifs_ = 0;
  bool misplaced_array_ = false;
};

}  // namespace

FlatShader flatten(const Shader& shader, std::span<const Slot> wanted_outputs, bool shortcuts) {
  // Small arrays are tried in cells, since unrolling often makes all their indices constant.
  std::vector<bool> in_memory;
  for (const uint32_t size : shader.array_sizes) in_memory.push_back(size > kMaxWordsInCells);
  for (int attempt = 0;; ++attempt) {
    if (attempt == 2) in_memory.assign(in_memory.size(), true);
    if (std::optional<FlatShader> flat = Flattener(shader, wanted_outputs, shortcuts, in_memory).run())
      return std::move(*flat);
  }
}

}  // namespace penumbra::ir
