#include "ir/flat_shader.hpp"

#include <algorithm>
#include <bit>

#include "base/stats.hpp"
#include "ir/hasher.hpp"
#include "ir/passes.hpp"
#include "ir/printer.hpp"

namespace penumbra::ir {
namespace {

constinit Counter pass_time{"shaders: nanoseconds in passes"};

bool reads_input_row(Op op) { return op == Op::kInput || op == Op::kVertexInput || op == Op::kInputAt; }

void insert_once(std::vector<uint8_t>& ascending, uint32_t index) {
  const auto place = std::ranges::lower_bound(ascending, index);
  if (place == ascending.end() || *place != index) ascending.insert(place, static_cast<uint8_t>(index));
}

// Lists the slots that are read, and makes each read name its row.
void number_inputs(FlatShader& shader) {
  std::vector<Slot>& slots = shader.inputs;
  for (const Instruction& instruction : shader.function.code)
    if (reads_input_row(instruction.op)) slots.push_back(static_cast<Slot>(instruction.detail % slot::kCount));
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  for (auto& [op, operands, detail] : shader.function.code) {
    if (!reads_input_row(op)) continue;
    const auto row = std::ranges::lower_bound(slots, detail % slot::kCount) - slots.begin();
    detail = static_cast<uint32_t>(detail / slot::kCount * slots.size() + row);
  }
}

void forget_unused_arrays(Function& function) {
  std::vector<uint32_t> sizes(function.array_sizes.size());
  for (const auto& [op, operands, detail] : function.code)
    if (op == Op::kLoadElement || op == Op::kStoreElement) sizes[detail] = function.array_sizes[detail];
  function.array_sizes = std::move(sizes);
}

void note_reads(FlatShader& shader, const Instruction& instruction) {
  const auto& [op, operands, detail] = instruction;
  if (op == Op::kBlockWord) {
    const uint32_t block = shader.function.code[operands[1]].detail;
    if (block >= shader.block_extents.size()) shader.block_extents.resize(block + 1);
    // One word at least, so that a load which is out of bounds has somewhere to go.
    shader.block_extents[block] = std::max(shader.block_extents[block], operands[0] == 0 ? detail + 1 : 1);
  } else if (op == Op::kLookup) {
    const LookupSite& site = shader.function.lookups[detail];
    insert_once(shader.facts.textures, site.texture);
    if (reads_quad(site.kind)) insert_once(shader.facts.implicit_lod_textures, site.texture);
    shader.facts.takes_derivatives |= site.kind == LookupKind::kQueryLod;
  } else if (op >= Op::kMemorySize && op <= Op::kAtomic) {
    const auto access = std::bit_cast<Access>(detail);
    if (access.space() == Space::kShared) return;
    if (access.space() == Space::kImages) insert_once(shader.facts.textures, kFirstImage + access.index);
    shader.facts.has_effects |= has_effect(op);
  }
}

bool needs_live_helpers(const Function& function) {
  std::vector<bool> is_masked(function.size());
  for (Id id = 0; id < function.size(); ++id) {
    const Instruction& instruction = function.code[id];
    const Op op = instruction.op;
    bool has_masked_operand = false;
    function.for_each_operand(instruction, [&](Id operand) { has_masked_operand |= is_masked[operand]; });
    if ((op == Op::kDdx || op == Op::kDdy) && has_masked_operand) return true;
    if (op == Op::kLookup && reads_quad(function.lookups[instruction.detail].kind) &&
        std::ranges::any_of(function.lookups[instruction.detail].arguments,
                            [&](Id argument) { return is_masked[argument]; }))
      return true;
    is_masked[id] = has_masked_operand || op == Op::kLiveLanes || op == Op::kMerge || op == Op::kCarry ||
                    op == Op::kResult || op == Op::kLoadElement;
  }
  return false;
}

void find_facts(FlatShader& shader) {
  const Function& function = shader.function;
  Facts& facts = shader.facts;
  facts.writes_depth = std::ranges::count(shader.outputs, slot::kFragDepth) != 0;
  facts.needs_live_helpers = needs_live_helpers(function);
  int loops = 0;
  for (Id id = 0; id < function.size(); ++id) {
    const Op op = function.code[id].op;
    note_reads(shader, function.code[id]);
    facts.discards |= op == Op::kKeepLanes;
    facts.takes_derivatives |= op == Op::kDdx || op == Op::kDdy;
    if (op == Op::kRepeat) ++loops;
    if (op == Op::kEndRepeat) --loops;
    if (id >= function.vector_start) facts.cost += info(op).cost * (loops > 0 ? 8 : 1);
  }
}

Hash hash_of_flat(const FlatShader& shader) {
  const Function& function = shader.function;
  Hasher hasher;
  hasher.add(std::array{static_cast<uint32_t>(shader.stage), shader.vertices_in, shader.vertices_out, function.size()});
  for (const Instruction& instruction : function.code) hasher.add(instruction);
  for (const LookupSite& site : function.lookups) hasher.add(site);
  hasher.add_bytes_of(shader.layout);
  hasher.add(function.array_sizes);
  hasher.add(function.shared_sizes);
  hasher.add(function.tables);
  for (const std::vector<Slot>* slots : {&shader.inputs, &shader.outputs})
    hasher.add(std::vector<uint32_t>(slots->begin(), slots->end()));
  return hasher.finish();
}

}  // namespace

FlatShader lower(const Shader& shader, std::span<const Slot> wanted_outputs, bool shortcuts) {
  const ScopedTimer timer(pass_time);
  if (settings().dumps_ir) dump("the front end", to_text(shader));
  FlatShader flat = flatten(shader, wanted_outputs, shortcuts);
  Function& function = flat.function;
  settle_uniformities(function);
  inspect(function, "flatten");
  function = refine(function, shortcuts);
  inspect(function, "refine");
  function = hoist(function, shortcuts);
  inspect(function, "hoist");
  number_inputs(flat);
  forget_unused_arrays(function);
  find_facts(flat);
  flat.hash = hash_of_flat(flat);
  return flat;
}

}  // namespace penumbra::ir
