#include "shading/inlining.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <unordered_map>

#include "base/assert.hpp"
#include "base/stats.hpp"
#include "sample/lookup.hpp"
#include "shading/doubles.hpp"
#include "shading/memory/memory_code.hpp"

namespace penumbra::shading {
namespace {

using ir::Bool;
using ir::Id;
using ir::Int;
using ir::Op;
using ir::Pointer;
using ir::Uint;
using ir::Value;

constinit Counter taps_sharing_a_test{"shadow maps: taps that share a test of blocks"};

constexpr int kWordShift = 2;
constexpr uint32_t kRowsAtOnce = 16;  // That are cleared.

// A row for each element, and more for the lanes that store nothing.
uint32_t rows_of_array(uint32_t size) { return size ? size + kRowsAtOnce : 0; }

class Inliner {
 public:
  Inliner(ir::KernelBuilder& code, const ir::FlatShader& shader, const TextureKeys& textures,
          const Surroundings& surroundings)
      : code_(code),
        graph_(code.graph()),
        source_(shader.function),
        textures_(textures),
        around_(surroundings),
        copies_(source_.size()),
        is_copied_(source_.size()),
        last_uses_(source_.size()),
        memory_(code, surroundings.resources, textures, {source_.shared_sizes.empty() ? 0 : source_.shared_sizes[0]},
                surroundings.group_memory) {
    for (Id id = 0; id < source_.size(); ++id)
      source_.for_each_operand(source_.code[id], [&](Id operand) { last_uses_[operand] = id; });
    Pointer rows = around_.arrays ? *around_.arrays : code_.new_scratch(array_rows(shader));
    for (const uint32_t size : source_.array_sizes) {
      arrays_.push_back(rows);
      if (around_.is_first_phase) clear_array(rows, size);
      rows = rows.row(rows_of_array(size));
    }
  }

  ShaderResults run() {
    for (Id id = 0; id < source_.size(); ++id)
      if (!is_copied_[id]) copy(id);
    return std::move(results_);
  }

 private:
  Value value(Id id) {
    return source_.code[id].op == Op::kInput ? around_.input(source_.code[id].detail) : copies_[id];
  }
  Id node(Id id) { return code_.id_of(value(id)); }
  Pointer resource(size_t offset) { return code_.load_pointer(around_.resources + offset); }

  void copy(Id id) {
    const auto& [op, operands, detail] = source_.code[id];
    const auto [a, b, c] = operands;
    is_copied_[id] = true;
    switch (op) {
      case Op::kInput:
        return;
      case Op::kLookup:
        return look_up(id);
      case Op::kStoreElement:
        return store_element(arrays_[detail], source_.array_sizes[detail], Int(value(a)), value(b), Bool(value(c)));
      case Op::kPair:
        looked_up_[id] = pair(a, b);
        return;
      case Op::kDouble:
        looked_up_[id] = on_doubles(static_cast<ir::DoubleOp>(detail), operands);
        return;
      case Op::kMemorySize:
      case Op::kLoadMemory:
      case Op::kReadMemory:
      case Op::kWriteMemory:
      case Op::kAtomic:
        looked_up_[id] = memory_.run(
            {op, std::bit_cast<ir::Access>(detail), words_of(a), words_of(b), Bool(value(c)) & !around_.helpers});
        copies_[id] = looked_up_[id][0];
        return;
      case Op::kFence:
        return code_.call(fence_helper, around_.resources, around_.resources, true);
      case Op::kOutput:
        results_.outputs.resize(std::max<size_t>(results_.outputs.size(), detail + 1));
        results_.outputs[detail] = value(a);
        return;
      case Op::kVertexOutput:
        return around_.vertex_output(detail, Int(value(a)), value(b), Bool(value(c)));
      case Op::kKeepLanes:
        results_.kept = Bool(value(a));
        return;
      case Op::kGuard:
        return begin_guard(id);
      case Op::kEndGuard:
        return end_guard(id);
      case Op::kRepeat:
        return begin_loop(id);
      case Op::kEndRepeat:
        return end_loop(id);
      default:
        copies_[id] = compute(source_.code[id]);
    }
  }

  Value compute(const ir::Instruction& instruction) {
    const auto& [op, operands, detail] = instruction;
    if (op == Op::kResult) return looked_up_.at(operands[0])[detail];
    const Value a = value(operands[0]), b = value(operands[1]), c = value(operands[2]);
    switch (op) {
      case Op::kConstant:
        return Value::constant(detail);
      case Op::kLiveLanes:
        return around_.live;
      case Op::kUniform:
        return code_.gather(resource(offsetof(Resources, uniforms)) + detail * sizeof(uint32_t), a, kWordShift, 1)[0];
      case Op::kTableWord:
        return code_.gather(code_.address_of(source_.tables.data()) + detail * sizeof(uint32_t), a, kWordShift, 1)[0];
      case Op::kBlockWord:
        return block_word(resource(offsetof(Resources, blocks)) + b.bits() * sizeof(UniformBlock), detail, Uint(a),
                          operands[0] == 0);
      case Op::kLoadElement:
        if (code_.uniformity_of(a) <= ir::Uniformity::kPerVector)
          return code_.read_row(code_.advance(arrays_[detail], a, sizeof(Row)));
        return code_.read_lanes(arrays_[detail], Int(a) * kLanes + code_.lane_index());
      default:
        if (ir::is_arithmetic(op) || op == Op::kDdx || op == Op::kDdy) return ir::apply(op, a, b, c);
        return around_.stage_operation(op, detail, {a, b, c});
    }
  }

  Value block_word(Pointer block, uint32_t first, Uint offset, bool is_within_extent) {
    const Pointer words = code_.load_pointer(block + offsetof(UniformBlock, words));
    if (is_within_extent) return code_.load_word(words + first * sizeof(uint32_t));
    // The words of one vector share a gather.
    const uint32_t within = code_.uniformity_of(offset) <= ir::Uniformity::kPerVector ? 0 : first % 4;
    const Uint count(code_.load_word(block + offsetof(UniformBlock, word_count))), start = offset + (first - within);
    const ir::Words loaded = code_.gather(words, min(start, count - 1U), kWordShift, 4);
    return select((offset < count) & (start + within < count), loaded[within], Value());
  }

  // Several words

  ir::Words words_of(Id id) { return source_.code[id].op == Op::kPair ? looked_up_.at(id) : ir::Words{value(id)}; }

  ir::Words pair(Id first, Id second) {
    const ir::Words low = words_of(first), high = words_of(second);
    if (source_.code[first].op == Op::kPair) return {low[0], low[1], high[0], high[1]};
    return {low[0], high[0]};
  }

  ir::Words on_doubles(ir::DoubleOp op, const std::array<Id, 3>& operands) {
    if (!double_rows_) double_rows_ = code_.new_scratch(sizeof(DoubleRows) / sizeof(Row));
    const Pointer result = *double_rows_ + offsetof(DoubleRows, result);
    for (int row = 0; row < 2 * operand_count(op); ++row)
      code_.write_row(double_rows_->row(row), words_of(operands[row / 2])[row % 2]);
    code_.call(PENUMBRA_FOR_ISA(double_helper)(op), *double_rows_, result, true);
    return {code_.read_row(result), code_.read_row(result.row(1))};
  }

  // Arrays

  void clear_array(Pointer rows, uint32_t size) {
    const auto clear = [&](Pointer first) {
      for (uint32_t row = 0; row < std::min(size, kRowsAtOnce); ++row) code_.write_row(first.row(row), Value());
    };
    if (size <= kRowsAtOnce) return clear(rows);
    code_.repeat(
        {Value()},
        [&](ir::Values& cleared) {
          clear(code_.advance(rows, cleared[0], sizeof(Row)));
          cleared[0] = Uint(cleared[0]) + kRowsAtOnce;
          return Uint(cleared[0]) < size;
        },
        ir::Uniformity::kPerVector);
  }

  void store_element(Pointer rows, uint32_t size, Int index, Value stored, Bool lanes) {
    if (code_.uniformity_of(index) <= ir::Uniformity::kPerVector) {
      const Pointer row = code_.advance(rows, index, sizeof(Row));
      return code_.write_row(row, select(lanes, stored, code_.read_row(row)));
    }
    code_.write_lanes(rows, select(lanes, index, Int(static_cast<int>(size))) * kLanes + code_.lane_index(), stored);
  }

  // Look-ups

  ir::LookupRequest request_of(Id id) {
    return ir::request_for(source_.lookups[source_.code[id].detail], [&](Id argument) { return value(argument); });
  }

  void look_up(Id id) {
    const ir::LookupSite& site = source_.lookups[source_.code[id].detail];
    const sample::TextureKey& key = textures_[site.texture];
    const std::vector<Id> taps = key.by_blocks && ir::reads_texels(site.kind) ? pull_taps_forward(id) : std::vector{id};
    std::vector<ir::LookupRequest> requests;
    for (const Id tap : taps) requests.push_back(request_of(tap));
    const Pointer descriptor =
        code_.load_pointer(resource(offsetof(Resources, textures)) + site.texture * sizeof(void*));
    const std::vector<ir::Words> results =
        sample::look_up(code_, key, descriptor, requests, Bool(value(source_.code[id].operands[0])));
    for (size_t tap = 0; tap < taps.size(); ++tap) looked_up_[taps[tap]] = results[tap], is_copied_[taps[tap]] = true;
  }

  // The look-ups like `first` that follow it in straight code and depend on no look-up from it on. Copies what they
  // need.
  std::vector<Id> pull_taps_forward(Id first) {
    constexpr Id kFarthest = 2000;
    constexpr size_t kMostTaps = 64;
    const auto kind_of = [&](Id id) {
      const ir::LookupSite& site = source_.lookups[source_.code[id].detail];
      return std::tuple(site.texture, site.kind, source_.code[id].operands[0]);
    };
    std::vector<Id> taps{first};
    std::vector<bool> must_wait{true};
    for (Id id = first + 1; id < std::min(source_.size(), first + kFarthest) && ir::is_pure(source_.code[id].op) &&
                            taps.size() < kMostTaps;
         ++id) {
      bool waits = false;
      source_.for_each_operand(source_.code[id],
                               [&](Id operand) { waits |= operand >= first && must_wait[operand - first]; });
      const bool is_lookup = source_.code[id].op == Op::kLookup;
      if (is_lookup && !waits && kind_of(id) == kind_of(first)) taps.push_back(id);
      must_wait.push_back(waits || is_lookup);
    }
    std::vector<bool> is_needed(must_wait.size());
    for (const Id tap : taps) is_needed[tap - first] = true;
    for (Id id = taps.back(); id > first; --id)
      if (is_needed[id - first])
        source_.for_each_operand(source_.code[id],
                                 [&](Id operand) { is_needed[std::max(operand, first) - first] = true; });
    for (Id id = first + 1; id < taps.back(); ++id)
      if (is_needed[id - first] && !must_wait[id - first] && !is_copied_[id]) copy(id);
    taps_sharing_a_test.add(taps.size() - 1);
    return taps;
  }

  // Control flow

  // Of each merge or carry that follows `id`.
  std::vector<Id> nodes_joined(Id id, Op joiner, int operand) {
    std::vector<Id> nodes;
    for (Id next = id + 1; next < source_.end_of_run(id, joiner); ++next)
      nodes.push_back(node(source_.code[next].operands[operand]));
    return nodes;
  }

  void begin_guard(Id id) {
    const Id end = source_.code[id].detail;
    // An input that was worked out inside would have to be worked out again afterwards.
    for (Id inner = id; regions_.empty() && inner < end; ++inner)
      source_.for_each_operand(source_.code[inner], [&](Id operand) {
        if (source_.code[operand].op == Op::kInput && last_uses_[operand] > end) value(operand);
      });
    std::vector<Id> if_skipped = nodes_joined(end, Op::kMerge, 1);
    const Id condition = node(source_.code[id].operands[0]);
    regions_.push_back({graph_.add(Op::kGuard, condition, condition), std::move(if_skipped)});
  }

  void end_guard(Id id) {
    const std::vector<Id> if_taken = nodes_joined(id, Op::kMerge, 0);
    graph_.end_guard(regions_.back().start);
    for (Id k = 0; k < if_taken.size(); ++k)
      adopt(id + 1 + k, graph_.add(Op::kMerge, if_taken[k], regions_.back().joined[k]));
    regions_.pop_back();
  }

  void begin_loop(Id id) {
    std::vector<Id> carries = nodes_joined(id, Op::kCarry, 0);
    const Id start = graph_.add(Op::kRepeat);
    for (Id k = 0; k < carries.size(); ++k)
      adopt(id + 1 + k, carries[k] = graph_.carry(carries[k], source_.code[id + 1 + k].detail,
                                                  source_.traits[id + 1 + k].uniformity));
    regions_.push_back({start, std::move(carries)});
  }

  void end_loop(Id id) {
    const std::vector<Id> next = nodes_joined(source_.code[id].detail, Op::kCarry, 1);
    for (size_t k = 0; k < next.size(); ++k) graph_.function().code[regions_.back().joined[k]].operands[1] = next[k];
    const Id again = node(source_.code[id].operands[0]);
    graph_.end_repeat(regions_.back().start, again, again);
    regions_.pop_back();
  }

  void adopt(Id id, Id made) { copies_[id] = code_.value_of(made), is_copied_[id] = true; }

  // An open guard, with what it gives if it skips; or an open loop, with its carries.
  struct Region {
    Id start;
    std::vector<Id> joined;
  };

  ir::KernelBuilder& code_;
  ir::Graph& graph_;
  const ir::Function& source_;
  const TextureKeys& textures_;
  const Surroundings& around_;
  std::vector<Value> copies_;
  std::vector<bool> is_copied_;
  std::vector<Id> last_uses_;
  std::vector<Pointer> arrays_;
  MemoryCode memory_;
  std::optional<Pointer> double_rows_;
  std::unordered_map<Id, ir::Words> looked_up_;  // And all else that is several words.
  std::vector<Region> regions_;
  ShaderResults results_;
};

}  // namespace

TextureKeys texture_keys(const ir::FlatShader& shader, const sample::Descriptor* const* textures) {
  const std::vector<uint8_t>& used = shader.facts.textures;
  TextureKeys keys(used.empty() ? 0 : used.back() + 1);
  for (const uint8_t texture : used) keys[texture] = textures[texture]->key;
  return keys;
}

void add_texture_keys(const ir::FlatShader& shader, const sample::Descriptor* const* textures, ir::Hasher& hasher) {
  for (const uint8_t texture : shader.facts.textures) hasher.add_bytes_of(textures[texture]->key);
}

uint32_t array_rows(const ir::FlatShader& shader) {
  uint32_t rows = 0;
  for (const uint32_t size : shader.function.array_sizes) rows += rows_of_array(size);
  return rows;
}

ShaderResults inline_shader(ir::KernelBuilder& code, const ir::FlatShader& shader, const TextureKeys& textures,
                            const Surroundings& surroundings) {
  return Inliner(code, shader, textures, surroundings).run();
}

}  // namespace penumbra::shading
