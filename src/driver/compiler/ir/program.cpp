#include "ir/program.hpp"

#include <algorithm>

#include "base/stats.hpp"
#include "ir/hasher.hpp"
#include "ir/passes.hpp"

namespace penumbra::ir {
namespace {

constinit Counter pass_time{"shaders: nanoseconds in passes"};
constinit Counter lifted_instructions{"shaders: instructions lifted out of the loop over vectors"};

void note_reads(Program& program, const Instruction& instruction) {
  const auto& [op, operands, detail] = instruction;
  Facts& facts = program.facts;
  if (op == Op::kUniform) {
    // The offset is the constant 0, or a minimum with a constant.
    const uint32_t max_offset = program.code[program.code[operands[0]].operands[1]].detail;
    facts.uniform_words = std::max(facts.uniform_words, detail + max_offset + 1);
  } else if (op == Op::kBlockWord) {
    const uint32_t block = program.code[operands[1]].detail;
    facts.blocks |= uint64_t{1} << block;
    if (block >= program.block_extents.size()) program.block_extents.resize(block + 1);
    // One word at least, so that a load which is out of bounds has somewhere to go.
    program.block_extents[block] = std::max(program.block_extents[block], operands[0] == 0 ? detail + 1 : 1);
  } else if (op == Op::kLookup) {
    const LookupSite& site = program.requests[detail].site;
    facts.textures |= uint64_t{1} << site.texture;
    if (site.kind <= LookupKind::kBiasedLod) facts.implicit_lod_textures |= uint64_t{1} << site.texture;
  }
}

void find_facts(Program& program) {
  Facts& facts = program.facts;
  facts.writes_depth =
      std::find(program.outputs.begin(), program.outputs.end(), slot::kFragDepth) != program.outputs.end();
  int loops = 0;
  for (Id id = 0; id < program.code.size(); ++id) {
    const Op op = program.code[id].op;
    note_reads(program, program.code[id]);
    facts.discards |= op == Op::kKeepLanes;
    facts.takes_derivatives |= op == Op::kDdx || op == Op::kDdy;
    if (op == Op::kRepeat) ++loops;
    if (op == Op::kEndRepeat) --loops;
    if (id >= program.body) facts.cost += cost_of(op) * (loops > 0 ? 8 : 1);
  }
}

Hash hash_of_program(const Program& program) {
  Hasher hasher;
  hasher.add(std::array{static_cast<uint32_t>(program.stage), program.vertices_in, program.vertices_out, program.body,
                        static_cast<uint32_t>(program.code.size())});
  for (Id id = 0; id < program.code.size(); ++id) {
    hasher.add(program.code[id]);
    hasher.add(static_cast<uint32_t>(program.traits[id].spread));
  }
  for (const Request& request : program.requests) {
    hasher.add(request.site);
    hasher.add(request.batch);
  }
  hasher.add(program.array_starts);
  hasher.add(program.tables);
  for (const std::vector<Slot>* slots : {&program.inputs, &program.outputs})
    hasher.add(std::vector<uint32_t>(slots->begin(), slots->end()));
  return hasher.finish();
}

}  // namespace

Program lower(const Shader& shader, std::span<const Slot> wanted_outputs, bool shortcuts) {
  const ScopedTimer timer(pass_time);
  Program program = flatten(shader, wanted_outputs, shortcuts);
  settle_spreads(program);
  program = refine(program, shortcuts);
  program = schedule(program, shortcuts);
  find_facts(program);
  program.hash = hash_of_program(program);
  lifted_instructions.add(program.body);
  return program;
}

}  // namespace penumbra::ir
