// Runs a Shader one invocation at a time, straight from its instructions.
#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <utility>

#include "ir/double.hpp"
#include "shader/bench.hpp"

namespace penumbra::shader_test {

using ir::Op;

class ReferenceLane {
 public:
  using Memory = std::vector<uint32_t>;

  // `number` counts the lanes of all vectors, or the invocations of all groups.
  ReferenceLane(const Bench& bench, const ir::Shader& shader, uint32_t number, Memory& storage,
                std::vector<Memory>& shared)
      : bench_(bench),
        shader_(shader),
        number_(number),
        storage_(storage),
        shared_(shared),
        variables_(shader.variable_count) {
    for (const auto& [op, operands, detail] : shader.code) {
      if (op == Op::kLoop) loop_starts_[detail] = static_cast<ir::Id>(values_.size());
      values_.push_back({op == Op::kConstant ? detail : 0});
    }
    for (const uint32_t size : shader.array_sizes) arrays_.emplace_back(size);
  }

  // Returns whether it has stopped at a barrier, and not at its end.
  bool run() {
    while (next_ < shader_.code.size()) {
      const ir::Id id = next_++;
      if (shader_.code[id].op == Op::kBarrier) return true;
      step(id);
    }
    if (shader_.stage != ir::Stage::kGeometry && !outcome.discarded) emit();
    return false;
  }

  Outcome outcome;

 private:
  using Words = std::array<uint32_t, 4>;

  // As a nearest filter that clamps finds it.
  static int texel_index(uint32_t coordinate, int offset) {
    const float position = std::bit_cast<float>(coordinate) * kTextureSize;
    return std::clamp(static_cast<int>(std::floor(position > -99 ? std::min(position, 99.0F) : -99)) + offset, 0,
                      kTextureSize - 1);
  }

  static uint32_t after_atomic(ir::Atomic kind, uint32_t old, uint32_t word, uint32_t compared) {
    constexpr std::array kOps{Op::kIntAdd,  Op::kIntMin, Op::kUintMin, Op::kIntMax,
                              Op::kUintMax, Op::kBitAnd, Op::kBitOr,   Op::kBitXor};
    if (kind < ir::Atomic::kExchange) return ir::evaluate(kOps[static_cast<size_t>(kind)], old, word, 0);
    return kind == ir::Atomic::kExchange || old == compared ? word : old;
  }

  [[nodiscard]] uint32_t input(uint32_t slot, uint32_t vertex) const {
    namespace slots = ir::slot;
    const auto [width, height, depth] = shader_.layout.group_size;
    const uint32_t index = number_ % (width * height * depth), group = number_ / (width * height * depth);
    if (slot >= slots::kLocalIndex)
      return std::array{index, index % width, index / width % height, index / width / height, group}.at(
          slot - slots::kLocalIndex);
    return slot == kLaneNumber ? number_ : bench_.inputs_[number_][vertex][slot - kFirstInput];
  }

  Words access_memory(Op op, ir::Access access, uint32_t index, const Words& data) {
    Memory& memory = access.space() == ir::Space::kShared ? shared_[access.index] : storage_;
    Words old{};
    if (uint64_t{index} + access.words > memory.size()) return old;
    std::copy_n(&memory[index], access.words, old.begin());
    if (op == Op::kWriteMemory) std::copy_n(data.begin(), access.words, &memory[index]);
    if (op == Op::kAtomic) memory[index] = after_atomic(access.atomic(), old[0], data[0], data[1]);
    return old;
  }

  [[nodiscard]] Words look_up(const ir::LookupSite& site) const {
    const int x = texel_index(values_[site.arguments[0]][0], 0),
              y = texel_index(values_[site.arguments[1]][0], site.offset[1]);
    return {texel(site.texture, x, y, 0), texel(site.texture, x, y, 1), texel(site.texture, x, y, 2),
            texel(site.texture, x, y, 3)};
  }

  Words compute(const ir::Instruction& instruction) {
    const auto& [op, operands, detail] = instruction;
    const Words &first = values_[operands[0]], &second = values_[operands[1]], &third = values_[operands[2]];
    const uint32_t a = first[0], b = second[0];
    const auto whole = [](const Words& words) { return words[0] | uint64_t{words[1]} << 32; };
    switch (op) {
        // clang-format off
      case Op::kConstant: return {detail};
      case Op::kInput: return {input(detail % ir::slot::kCount, detail / ir::slot::kCount)};
      case Op::kUniform: return {bench_.uniforms_.at(detail + a)};
      case Op::kBlockWord: return {b == 1 && uint64_t{detail} + a < kBlockWords ? bench_.block_[detail + a] : 0};
      case Op::kTableWord: return {shader_.tables.at(detail + a)};
      case Op::kLookup: return look_up(shader_.lookups[detail]);
      case Op::kResult: return {first[detail]};
      case Op::kLoadElement: return {arrays_[detail].at(a)};
      case Op::kStoreElement: return {arrays_[detail].at(a) = b};
      case Op::kLoad: return {variables_[detail]};
      case Op::kStore: return {variables_[detail] = a};
      case Op::kPair: return shader_.code[operands[0]].op == Op::kPair ? Words{a, first[1], b, second[1]} : Words{a, b};
      case Op::kReadMemory:
      case Op::kWriteMemory:
      case Op::kAtomic: return access_memory(op, std::bit_cast<ir::Access>(detail), a, second);
      // clang-format on
      case Op::kDouble: {
        const uint64_t result =
            ir::fold(static_cast<ir::DoubleOp>(detail), {whole(first), whole(second), whole(third)});
        return {static_cast<uint32_t>(result), static_cast<uint32_t>(result >> 32)};
      }
      default:
        return {ir::is_arithmetic(op) ? ir::evaluate(op, a, b, third[0]) : 0};
    }
  }

  void step(ir::Id id) {
    const auto& [op, operands, detail] = shader_.code[id];
    if (op == Op::kElse || (op == Op::kIf && !values_[operands[0]][0])) next_ = detail + 1;
    if (op == Op::kEnd && loop_starts_.contains(id)) next_ = loop_starts_[id];
    if (op == Op::kBreak) next_ = shader_.code[detail].detail + 1;
    if (op == Op::kDiscard) outcome.discarded = true, next_ = static_cast<ir::Id>(shader_.code.size());
    if (op == Op::kEmitVertex && outcome.vertices.size() < shader_.vertices_out) emit();
    if (op == Op::kEndPrimitive) starts_strip_ = true;
    values_[id] = compute(shader_.code[id]);
  }

  void emit() {
    Outcome::Vertex& vertex = outcome.vertices.emplace_back();
    for (int value = 0; value < kValues; ++value) vertex[value] = canonical(value, variables_[kFirstOutput + value]);
    vertex[kValues] = std::exchange(starts_strip_, false) ? 1 : 0;
  }

  const Bench& bench_;
  const ir::Shader& shader_;
  uint32_t number_;
  Memory& storage_;
  std::vector<Memory>& shared_;
  std::vector<Words> values_;
  std::map<ir::Id, ir::Id> loop_starts_;
  std::vector<uint32_t> variables_;
  std::vector<Memory> arrays_;
  ir::Id next_ = 0;
  bool starts_strip_ = shader_.stage == ir::Stage::kGeometry;
};

Outcomes Bench::run_reference(const ir::Shader& shader) const {
  Outcomes outcomes;
  std::vector<uint32_t> storage = storage_;
  std::vector<std::vector<uint32_t>> shared;
  for (const uint32_t size : shader.shared_sizes) shared.emplace_back(size);
  const bool computes = shader.stage == ir::Stage::kCompute;
  for (uint32_t group = 0, size = shader.layout.group_invocations(); computes && group < kWorkGroups; ++group) {
    std::deque<ReferenceLane> lanes;
    for (uint32_t index = 0; index < size; ++index)
      lanes.emplace_back(*this, shader, group * size + index, storage, shared);
    for (bool waits = true; waits;)
      for (ReferenceLane& lane : lanes) waits = lane.run();
  }
  for (int number = 0; !computes && number < kVectors * kLanes; ++number) {
    if (!(lanes_[number / kLanes] >> (number % kLanes) & 1)) continue;
    ReferenceLane lane(*this, shader, number, storage, shared);
    lane.run();
    outcomes[number] = lane.outcome;
  }
  if (shader.writes_memory()) outcomes[kStorage].storage = storage;
  return outcomes;
}

}  // namespace penumbra::shader_test
