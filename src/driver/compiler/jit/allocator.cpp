#include "jit/allocator.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/assert.hpp"

namespace penumbra::jit {

using Kind = Location::Kind;

Allocator::Allocator(const Nodes& nodes, const RegisterFile& file, Mover& mover)
    : nodes_(nodes), mover_(mover), vector_bytes_(file.vector_bytes), lifetimes_(nodes), values_(nodes.size()) {
  for (size_t index = 0; index < kRegisterClasses; ++index) banks_[index].free = file.usable[index];
  spare_slot_ = {Kind::kSlot, 0, new_slot(RegisterClass::kVector)};
}

// Registers and slots

void Allocator::assign(Id value, int number) {
  Bank& bank = bank_of(class_of(value));
  bank.values[number] = value;
  bank.taken |= 1U << number;
  values_[value].number = static_cast<int8_t>(number);
}

void Allocator::release(Id value) {
  if (!is_in_register(value)) return;
  Bank& bank = bank_of(class_of(value));
  const uint32_t bit = 1U << std::exchange(values_[value].number, kNone);
  bank.taken &= ~bit;
  bank.free |= bit;
}

void Allocator::evict(Id value) {
  if (!nodes_[value].is_lazy()) in_memory(value);
  release(value);
}

int Allocator::take_register(RegisterClass register_class) {
  Bank& bank = bank_of(register_class);
  if (!bank.free) {
    PENUMBRA_ASSERT((bank.taken & ~bank.pinned) != 0);
    Id victim = 0;
    uint64_t farthest = 0;
    for (uint32_t left = bank.taken & ~bank.pinned; left; left &= left - 1) {
      const Id value = bank.values[std::countr_zero(left)];
      // One that needs no store is cheaper to give up.
      const bool is_clean = values_[value].is_stored || nodes_[value].is_lazy();
      const uint64_t distance = (uint64_t{lifetimes_.next_use(value, position_)} - position_ + 1) * (is_clean ? 3 : 1);
      if (distance > farthest) victim = value, farthest = distance;
    }
    evict(victim);
  }
  const int number = std::countr_zero(bank.free);
  bank.free &= ~(1U << number);
  bank.pinned |= 1U << number;
  return number;
}

uint32_t Allocator::new_slot(RegisterClass register_class) {
  std::vector<uint32_t>& free_slots = bank_of(register_class).free_slots;
  if (free_slots.empty()) {
    const uint32_t step = register_class == RegisterClass::kVector ? vector_bytes_ : sizeof(void*);
    for (uint32_t offset = 0; offset < vector_bytes_; offset += step) free_slots.push_back(frame_bytes_ + offset);
    frame_bytes_ += vector_bytes_;
  }
  const uint32_t slot = free_slots.back();
  free_slots.pop_back();
  return slot;
}

Location Allocator::slot_of(Id value) {
  if (values_[value].slot == kNoSlot) values_[value].slot = new_slot(class_of(value));
  return {Kind::kSlot, 0, values_[value].slot};
}

// Where the value is when it is in no register.
Location Allocator::at_rest(Id value) {
  const Node& node = nodes_[value];
  if (!node.is_lazy()) return slot_of(value);
  if (node.op == Op::kConstant) return {Kind::kConstant, 0, node.detail};
  const Kind kind = node.op == Op::kLoadRow ? Kind::kRow : node.op == Op::kLoadWord ? Kind::kWord : Kind::kByte;
  return {kind, static_cast<uint8_t>(use(node.in[0])), node.detail};
}

// Requests

Location Allocator::locate(Id value) {
  PENUMBRA_ASSERT(is_in_register(value) || values_[value].is_stored || nodes_[value].is_lazy());
  if (!is_in_register(value)) return at_rest(value);
  bank_of(class_of(value)).pinned |= 1U << values_[value].number;
  return Location::of_register(values_[value].number);
}

int Allocator::use(Id value) {
  const Location from = locate(value);
  if (from.kind == Kind::kRegister) return static_cast<int>(from.number);
  const int number = take_register(class_of(value));
  mover_.move({class_of(value), Location::of_register(number), from});
  assign(value, number);
  return number;
}

Location Allocator::in_memory(Id value) {
  PENUMBRA_ASSERT(!nodes_[value].is_lazy());
  if (!std::exchange(values_[value].is_stored, true))
    mover_.move({class_of(value), slot_of(value), Location::of_register(values_[value].number)});
  return slot_of(value);
}

int Allocator::define() {
  for (const Id operand : nodes_[position_].operands())
    if (class_of(operand) == class_of(position_) && dies_in_register(operand)) return define_over(operand);
  return define_apart();
}

int Allocator::define_apart() {
  const int number = take_register(class_of(position_));
  assign(position_, number);
  return number;
}

int Allocator::define_over(Id source) {
  const Location from = locate(source);
  if (dies_in_register(source)) {
    values_[source].number = kNone;
    assign(position_, static_cast<int>(from.number));
    return static_cast<int>(from.number);
  }
  const int number = define_apart();
  mover_.move({class_of(position_), Location::of_register(number), from});
  return number;
}

int Allocator::temporary(RegisterClass register_class) {
  const int number = take_register(register_class);
  bank_of(register_class).temporary |= 1U << number;
  return number;
}

void Allocator::adopt(Id value, int number) {
  bank_of(class_of(value)).temporary &= ~(1U << number);
  assign(value, number);
}

void Allocator::end_node() {
  for (Bank& bank : banks_) {
    bank.free |= std::exchange(bank.temporary, 0);
    bank.pinned = bank.resident;
  }
  lifetimes_.for_each_dying(position_, [&](Id value) {
    release(value);
    if (values_[value].slot != kNoSlot && !values_[value].keeps_slot)
      bank_of(class_of(value)).free_slots.push_back(values_[value].slot);
  });
}

// Control flow

Allocator::Snapshot Allocator::snapshot() const {
  Snapshot state;
  for (const Bank& bank : banks_)
    for (uint32_t left = bank.taken; left; left &= left - 1) {
      const Id value = bank.values[std::countr_zero(left)];
      state.held.push_back({value, std::countr_zero(left), values_[value].is_stored});
    }
  return state;
}

void Allocator::store_all_before(Id first) {
  for (const Snapshot::Held& held : snapshot().held)
    if (held.value < first && !(bank_of(class_of(held.value)).resident >> held.number & 1)) evict(held.value);
}

void Allocator::make_resident(Id position, std::span<const Id> values) {
  position_ = position;
  for (const Id value : values) {
    bank_of(class_of(value)).resident |= 1U << use(value);
    for (Bank& bank : banks_) bank.pinned = bank.resident;
  }
  store_all_before(position);
}

std::vector<Move> Allocator::join(const Snapshot& at_guard, Id first_merge, Id end_of_merges) {
  const auto held_at_guard = [&](Id value) {
    const auto found = std::ranges::find(at_guard.held, value, &Snapshot::Held::value);
    return found == at_guard.held.end() ? nullptr : &*found;
  };
  // What the guard loaded is still in memory on both paths.
  for (const Snapshot::Held& now : snapshot().held) {
    const Snapshot::Held* const then = held_at_guard(now.value);
    const bool is_merge = now.value >= first_merge && now.value < end_of_merges;
    if (!is_merge && (!then || (nodes_[now.value].is_lazy() && then->number != now.number))) release(now.value);
  }
  std::vector<Move> moves;
  for (const auto& [value, number, was_stored] : at_guard.held) {
    if (lifetimes_.death(value) <= position_) continue;
    if (is_in_register(value)) {
      values_[value].is_stored = was_stored;
      moves.push_back({class_of(value), Location::of_register(values_[value].number), Location::of_register(number)});
    } else if (!was_stored && !nodes_[value].is_lazy()) {
      moves.push_back({class_of(value), slot_of(value), Location::of_register(number)});
    }
  }
  for (Id merge = first_merge; merge < end_of_merges; ++merge) {
    const Id otherwise = nodes_[merge].in[1];
    const Snapshot::Held* const then = held_at_guard(otherwise);
    values_[merge].is_stored = !is_in_register(merge);
    moves.push_back({class_of(merge), locate(merge), then ? Location::of_register(then->number) : at_rest(otherwise)});
  }
  std::erase_if(moves, [](const Move& move) { return move.to == move.from; });
  return moves;
}

std::vector<Location> Allocator::fix_carries(Id first_carry, Id end_of_carries) {
  std::vector<Location> homes;
  for (Id carry = first_carry; carry < end_of_carries; ++carry) {
    Value& value = values_[carry];
    value.is_stored = value.keeps_slot = !is_in_register(carry);
    homes.push_back(is_in_register(carry) ? Location::of_register(value.number) : slot_of(carry));
  }
  return homes;
}

void Allocator::make_moves(std::vector<Move> moves) {
  std::erase_if(moves, [](const Move& move) { return move.to == move.from; });
  const auto reads = [](const Move& reader, const Move& writer) {
    return reader.from == writer.to && reader.register_class == writer.register_class;
  };
  while (!moves.empty()) {
    const size_t before = moves.size();
    for (size_t at = 0; at < moves.size();) {
      if (std::ranges::any_of(moves, [&](const Move& other) { return reads(other, moves[at]); })) {
        ++at;
        continue;
      }
      mover_.move(moves[at]);
      moves[at] = moves.back();
      moves.pop_back();
    }
    if (moves.size() < before) continue;
    // Only cycles are left, and this one unwinds whole before the spare slot is needed again.
    const Move blocked = moves.front();
    mover_.move({blocked.register_class, spare_slot_, blocked.to});
    for (Move& other : moves)
      if (reads(other, blocked)) other.from = spare_slot_;
  }
}

}  // namespace penumbra::jit
