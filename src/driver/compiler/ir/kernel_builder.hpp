// Makes a kernel: a Function that reaches the world only through pointers, and that the interpreter and the JIT can
// run.
//
// Emit naively. Repeated work is shared, unused work is dropped, and what is the same for a whole call or group is done
// once. Arithmetic is rounded as it is written: nothing is fused. Every load must be safe in every lane, also in those
// that nobody wants and outside the guard that it is written in.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "base/lanes.hpp"
#include "ir/graph.hpp"
#include "ir/value.hpp"

namespace penumbra::ir {

// The same in all lanes.
struct Pointer {
  Id base = 0;
  uint32_t offset = 0;  // In bytes.

  Pointer operator+(size_t bytes) const { return {base, offset + static_cast<uint32_t>(bytes)}; }
  [[nodiscard]] Pointer row(size_t index) const { return *this + index * sizeof(Row); }
};

using Values = std::vector<Value>;
using Words = std::array<Value, 4>;

class KernelBuilder final : public ValueMaker {
 public:
  KernelBuilder() : graph_({}) {}
  // Every guard and loop must have ended. The builder is spent.
  Function finish();

  [[nodiscard]] Uniformity uniformity_of(Value value) const;

  Pointer arguments() { return {graph_.add(Op::kArguments)}; }
  // Of something that outlives the kernel.
  Pointer address_of(const void* data);
  // Working memory that lasts for one vector, and holds anything at first.
  Pointer new_scratch(uint32_t rows);
  // The current group's or vector's element of an array.
  Pointer for_group(Pointer array, size_t stride) { return element(Op::kForGroup, array, stride, 0); }
  Pointer for_vector(Pointer array, size_t stride) { return element(Op::kForVector, array, stride, 0); }
  // `index` is the same in all lanes.
  Pointer advance(Pointer array, Value index, size_t stride);
  // For loads from memory that a call has just filled.
  Pointer after_effects(Pointer pointer) { return {graph_.add(Op::kAfterEffects, pointer.base), pointer.offset}; }

  // From memory that does not change while the kernel runs.
  Pointer load_pointer(Pointer from) { return {at(Op::kLoadPointer, from)}; }
  Int load_byte(Pointer from) { return Int(value_of(at(Op::kLoadByte, from))); }
  Value load_word(Pointer from) { return value_of(at(Op::kLoadWord, from)); }
  Float load_float(Pointer from) { return Float(load_word(from)); }
  Int load_int(Pointer from) { return Int(load_word(from)); }
  Value load_row(Pointer from) { return value_of(at(Op::kLoadRow, from)); }
  Bool load_mask(Pointer from) { return Bool(value_of(at(Op::kLoadMask, from))); }
  Int lane_index();

  // For each lane, `words` words from base + (index << shift). Sixteen bytes there must be readable.
  Words gather(Pointer base, Value index, int shift, int words);
  // The same from each of the first `bases` pointers of pairs[choice], plus `displacement`.
  std::array<Words, 2> gather_chosen(Pointer pairs, Value choice, Value index, int shift, int words, int bases,
                                     uint32_t displacement = 0);

  // On memory that the kernel changes. `word` counts from `base`.
  Value read_row(Pointer from) { return value_of(at(Op::kReadRow, from)); }
  // With a mask, a read that follows soon may have to wait for it.
  void write_row(Pointer to, Value value, Bool lanes = true);
  void write_mask(Pointer to, Bool mask) { at(Op::kWriteMask, to, id_of(mask)); }
  Value read_lanes(Pointer base, Value word) { return read_gather(base, word, 2, 1)[0]; }
  Words read_gather(Pointer base, Value index, int shift, int words);  // As `gather`.
  void write_lanes(Pointer base, Value word, Value value) { at(Op::kScatter, base, id_of(word), id_of(value)); }
  // Each quad's lanes lie side by side from its `word`.
  Value read_quads(Pointer base, Value word) { return value_of(at(Op::kReadQuads, base, id_of(word))); }
  void flip_quads(Pointer base, Value word, Value bits) { at(Op::kFlipQuads, base, id_of(word), id_of(bits)); }
  void write_quads(Pointer base, Value word, Value value) { at(Op::kWriteQuads, base, id_of(word), id_of(value)); }
  void call(Helper helper, Pointer first, Pointer second, Bool lanes);

  // Lane i of each quad takes that quad's lane lanes[i].
  Value shuffle_quads(Value value, std::array<uint32_t, 4> lanes);
  Value from_quad_lane(Value value, uint32_t lane) { return shuffle_quads(value, {lane, lane, lane, lane}); }

  // Which lane that is depends on the CPU, so it serves only as a guess that is then checked.
  Value first_lane(Value value);

  // What `body` gives if any lane has the condition, and else `otherwise`. How many lanes decide together depends on
  // the CPU, so the two must agree in every lane that matters and lacks the condition.
  Values if_any(Bool condition, const Values& otherwise, const std::function<Values()>& body);
  void if_any(Bool condition, const std::function<void()>& body);
  // Runs `round` on the values, which it changes, until no lane of its result is set. Returns their last state.
  Values repeat(const Values& initial, const std::function<Bool(Values&)>& round, Uniformity = Uniformity::kPerLane);

  // For copying code that is already flat.
  Graph& graph() { return graph_; }
  Id id_of(Value value) { return value.is_constant() ? graph_.constant(value.bits()) : handle_of(value); }
  Value value_of(Id id);

  Value compute(Op op, Value a, Value b, Value c) override;

 private:
  Id at(Op op, Pointer place, Id b = 0, Id c = 0) { return graph_.add({op, {place.base, b, c}, place.offset}); }
  Pointer element(Op op, Pointer array, size_t stride, Id index);
  Id without_offset(Pointer pointer);
  uint32_t number_of(const void* address);
  std::array<Words, 2> results_of(Op op, Id base, Value index, Value choice, GatherShape shape);

  Graph graph_;
};

}  // namespace penumbra::ir
