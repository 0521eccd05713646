// Atomics are sequentially consistent, so that a shader's locks hold on any CPU.
#include "shading/memory/lane_helpers.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

namespace penumbra::shading {
namespace {

using ir::Atomic;

template <uint32_t kBytes>
void store_lanes(const void* first, void* memory, uint32_t lanes) {
  constexpr size_t kUnit = std::min(kBytes, 4U);
  const auto& operands = *static_cast<const LaneOperands*>(first);
  for (; lanes; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    std::byte* const place = static_cast<std::byte*>(memory) + operands.index.bits[lane] * kUnit;
    for (size_t word = 0; word < kBytes / kUnit; ++word)
      std::memcpy(place + word * kUnit, &operands.words[word].bits[lane], kUnit);
  }
}

template <Atomic kKind>
uint32_t combined(uint32_t old, uint32_t word, uint32_t compared) {
  const bool is_below = static_cast<int32_t>(word) < static_cast<int32_t>(old);
  switch (kKind) {
      // clang-format off
    case Atomic::kAdd: return old + word;
    case Atomic::kIntMin: return is_below ? word : old;
    case Atomic::kUintMin: return std::min(old, word);
    case Atomic::kIntMax: return is_below ? old : word;
    case Atomic::kUintMax: return std::max(old, word);
    case Atomic::kAnd: return old & word;
    case Atomic::kOr: return old | word;
    case Atomic::kXor: return old ^ word;
    case Atomic::kExchange: return word;
    case Atomic::kCompareExchange: return old == compared ? word : old;
      // clang-format on
  }
  return old;
}

// Returns the old word. One that would stay as it is is not written, which leaves its cache line to all threads.
template <class Change>
uint32_t change_atomically(uint32_t& place, Change change) {
  const std::atomic_ref shared(place);
  uint32_t old = shared.load();
  for (uint32_t next = change(old); next != old && !shared.compare_exchange_weak(old, next);) next = change(old);
  return old;
}

template <Atomic kKind, Sharing kSharing>
uint32_t apply_to(uint32_t& place, uint32_t word, uint32_t compared) {
  if (kSharing == Sharing::kOneThread) return std::exchange(place, combined<kKind>(place, word, compared));
  if (kKind == Atomic::kAdd) return std::atomic_ref(place).fetch_add(word);
  if (kKind == Atomic::kExchange) return std::atomic_ref(place).exchange(word);
  return change_atomically(place, [&](uint32_t old) { return combined<kKind>(old, word, compared); });
}

template <Atomic kKind>
void apply_to_one_word(LaneOperands& operands, uint32_t& place, uint32_t lanes) {
  const Row words = operands.words[0];
  const auto run_lanes = [&](uint32_t value) {
    for (uint32_t left = lanes; left; left &= left - 1) {
      const int lane = std::countr_zero(left);
      operands.words[0].bits[lane] = value;
      value = combined<kKind>(value, words.bits[lane], operands.words[1].bits[lane]);
    }
    return value;
  };
  if (kKind != Atomic::kAdd) return void(change_atomically(place, run_lanes));
  const uint32_t old = std::atomic_ref(place).fetch_add(run_lanes(0));
  for (uint32_t& result : operands.words[0].bits) result += old;
}

template <Atomic kKind, Sharing kSharing>
void apply_lanes(const void* first, void* memory, uint32_t lanes) {
  auto& operands = *static_cast<LaneOperands*>(const_cast<void*>(first));
  auto* const words = static_cast<uint32_t*>(memory);
  if (kSharing == Sharing::kOneWord)
    return apply_to_one_word<kKind>(operands, words[operands.index.bits[std::countr_zero(lanes)]], lanes);
  for (; lanes; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    uint32_t& word = operands.words[0].bits[lane];
    word = apply_to<kKind, kSharing>(words[operands.index.bits[lane]], word, operands.words[1].bits[lane]);
  }
}

template <size_t... kKinds>
constexpr auto atomic_helpers(std::index_sequence<kKinds...> /*kinds*/) {
  return std::array{std::array<ir::Helper, 3>{apply_lanes<Atomic{kKinds}, Sharing::kOneThread>,
                                              apply_lanes<Atomic{kKinds}, Sharing::kAnyWords>,
                                              apply_lanes<Atomic{kKinds}, Sharing::kOneWord>}...};
}

}  // namespace

ir::Helper store_helper(uint32_t bytes) {
  constexpr std::array<ir::Helper, 6> kHelpers{store_lanes<1>, store_lanes<2>,  store_lanes<4>,
                                               store_lanes<8>, store_lanes<12>, store_lanes<16>};
  return kHelpers[bytes < 4 ? bytes - 1 : 1 + bytes / 4];
}

ir::Helper atomic_helper(Atomic kind, Sharing sharing) {
  constexpr auto kHelpers =
      atomic_helpers(std::make_index_sequence<static_cast<size_t>(Atomic::kCompareExchange) + 1>());
  return kHelpers[static_cast<size_t>(kind)][static_cast<size_t>(sharing)];
}

void fence_helper(const void* /*unused*/, void* /*unused*/, uint32_t /*lanes*/) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace penumbra::shading
