#include "ir/kernel_builder.hpp"

#include <algorithm>
#include <bit>

#include "base/assert.hpp"
#include "base/settings.hpp"
#include "ir/passes.hpp"

namespace penumbra::ir {
namespace {

constexpr Row kLaneIndices{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};

// No CPU divides vectors of integers. The reciprocal is made a little too small, by more than all the roundings add, so
// each estimate is short of the quotient: the first by one part in 2^20, and the second then by at most 1.
Uint divide_unsigned(Uint a, Uint b) {
  const Float reciprocal = 1.0F / to_float(b) * (1.0F - 0x1p-21F);
  const Uint first = to_uint(to_float(a) * reciprocal);
  const Uint second = first + Uint(to_int(to_float(a - first * b) * reciprocal));
  return select(b == 0U, Uint(~0U), second + Uint(to_int(a - second * b >= b)));
}

Int divide_signed(Int a, Int b) {
  const Int sign = (a ^ b) >> 31;
  return select(b == 0, Int(-1), (Int(divide_unsigned(Uint(abs(a)), Uint(abs(b)))) ^ sign) - sign);
}

}  // namespace

Function KernelBuilder::finish() {
  Function kernel = hoist(graph_.function(), settings().shortcuts);
  inspect(kernel, "specialising");
  return kernel;
}

Uniformity KernelBuilder::uniformity_of(Value value) const {
  return value.is_constant() ? Uniformity::kPerCall : graph_.function().traits[handle_of(value)].uniformity;
}

Value KernelBuilder::value_of(Id id) {
  const std::optional<uint32_t> bits = graph_.constant_of(id);
  return bits ? Value::constant(*bits) : make_value(id);
}

Value KernelBuilder::compute(Op op, Value a, Value b, Value c) {
  if (op == Op::kDdx) return Float(shuffle_quads(a, {1, 1, 3, 3})) - Float(shuffle_quads(a, {0, 0, 2, 2}));
  if (op == Op::kDdy) return Float(shuffle_quads(a, {2, 3, 2, 3})) - Float(shuffle_quads(a, {0, 1, 0, 1}));
  if (op == Op::kIntDivide) return divide_signed(Int(a), Int(b));
  if (op == Op::kUintDivide && !(b.is_constant() && std::has_single_bit(b.bits())))
    return divide_unsigned(Uint(a), Uint(b));
  return value_of(graph_.add({op, {id_of(a), id_of(b), id_of(c)}}));
}

// Pointers

uint32_t KernelBuilder::number_of(const void* address) {
  std::vector<const void*>& addresses = graph_.function().addresses;
  const auto number = static_cast<uint32_t>(std::ranges::find(addresses, address) - addresses.begin());
  if (number == addresses.size()) addresses.push_back(address);
  return number;
}

Pointer KernelBuilder::address_of(const void* data) {
  return {graph_.add({.op = Op::kAddress, .detail = number_of(data)})};
}

Pointer KernelBuilder::new_scratch(uint32_t rows) {
  uint32_t& used = graph_.function().scratch_rows;
  return Pointer{graph_.add(Op::kScratch)}.row(std::exchange(used, used + rows));
}

Pointer KernelBuilder::element(Op op, Pointer array, size_t stride, Id index) {
  return {graph_.add({op, {array.base, index}, static_cast<uint32_t>(stride)}), array.offset};
}

Pointer KernelBuilder::advance(Pointer array, Value index, size_t stride) {
  PENUMBRA_ASSERT(uniformity_of(index) <= Uniformity::kPerVector);
  if (index.is_constant() && index.bits() * stride < 1U << 20) return array + index.bits() * stride;
  return element(Op::kAdvance, array, stride, id_of(index));
}

Id KernelBuilder::without_offset(Pointer pointer) {
  return pointer.offset == 0 ? pointer.base : element(Op::kAdvance, pointer, 1, graph_.constant(pointer.offset)).base;
}

// Memory

Int KernelBuilder::lane_index() { return Int(load_row(address_of(&kLaneIndices))); }

std::array<Words, 2> KernelBuilder::results_of(Op op, Id base, Value index, Value choice, GatherShape shape) {
  const Id gather = graph_.add({op, {base, id_of(index), id_of(choice)}, std::bit_cast<uint32_t>(shape)});
  std::array<Words, 2> results;
  for (uint32_t row = 0; row < std::max<uint32_t>(shape.bases, 1); ++row)
    for (uint32_t word = 0; word < shape.words; ++word)
      results[row][word] = make_value(graph_.add({Op::kResult, {gather}, 4 * row + word}));
  return results;
}

Words KernelBuilder::gather(Pointer base, Value index, int shift, int words) {
  if (uniformity_of(index) <= Uniformity::kPerVector) {
    const Pointer place = advance(base, index, 1U << shift);
    Words loaded;
    for (int word = 0; word < words; ++word) loaded[word] = load_word(place + word * sizeof(uint32_t));
    return loaded;
  }
  if (base.offset >= 1U << 24) base = {without_offset(base)};
  const GatherShape shape{static_cast<uint32_t>(words), static_cast<uint32_t>(shift), 0, base.offset};
  return results_of(Op::kGather, base.base, index, {}, shape)[0];
}

std::array<Words, 2> KernelBuilder::gather_chosen(Pointer pairs, Value choice, Value index, int shift, int words,
                                                  int bases, uint32_t displacement) {
  if (uniformity_of(choice) <= Uniformity::kPerVector) {
    pairs = advance(pairs, std::exchange(choice, {}), 2 * sizeof(void*));
    if (bases == 1 || uniformity_of(index) <= Uniformity::kPerVector) {
      std::array<Words, 2> rows;
      for (int row = 0; row < bases; ++row)
        rows[row] = gather(load_pointer(pairs + row * sizeof(void*)) + displacement, index, shift, words);
      return rows;
    }
  }
  const GatherShape shape{static_cast<uint32_t>(words), static_cast<uint32_t>(shift), static_cast<uint32_t>(bases),
                          displacement};
  return results_of(Op::kGather, without_offset(pairs), index, choice, shape);
}

Words KernelBuilder::read_gather(Pointer base, Value index, int shift, int words) {
  if (uniformity_of(index) > Uniformity::kPerVector)
    return results_of(Op::kReadGather, without_offset(base), index, {},
                      {static_cast<uint32_t>(words), static_cast<uint32_t>(shift)})[0];
  // A load may be put off until its value is used. The copy takes it now, ahead of later writes.
  Words read = gather(after_effects(advance(base, index, 1U << shift)), {}, shift, words);
  for (int word = 0; word < words; ++word) read[word] = make_value(graph_.add(Op::kFirstLane, id_of(read[word])));
  return read;
}

void KernelBuilder::write_row(Pointer to, Value value, Bool lanes) {
  if (!lanes.is_constant() || lanes.bits()) at(Op::kWriteRow, to, id_of(value), id_of(lanes));
}

void KernelBuilder::call(Helper helper, Pointer first, Pointer second, Bool lanes) {
  const uint32_t number = number_of(reinterpret_cast<const void*>(helper));
  graph_.add({Op::kCall, {without_offset(first), without_offset(second), id_of(lanes)}, number});
}

Value KernelBuilder::shuffle_quads(Value value, std::array<uint32_t, 4> lanes) {
  if (uniformity_of(value) <= Uniformity::kPerQuad) return value;
  return value_of(
      graph_.add({Op::kQuadShuffle, {id_of(value)}, lanes[0] | lanes[1] << 2 | lanes[2] << 4 | lanes[3] << 6}));
}

Value KernelBuilder::first_lane(Value value) {
  return uniformity_of(value) <= Uniformity::kPerVector ? value : make_value(graph_.add(Op::kFirstLane, id_of(value)));
}

// Control flow

Values KernelBuilder::if_any(Bool condition, const Values& otherwise, const std::function<Values()>& body) {
  if (condition.is_constant()) return condition.bits() ? body() : otherwise;
  const Id guard = graph_.add(Op::kGuard, id_of(condition), id_of(condition));
  Values values = body();
  PENUMBRA_ASSERT(values.size() == otherwise.size());
  std::vector<std::pair<Id, Id>> sources;
  for (size_t k = 0; k < values.size(); ++k) sources.emplace_back(id_of(values[k]), id_of(otherwise[k]));
  graph_.end_guard(guard);
  for (size_t k = 0; k < values.size(); ++k)
    values[k] = value_of(graph_.add(Op::kMerge, sources[k].first, sources[k].second));
  return values;
}

void KernelBuilder::if_any(Bool condition, const std::function<void()>& body) {
  if_any(condition, {}, [&] {
    body();
    return Values();
  });
}

Values KernelBuilder::repeat(const Values& initial, const std::function<Bool(Values&)>& round, Uniformity uniformity) {
  std::vector<Id> carries;
  for (const Value value : initial) carries.push_back(id_of(value));
  const Id start = graph_.add(Op::kRepeat);
  Values values;
  for (Id& carry : carries) values.push_back(make_value(carry = graph_.carry(carry, kCarriesAnything, uniformity)));
  const Id again = id_of(round(values));
  for (size_t k = 0; k < carries.size(); ++k) {
    const Id next = id_of(values[k]);
    graph_.function().code[carries[k]].operands[1] = next;
  }
  graph_.end_repeat(start, again, again);
  return values;
}

}  // namespace penumbra::ir
