#include "shader/bench.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <utility>

#include "ir/call_memory.hpp"
#include "ir/interpreter.hpp"
#include "jit/compiler.hpp"
#include "jit/machine_code.hpp"

namespace penumbra::shader_test {
namespace {

using ir::Op;

uint32_t canonical(int value, uint32_t bits) {
  return value % 2 == 0 && std::isnan(std::bit_cast<float>(bits)) ? 0x7FC00000 : bits;
}

// A texture's answer: a small whole number, as a float, that depends on all that was asked.
uint32_t texel(int texture, uint32_t u, uint32_t v, int offset, int component) {
  const uint32_t mixed = (canonical(0, u) * 0x9E3779B1) ^ (canonical(0, v) * 0x85EBCA6B);
  return std::bit_cast<uint32_t>(
      static_cast<float>(static_cast<int>(mixed >> 28) + (texture * 3) + offset - component));
}

template <int kTexture>
void look_up(const ir::Texture* /*texture*/, ir::Lookup* lookups, uint32_t count, uint32_t lanes) {
  for (ir::Lookup& lookup : std::span(lookups, count))
    for (int component = 0; component < 4; ++component)
      for (int lane = 0; lane < kLanes; ++lane)
        lookup.result[component].bits[lane] =
            (lanes >> lane) & (lookup.wanted >> component) & 1
                ? texel(kTexture, lookup.coords[0].bits[lane], lookup.coords[1].bits[lane], lookup.offset[1], component)
                : 0xDEADBEEF;
}

template <int kTexture>
const ir::Texture* test_texture() {
  static ir::Texture texture;
  std::fill_n(texture.routines, ir::kLookupKinds, look_up<kTexture>);
  return &texture;
}

void execute(const ir::Program& program, ir::Invocation invocation, Backend backend) {
  using namespace ir;  // For PENUMBRA_FOR_ISA.
  const PaddedBlocks blocks(program, invocation.blocks);
  invocation.blocks = blocks.data();
  if (backend.compiled) {
    const jit::MachineCode code(jit::compile(program, backend.isa), "test");
    if (!code.entry()) throw std::runtime_error("the program did not compile");
    if (!code.entry()(&invocation, WorkingRows(program.first_free_row()).data(), program.tables.data(),
                      settings().loop_budget))
      throw EndlessLoop();
    return;
  }
  const Isa chosen = std::exchange(settings().isa, backend.isa);
  const Script script = make_script(program);
  WorkingRows memory(script.rows);
  PENUMBRA_FOR_ISA(interpret)(program, script, invocation, memory.data());
  settings().isa = chosen;
}

Outcome outcome_in(const ir::Program& program, const Row* rows, int lane) {
  const bool geometry = program.stage == ir::Stage::kGeometry;
  Outcome outcome;
  outcome.vertices.resize(geometry ? (rows++)->bits[lane] : 1);
  for (Outcome::Vertex& vertex : outcome.vertices) {
    for (const ir::Slot slot : program.outputs)
      vertex[slot - kFirstOutput] = canonical(slot - kFirstOutput, (rows++)->bits[lane]);
    if (geometry) vertex[kValues] = (rows++)->bits[lane] != 0 ? 1 : 0;
  }
  return outcome;
}

}  // namespace

std::string Backend::name() const {
  return std::string(isa_name(isa)) + (compiled ? " compiled" : " interpreted") +
         (shortcuts ? "" : " without shortcuts");
}

uint32_t effort() {
  const char* text = std::getenv("PENUMBRA_TEST_EFFORT");
  return text ? std::strtoul(text, nullptr, 10) : 1;
}

std::vector<Isa> all_isas() {
  std::vector<Isa> isas{Isa::kSse4, Isa::kAvx2, Isa::kAvx512};
  std::erase_if(isas, [](Isa isa) { return isa > best_isa(); });
  return isas;
}

std::vector<Backend> all_backends() {
  std::vector<Backend> backends;
  for (const Isa isa : all_isas())
    for (const bool compiled : {false, true})
      for (const bool shortcuts : {false, true}) backends.push_back({isa, compiled, shortcuts});
  return backends;
}

std::vector<ir::Slot> output_slots() {
  std::vector<ir::Slot> slots;
  for (int value = kValues; value-- > 0;) slots.push_back(static_cast<ir::Slot>(kFirstOutput + value));
  return slots;
}

ir::Program lowered(const ir::Shader& shader, bool shortcuts) { return ir::lower(shader, output_slots(), shortcuts); }

Bench::Bench(uint32_t seed) {
  std::mt19937 random(seed);
  const auto word = [&](size_t index) -> uint32_t {
    if (random() % 16 == 0) return random();
    const int small = static_cast<int>(random() % 12) - 3;
    return index % 2 ? static_cast<uint32_t>(small) : std::bit_cast<uint32_t>(static_cast<float>(small) * 0.37F);
  };
  for (auto& lane : inputs_)
    for (auto& vertex : lane)
      for (size_t value = 0; value < kValues; ++value) vertex[value] = word(value);
  for (size_t index = 0; index < kUniformWords; ++index) uniforms_[index] = word(index);
  for (size_t index = 0; index < kBlockWords; ++index) block_[index] = word(index);
  lanes_ = {kAllLanes, static_cast<LaneBits>(random()), static_cast<LaneBits>(1U << (random() % kLanes))};
}

Outcomes Bench::run(const ir::Shader& shader, Backend backend) const {
  const ir::Program program = lowered(shader, backend.shortcuts);
  std::vector<Row> inputs;
  for (int vector = 0; vector < kVectors; ++vector)
    for (uint32_t vertex = 0; vertex < program.vertices_in; ++vertex)
      for (const ir::Slot slot : program.inputs) {
        Row& row = inputs.emplace_back();
        for (int lane = 0; lane < kLanes; ++lane)
          row.bits[lane] = inputs_[(vector * kLanes) + lane][vertex][slot - kFirstInput];
      }
  std::vector<Row> outputs(size_t{kVectors} * program.output_rows());
  std::array<LaneBits, kVectors> lanes = lanes_;
  const std::array<ir::UniformBlock, 2> blocks{{{}, {block_.data(), kBlockWords}}};
  const std::array textures{test_texture<0>(), test_texture<1>()};
  execute(program,
          {inputs.data(), outputs.data(), lanes.data(), kVectors, uniforms_.data(), blocks.data(), textures.data()},
          backend);

  Outcomes outcomes;
  for (size_t vector = 0; vector < kVectors; ++vector)
    for (int lane = 0; lane < kLanes; ++lane)
      if (((lanes_[vector] | lanes[vector]) >> lane) & 1)
        outcomes[static_cast<int>(vector * kLanes) + lane] =
            (lanes[vector] >> lane) & 1 ? outcome_in(program, outputs.data() + (vector * program.output_rows()), lane)
                                        : Outcome{.discarded = true};
  return outcomes;
}

Outcomes Bench::run_reference(const ir::Shader& shader) const {
  Outcomes outcomes;
  for (int lane = 0; lane < kVectors * kLanes; ++lane)
    if ((lanes_[lane / kLanes] >> (lane % kLanes)) & 1) outcomes[lane] = run_lane(shader, lane);
  return outcomes;
}

Outcome Bench::run_lane(const ir::Shader& shader, int lane) const {
  std::vector<uint32_t> values;
  std::map<ir::Id, ir::Id> loop_starts;
  for (const auto& [op, operands, detail] : shader.code) {
    if (op == Op::kLoop) loop_starts[detail] = static_cast<ir::Id>(values.size());
    values.push_back(op == Op::kConstant ? detail : 0);
  }
  std::vector<uint32_t> variables(shader.variable_count);
  std::vector<std::vector<uint32_t>> arrays;
  for (const uint32_t size : shader.array_sizes) arrays.emplace_back(size);

  Outcome outcome;
  bool starts_strip = shader.stage == ir::Stage::kGeometry;
  const auto emit = [&] {
    Outcome::Vertex& vertex = outcome.vertices.emplace_back();
    for (int value = 0; value < kValues; ++value) vertex[value] = canonical(value, variables[kFirstOutput + value]);
    vertex[kValues] = std::exchange(starts_strip, false) ? 1 : 0;
  };
  for (ir::Id id = 0; id < shader.code.size(); ++id) {
    const auto& [op, operands, detail] = shader.code[id];
    const uint32_t a = values[operands[0]];
    const uint32_t b = values[operands[1]];
    uint32_t& value = values[id];
    switch (op) {
      case Op::kInput:
        value = inputs_[lane][detail / ir::slot::kCount][(detail % ir::slot::kCount) - kFirstInput];
        break;
      case Op::kUniform:
        value = uniforms_.at(detail + a);
        break;
      case Op::kBlockWord:
        value = b == 1 && detail + a < kBlockWords ? block_[detail + a] : 0;
        break;
      case Op::kTableWord:
        value = shader.tables.at(detail + a);
        break;
      case Op::kResult: {
        const ir::LookupSite& site = shader.lookups[shader.code[operands[0]].detail];
        value = texel(site.texture, values[site.arguments[0]], values[site.arguments[1]], site.offset[1],
                      static_cast<int>(detail));
        break;
      }
      case Op::kLoadElement:
        value = arrays[detail].at(a);
        break;
      case Op::kStoreElement:
        arrays[detail].at(a) = b;
        break;
      case Op::kLoad:
        value = variables[detail];
        break;
      case Op::kStore:
        variables[detail] = a;
        break;
      case Op::kIf:
        id = a ? id : detail;
        break;
      case Op::kElse:
        id = detail;
        break;
      case Op::kEnd:
        id = loop_starts.contains(id) ? loop_starts[id] : id;
        break;
      case Op::kBreak:
        id = shader.code[detail].detail;
        break;
      case Op::kDiscard:
        return {.discarded = true};
      case Op::kEmitVertex:
        if (outcome.vertices.size() < shader.vertices_out) emit();
        break;
      case Op::kEndPrimitive:
        starts_strip = true;
        break;
      default:
        if (ir::is_arithmetic(op)) value = ir::evaluate(op, a, b, values[operands[2]]);
    }
  }
  if (shader.stage != ir::Stage::kGeometry) emit();
  return outcome;
}

}  // namespace penumbra::shader_test
