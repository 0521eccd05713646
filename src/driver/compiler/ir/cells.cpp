#include "ir/cells.hpp"

#include <algorithm>

namespace penumbra::ir {
namespace {

// For each instruction, the kElse or kEnd that closes the stretch that it lies in.
std::vector<Id> find_branch_ends(const Shader& shader, size_t& deepest) {
  std::vector<Id> ends(shader.code.size());
  std::vector<Id> open{Cells::kForever};
  for (Id id = 0; id < shader.code.size(); ++id) {
    const auto& [op, operands, detail] = shader.code[id];
    if (op == Op::kElse || op == Op::kEnd) open.pop_back();
    ends[id] = op == Op::kConstant ? Cells::kForever : open.back();
    if (op == Op::kIf || op == Op::kElse || op == Op::kBlock || op == Op::kLoop) open.push_back(detail);
    deepest = std::max(deepest, open.size());
  }
  return ends;
}

void find_births(const Shader& shader, const std::vector<Id>& branch_ends, Cells& cells) {
  std::vector<bool> seen(shader.variable_count);
  for (Id id = 0; id < shader.code.size(); ++id) {
    const auto& [op, operands, variable] = shader.code[id];
    if ((op != Op::kLoad && op != Op::kStore) || variable < slot::kCount) continue;
    Id& born = cells.lifetimes[variable].born;
    if (!seen[variable] && op == Op::kStore) born = id;
    if (id > branch_ends[born]) born = 0;
    seen[variable] = true;
  }
}

void find_deaths(const Shader& shader, const std::vector<Id>& branch_ends, Cells& cells) {
  std::vector<Id> loops;
  std::vector<Id> array_deaths(shader.array_sizes.size());
  for (Id id = 0; id < shader.code.size(); ++id) {
    const Instruction& instruction = shader.code[id];
    const auto keep_alive = [&](Id born, Id& dies) {
      const auto returning = std::upper_bound(loops.begin(), loops.end(), born);
      dies = std::max(dies, returning == loops.end() ? id : shader.code[*returning].detail);
    };
    for_each_source(shader, instruction, [&](Id source) {
      if (id < branch_ends[source]) return;
      if (cells.of_value[source] == kNoCell) {
        cells.of_value[source] = static_cast<Cell>(cells.lifetimes.size());
        cells.lifetimes.emplace_back();
      }
      keep_alive(0, cells.lifetimes[cells.of_value[source]].dies);
    });
    if (instruction.op == Op::kLoad)
      keep_alive(cells.lifetimes[instruction.detail].born, cells.lifetimes[instruction.detail].dies);
    if (instruction.op == Op::kLoadElement) keep_alive(0, array_deaths[instruction.detail]);
    if (instruction.op == Op::kLoop) loops.push_back(id);
    if (!loops.empty() && shader.code[loops.back()].detail == id) loops.pop_back();
  }
  for (size_t array = 0; array < array_deaths.size(); ++array)
    if (cells.first_element[array] != kNoCell)
      std::fill_n(cells.lifetimes.begin() + cells.first_element[array], shader.array_sizes[array],
                  Cells::Lifetime{.dies = array_deaths[array]});
}

}  // namespace

Cells find_cells(const Shader& shader, const std::vector<bool>& arrays_in_memory) {
  size_t deepest = 0;
  const std::vector<Id> branch_ends = find_branch_ends(shader, deepest);
  Cells cells;
  const auto make = [&](size_t count, Id dies) {
    cells.lifetimes.resize(cells.lifetimes.size() + count, {.dies = dies});
    return static_cast<Cell>(cells.lifetimes.size() - count);
  };
  make(slot::kCount, Cells::kForever);
  make(shader.variable_count - slot::kCount, 0);
  for (size_t array = 0; array < shader.array_sizes.size(); ++array)
    cells.first_element.push_back(arrays_in_memory[array] ? kNoCell : make(shader.array_sizes[array], 0));
  for (Cell* cell : {&cells.discarded, &cells.emitted_vertices, &cells.continues_strip})
    *cell = make(1, Cells::kForever);
  cells.first_left = make(deepest, Cells::kForever);
  cells.of_value.assign(shader.code.size(), kNoCell);

  find_births(shader, branch_ends, cells);
  find_deaths(shader, branch_ends, cells);
  return cells;
}

}  // namespace penumbra::ir
