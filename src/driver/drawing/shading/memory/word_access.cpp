#include "shading/memory/word_access.hpp"

#include <algorithm>
#include <bit>

namespace penumbra::shading {

using ir::Bool;
using ir::Int;
using ir::Uint;
using ir::Value;
using ir::Words;

WordAccess::Run WordAccess::run_of(const LanePlaces& places, Uint index) {
  const LaneOrder order = places.bytes == 4 ? guess_order(code_, places.index) : LaneOrder::kAny;
  if (order == LaneOrder::kAny) return {};
  const bool is_whole = order == LaneOrder::kAscends;
  const Uint own = Uint(code_.lane_index()) & (is_whole ? ~0U : 3U);
  const Uint start(is_whole ? max(Int(code_.first_lane(index - own)), 0) : code_.from_quad_lane(index, 0));
  return {order, start, index != start + own};
}

Words WordAccess::load(const LanePlaces& places, bool ordered) {
  const Uint index = select(places.inside, places.index, Uint(0U));
  const int shift = std::countr_zero(std::min(places.bytes, 4U));
  const auto gather = [&] {
    return ordered ? code_.read_gather(places.base, index, shift, places.words())
                   : code_.gather(places.base, index, shift, places.words());
  };
  Words words;
  if (const Run run = run_of(places, index); run.order == LaneOrder::kAny) {
    words = gather();
  } else {
    const Value together = run.order == LaneOrder::kAscends
                               ? code_.read_row(code_.advance(places.base, run.start, sizeof(uint32_t)))
                               : code_.read_quads(places.base, run.start);
    words[0] = code_.if_any(places.inside & run.strays, {together}, [&] { return ir::Values{gather()[0]}; })[0];
  }
  for (Value& word : words) word = select(places.inside, word, Value());
  return words;
}

// Another thread may be writing next door, so nothing is written but what is asked for, not even with its own bytes.
void WordAccess::store(const LanePlaces& places, const Words& words, Bool lanes) {
  lanes = lanes & places.inside;
  code_.if_any(lanes, [&] {
    const Run run = run_of(places, places.index);
    const bool is_one_place = code_.uniformity_of(places.index) <= ir::Uniformity::kPerVector;
    if (places.spare_word ? run.order == LaneOrder::kAny : places.bytes < 4 || is_one_place)
      return store_some(places, words, lanes);
    const ir::Values is_done = code_.if_any((!lanes) | run.strays, {Bool(false)}, [&] {
      store_some(places, words, lanes);
      return ir::Values{Bool(true)};
    });
    code_.if_any(!Bool(is_done[0]), [&] { store_all(places, run, words); });
  });
}

void WordAccess::store_all(const LanePlaces& places, const Run& run, const Words& words) {
  if (run.order == LaneOrder::kAscends)
    return code_.write_row(code_.advance(places.base, run.start, sizeof(uint32_t)), words[0]);
  if (run.order == LaneOrder::kAscendsInQuads) return code_.write_quads(places.base, run.start, words[0]);
  if (places.words() == 4) return store_four_words(places, words);
  for (int word = 0; word < places.words(); ++word)
    code_.write_lanes(places.base + word * sizeof(uint32_t), places.index, words[word]);
}

void WordAccess::store_some(const LanePlaces& places, const Words& words, Bool lanes) {
  if (!places.spare_word) return call(store_helper(places.bytes), places, words, places.words(), lanes);
  code_.write_lanes(places.base, select(lanes, places.index, Uint(*places.spare_word)), words[0]);
}

// Transposes each quad, so that a lane's four words lie together.
void WordAccess::store_four_words(const LanePlaces& places, const Words& words) {
  Words rows = words;
  for (const uint32_t bit : {1U, 2U}) {
    const Bool is_upper = (Uint(code_.lane_index()) & bit) != 0U;
    for (uint32_t low = 0; low < 4; ++low) {
      if (low & bit) continue;
      const std::array<uint32_t, 4> partners{bit, 1 ^ bit, 2 ^ bit, 3 ^ bit};
      const Value crossing = code_.shuffle_quads(select(is_upper, rows[low], rows[low | bit]), partners);
      rows[low] = select(is_upper, crossing, rows[low]);
      rows[low | bit] = select(is_upper, rows[low | bit], crossing);
    }
  }
  for (uint32_t lane = 0; lane < 4; ++lane)
    code_.write_quads(places.base, code_.from_quad_lane(places.index, lane), rows[lane]);
}

Value WordAccess::atomic(ir::Atomic kind, const LanePlaces& places, Value word, Value compared, Bool lanes) {
  lanes = lanes & places.inside;
  const Sharing sharing = places.spare_word                                                 ? Sharing::kOneThread
                          : code_.uniformity_of(places.index) <= ir::Uniformity::kPerVector ? Sharing::kOneWord
                                                                                            : Sharing::kAnyWords;
  return code_.if_any(lanes, {Value()}, [&] {
    call(atomic_helper(kind, sharing), places, {word, compared}, kind == ir::Atomic::kCompareExchange ? 2 : 1, lanes);
    return ir::Values{select(lanes, code_.read_row(operands() + offsetof(LaneOperands, words)), Value())};
  })[0];
}

void WordAccess::call(ir::Helper helper, const LanePlaces& places, const Words& words, int count, Bool lanes) {
  code_.write_row(operands() + offsetof(LaneOperands, index), places.index);
  for (int word = 0; word < count; ++word)
    code_.write_row((operands() + offsetof(LaneOperands, words)).row(word), words[word]);
  code_.call(helper, operands(), places.base, lanes);
}

ir::Pointer WordAccess::operands() {
  if (!operands_) operands_ = code_.new_scratch(sizeof(LaneOperands) / sizeof(Row));
  return *operands_;
}

}  // namespace penumbra::shading
