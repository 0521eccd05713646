// Gives values registers, in one pass over the code. When none is free, the value whose next use is farthest goes to a
// slot of the frame (Belady, 1966). A live value that is in no register is in its slot, or lazy.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "jit/lifetimes.hpp"
#include "jit/nodes.hpp"

namespace penumbra::jit {

struct Location {
  enum class Kind : uint8_t { kRegister, kSlot, kConstant, kByte, kWord, kRow };
  Kind kind = Kind::kRegister;
  uint8_t base = 0;     // Of the last three kinds: the register that holds the pointer.
  uint32_t number = 0;  // The register, the slot's offset in the frame, the constant's bits, or the offset from `base`.

  static Location of_register(int number) { return {Kind::kRegister, 0, static_cast<uint32_t>(number)}; }
  bool operator==(const Location&) const = default;
};

struct Move {
  RegisterClass register_class;
  Location to, from;  // `to` is a register or a slot.
};

// What the allocator needs of an instruction set.
class Mover {
 public:
  // It may use the instruction set's own scratch registers, and keeps the flags of a comparison.
  virtual void move(const Move& move) = 0;

 protected:
  ~Mover() = default;
};

struct RegisterFile {
  std::array<uint32_t, kRegisterClasses> usable;  // A bit for each register.
  uint32_t vector_bytes;
};

class Allocator {
 public:
  static constexpr int kMostRegisters = 32;
  static constexpr int kNone = -1;

  // What the registers hold at one point of the code.
  struct Snapshot {
    struct Held {
      Id value;
      int number;
      bool is_stored;
    };
    std::vector<Held> held;
  };

  Allocator(const Nodes& nodes, const RegisterFile& file, Mover& mover);

  // Each node's requests stand between these two. Registers that they return stay as they are until `end_node`.
  void begin_node(Id id) { position_ = id; }
  void end_node();

  [[nodiscard]] bool is_in_register(Id value) const { return values_[value].number != kNone; }
  // Whether this node may overwrite the value's register.
  [[nodiscard]] bool dies_in_register(Id value) const {
    return is_in_register(value) && lifetimes_.death(value) == position_;
  }
  int use(Id value);
  // Where it is now, without loading it.
  Location locate(Id value);
  // Its slot, to which it is stored first if need be.
  Location in_memory(Id value);

  // A register for this node's result. It may be that of an operand, so ask after the operands.
  int define();
  // One that no operand has.
  int define_apart();
  // One that holds a copy of `source`, for an instruction that overwrites its operand.
  int define_over(Id source);
  int temporary(RegisterClass register_class);
  // Makes a temporary register the home of a later node, which then needs no code.
  void adopt(Id value, int number);

  // Control flow, between nodes.
  // Loads the values ahead of node `position`, into registers that nothing may take from them.
  void make_resident(Id position, std::span<const Id> values);
  [[nodiscard]] Snapshot snapshot() const;
  // Leaves in registers only the values from `first` on.
  void store_all_before(Id first);
  // After a guard's merges: the moves that take the path which skipped, with the registers as `at_guard`, to the same
  // state.
  std::vector<Move> join(const Snapshot& at_guard, Id first_merge, Id end_of_merges);
  // The homes of a loop's carries, to which each round must bring their next values.
  std::vector<Location> fix_carries(Id first_carry, Id end_of_carries);
  // Makes moves that happen all at once, in an order that overwrites no source.
  void make_moves(std::vector<Move> moves);

  // Calls visit(RegisterClass, number) for each register whose value outlives this node.
  template <class Visit>
  void for_each_surviving(Visit visit) const {
    for (const Snapshot::Held& held : snapshot().held)
      if (lifetimes_.death(held.value) > position_) visit(class_of(held.value), held.number);
  }

  [[nodiscard]] const Lifetimes& lifetimes() const { return lifetimes_; }
  [[nodiscard]] uint32_t frame_bytes() const { return frame_bytes_; }

 private:
  static constexpr uint32_t kNoSlot = ~0U;

  struct Value {
    int8_t number = kNone;
    bool is_stored = false;
    bool keeps_slot = false;
    uint32_t slot = kNoSlot;
  };

  struct Bank {
    uint32_t free = 0, taken = 0, pinned = 0, temporary = 0;  // A bit for each register. `taken` ones hold a value.
    uint32_t resident = 0;
    std::array<Id, kMostRegisters> values{};
    std::vector<uint32_t> free_slots;
  };

  [[nodiscard]] RegisterClass class_of(Id value) const { return nodes_[value].register_class; }
  Bank& bank_of(RegisterClass register_class) { return banks_[static_cast<size_t>(register_class)]; }
  int take_register(RegisterClass register_class);
  void assign(Id value, int number);
  void release(Id value);
  void evict(Id value);
  uint32_t new_slot(RegisterClass register_class);
  Location slot_of(Id value);
  Location at_rest(Id value);

  const Nodes& nodes_;
  Mover& mover_;
  uint32_t vector_bytes_;
  Lifetimes lifetimes_;
  std::vector<Value> values_;
  std::array<Bank, kRegisterClasses> banks_;
  Id position_ = 0;
  uint32_t frame_bytes_ = 0;
  Location spare_slot_;  // Breaks cycles of moves.
};

}  // namespace penumbra::jit
