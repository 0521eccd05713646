#include "ir/graph.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/double.hpp"
#include "ir/hasher.hpp"
#include "ir/passes.hpp"

namespace penumbra::ir {
namespace {

constexpr uint32_t kOneBits = std::bit_cast<uint32_t>(1.0F);
constexpr uint32_t kMinusOneBits = std::bit_cast<uint32_t>(-1.0F);
constexpr uint32_t kMinusZeroBits = std::bit_cast<uint32_t>(-0.0F);

}  // namespace

Traits traits_of(const Function& function, const Instruction& instruction) {
  const auto& [op, operands, detail] = instruction;
  const auto is_boolean = [&](int k) { return function.traits[instruction.operands[k]].boolean; };
  Traits traits{.boolean = gives_boolean(op)};
  const auto at_least = [&](Uniformity uniformity) { traits.uniformity = std::max(traits.uniformity, uniformity); };
  function.for_each_operand(instruction, [&](Id id) { at_least(function.traits[id].uniformity); });
  switch (op) {
    case Op::kConstant:
      traits.boolean = detail == 0 || detail == kTrueBits;
      break;
    case Op::kSelect:
      traits.boolean = is_boolean(1) && is_boolean(2);
      break;
    case Op::kMerge:
    case Op::kCarry:
      traits.boolean = op == Op::kMerge ? is_boolean(0) && is_boolean(1) : detail != kCarriesAnything;
      at_least(Uniformity::kPerVector);
      break;
    case Op::kLookup:
      if (function.lookups[detail].kind < LookupKind::kSize) at_least(Uniformity::kPerLane);
      break;
    case Op::kForGroup:
      at_least(Uniformity::kPerGroup);
      break;
    case Op::kForVector:
    case Op::kAfterEffects:
    case Op::kUniformInput:
    case Op::kRestoreUniform:
    case Op::kReadMemory:
      at_least(Uniformity::kPerVector);
      break;
    case Op::kFirstLane:
      traits.uniformity = Uniformity::kPerVector;
      break;
    case Op::kQuadShuffle:
      if (detail == (detail & 3) * 0x55) traits.uniformity = Uniformity::kPerQuad;
      break;
    case Op::kInput:
    case Op::kVertexInput:
    case Op::kInputAt:
    case Op::kDouble:
    case Op::kRestore:
    case Op::kLiveLanes:
    case Op::kLoadRow:
    case Op::kLoadMask:
    case Op::kDdx:
    case Op::kDdy:
      at_least(Uniformity::kPerLane);
      break;
    default:
      if (!is_pure(op)) at_least(Uniformity::kPerLane);
  }
  return traits;
}

Graph::Graph(Function function) : function_(std::move(function)), table_(1024, kVacant) {
  constant(0);
  constant(kTrueBits);
}

std::optional<uint32_t> Graph::constant_of(Id id) const {
  const Instruction& instruction = function_.code[id];
  return instruction.op == Op::kConstant ? std::optional(instruction.detail) : std::nullopt;
}

Id Graph::add(Instruction instruction) {
  auto& [a, b, c] = instruction.operands;
  // Constants go second.
  if (is_commutative(instruction.op) && !constant_of(b) && (constant_of(a) || a > b)) std::swap(a, b);
  if (const std::optional<Id> simpler = simplify(instruction)) return *simpler;
  if (!is_pure(instruction.op)) return append(instruction);

  if (entries_ * 2 > table_.size()) grow_table();
  Id& place = place_of(instruction);
  if (place == kVacant) ++entries_;
  if (place == kVacant || notes_[place].hidden) place = append(instruction);
  return place;
}

Id Graph::lookup(const LookupSite& site, Id mask) {
  Hasher hasher;
  hasher.add(site);
  const auto next = static_cast<uint32_t>(function_.lookups.size());
  uint32_t& index = lookups_by_hash_.try_emplace(hasher.finish().low, next).first->second;
  if (index == next || function_.lookups[index] != site) {
    index = next;
    function_.lookups.push_back(site);
  }
  // A size needs no mask, which lets it be asked once a call.
  return add({Op::kLookup, {site.kind >= LookupKind::kSize ? kTrue : mask}, index});
}

Id Graph::carry(Id initial, uint32_t kind, Uniformity uniformity) {
  const Id id = append({Op::kCarry, {initial, initial}, kind});
  function_.traits[id].uniformity = uniformity;
  return id;
}

void Graph::end_guard(Id start) {
  for (Id id = start; id < size(); ++id) {
    const bool is_anywhere = function_.traits[id].is_hoisted() || at(id).op == Op::kInput;
    notes_[id].hidden = !is_anywhere;
  }
  const Id end = append({.op = Op::kEndGuard, .detail = start});
  function_.code[start].detail = end;
}

void Graph::end_repeat(Id start, Id condition, Id masked_condition) {
  const Id end = append({Op::kEndRepeat, {condition, masked_condition}, start});
  function_.code[start].detail = end;
}

void Graph::assume(Id condition, bool holds) {
  const bool negated = at(condition).op == Op::kNot;
  notes_[negated ? at(condition).operands[0] : condition].assumed = holds ? std::optional(!negated) : std::nullopt;
}

void Graph::roll_back(Id size) {
  function_.code.resize(size);
  function_.traits.resize(size);
  notes_.resize(size);
}

bool Graph::are_opposite(Id a, Id b) const {
  return at(a) == Instruction{Op::kNot, {b}} || at(b) == Instruction{Op::kNot, {a}};
}

std::optional<Id> Graph::simplify(const Instruction& instruction) {
  const auto& [op, operands, detail] = instruction;
  const auto& [a, b, c] = operands;
  const std::optional<uint32_t> first = function_.code.empty() ? std::nullopt : constant_of(a);
  if (op == Op::kMerge && a == b) return a;
  if (op == Op::kTableWord && first) return constant(function_.tables[detail + *first]);
  if (op == Op::kBlockWord && first && uint64_t{detail} + *first >= kMaxBlockWords) return kFalse;
  if ((op == Op::kUniform || op == Op::kBlockWord) && first > 0U) return add({op, {0, b}, detail + *first});
  if (op == Op::kResult && at(a).op == Op::kDouble) return simplify_double(at(a), detail);
  if (!is_arithmetic(op)) return std::nullopt;

  if (first && constant_of(b) && constant_of(c)) return constant(evaluate(op, *first, at(b).detail, at(c).detail));
  if (op == Op::kSelect) return simplify_select(a, b, c);
  if (gives_boolean(op)) return simplify_boolean(op, a, b);
  return op < Op::kIntAdd ? simplify_float(op, a, b, c) : simplify_integer(op, a, b);
}

std::optional<Id> Graph::simplify_double(const Instruction& operation, uint32_t word) {
  std::array<uint64_t, 3> operands{};
  for (size_t k = 0; k < operands.size(); ++k) {
    const Instruction pair = at(operation.operands[k]);
    const std::optional<uint32_t> low = constant_of(pair.operands[0]), high = constant_of(pair.operands[1]);
    if (!low || !high) return std::nullopt;
    operands[k] = *low | uint64_t{*high} << 32;
  }
  return constant(static_cast<uint32_t>(fold(static_cast<DoubleOp>(operation.detail), operands) >> 32 * word));
}

std::optional<Id> Graph::simplify_float(Op op, Id a, Id b, Id c) {
  const Instruction source = at(a);
  if ((op == Op::kMultiply || op == Op::kDivide) && is(b, kOneBits)) return a;
  if (op == Op::kMultiply && is(b, kMinusOneBits)) return add(Op::kNegate, a);
  if ((op == Op::kAdd && is(b, kMinusZeroBits)) || (op == Op::kSubtract && is(b, 0))) return a;
  if (op == Op::kFma && is(b, kOneBits)) return add(Op::kAdd, a, c);
  if (op == Op::kFma && is(b, kMinusOneBits)) return add(Op::kSubtract, c, a);
  if (op == Op::kNegate && source.op == Op::kNegate) return source.operands[0];
  if (op == Op::kAbs && (source.op == Op::kNegate || source.op == Op::kAbs)) return add(op, source.operands[0]);
  if ((op == Op::kMin || op == Op::kMax) && (a == b || (source.op == op && source.operands[1] == b))) return a;
  return std::nullopt;
}

std::optional<Id> Graph::simplify_integer(Op op, Id a, Id b) {
  if (a == b && op >= Op::kIntMin && op <= Op::kBitOr) return a;
  const std::optional<uint32_t> second = constant_of(b);
  if (!second) return std::nullopt;
  switch (op) {
    case Op::kIntAdd:
    case Op::kIntSubtract:
    case Op::kBitOr:
    case Op::kBitXor:
    case Op::kShiftLeft:
    case Op::kIntShiftRight:
    case Op::kUintShiftRight:
      return *second == 0 ? std::optional(a) : std::nullopt;
    case Op::kBitAnd:
    case Op::kUintMin:
      return *second == 0 ? std::optional(b) : *second == ~0U ? std::optional(a) : std::nullopt;
    case Op::kIntDivide:
      return *second == 1 ? std::optional(a) : std::nullopt;
    case Op::kIntMultiply:
    case Op::kUintDivide:
      if (*second == 0 && op == Op::kIntMultiply) return b;
      if (!std::has_single_bit(*second)) return std::nullopt;
      return add(op == Op::kIntMultiply ? Op::kShiftLeft : Op::kUintShiftRight, a,
                 constant(static_cast<uint32_t>(std::countr_zero(*second))));
    default:
      return std::nullopt;
  }
}

std::optional<Id> Graph::simplify_boolean(Op op, Id a, Id b) {
  const Instruction source = at(a);
  if (op == Op::kNot && source.op == Op::kNot) return source.operands[0];
  if (op == Op::kBoth || op == Op::kEither) {
    const Id decisive = op == Op::kBoth ? kFalse : kTrue;
    if (b == decisive || are_opposite(a, b)) return decisive;
    return constant_of(b) || a == b ? std::optional(a) : std::nullopt;
  }
  if (op == Op::kIntEqual && a == b) return kTrue;
  if (op == Op::kUintLess && b == kFalse) return kFalse;
  // A boolean that was made a number, and is being tested.
  if (op != Op::kNot && source.op == Op::kSelect && constant_of(b) && constant_of(source.operands[1]) &&
      constant_of(source.operands[2]))
    return add(Op::kSelect, source.operands[0], add(op, source.operands[1], b), add(op, source.operands[2], b));
  return std::nullopt;
}

std::optional<Id> Graph::simplify_select(Id condition, Id if_true, Id if_false) {
  if (const std::optional<uint32_t> bits = constant_of(condition)) return *bits ? if_true : if_false;
  if (const std::optional<bool> assumed = notes_[condition].assumed) return *assumed ? if_true : if_false;
  if (if_true == if_false) return if_true;
  if (at(condition).op == Op::kNot) return add(Op::kSelect, at(condition).operands[0], if_false, if_true);

  const auto selects_alike = [&](Id id) { return at(id).op == Op::kSelect && at(id).operands[0] == condition; };
  if (selects_alike(if_true)) return add(Op::kSelect, condition, at(if_true).operands[1], if_false);
  if (selects_alike(if_false)) return add(Op::kSelect, condition, if_true, at(if_false).operands[2]);

  if (!function_.traits[if_true].boolean || !function_.traits[if_false].boolean) return std::nullopt;
  if (if_true == kTrue) return add(Op::kEither, condition, if_false);
  if (if_false == kFalse) return add(Op::kBoth, condition, if_true);
  if (if_true == kFalse) return add(Op::kBoth, add(Op::kNot, condition), if_false);
  if (if_false == kTrue) return add(Op::kEither, add(Op::kNot, condition), if_true);
  return std::nullopt;
}

Id Graph::append(const Instruction& instruction) {
  const Traits traits = traits_of(function_, instruction);
  const uint32_t own_cost = instruction.op == Op::kRepeat ? kLoopCost : info(instruction.op).cost;
  notes_.push_back({.cost = (notes_.empty() ? 0 : cost()) + (traits.is_hoisted() ? 0 : own_cost)});
  function_.traits.push_back(traits);
  function_.code.push_back(instruction);
  return size() - 1;
}

Id& Graph::place_of(const Instruction& instruction) {
  auto hash = static_cast<uint64_t>(instruction.op);
  for (const uint32_t word :
       {instruction.operands[0], instruction.operands[1], instruction.operands[2], instruction.detail})
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  for (size_t probe = hash >> 32;; ++probe) {
    Id& place = table_[probe & (table_.size() - 1)];
    if (place == kVacant || (place < size() && function_.code[place] == instruction)) return place;
  }
}

void Graph::grow_table() {
  table_.assign(std::bit_ceil(size_t{size()} * 4 + 1024), kVacant);
  entries_ = 0;
  for (Id id = 0; id < size(); ++id) {
    if (!is_pure(at(id).op) || notes_[id].hidden) continue;
    place_of(at(id)) = id;
    ++entries_;
  }
}

}  // namespace penumbra::ir
