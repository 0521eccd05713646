// The part of Builder that reaches buffers, images, shared memory and a patch's vertices.
#include <algorithm>
#include <bit>

#include "base/assert.hpp"
#include "ir/builder.hpp"

namespace penumbra::ir {
namespace {

constexpr uint32_t kWordsInAccess = 4;

// Shared words go one by one, so that SharedLayout can part them.
uint32_t words_at_once(Buffer buffer) { return buffer.space == Space::kShared ? 1 : kWordsInAccess; }

Buffer image_as_buffer(int image) { return {Space::kImages, static_cast<uint32_t>(image)}; }

}  // namespace

Value Builder::vertex_input(Slot slot, Int vertex) {
  if (stage() == Stage::kGeometry) {
    Value chosen = input(slot, static_cast<int>(shader_.vertices_in) - 1);
    for (int other = 0; other + 1 < static_cast<int>(shader_.vertices_in); ++other)
      chosen = select(vertex == other, input(slot, other), chosen);
    return chosen;
  }
  PENUMBRA_ASSERT(slot < slot::kVaryingsEnd);
  shader_.reads[slot] = true;
  return append(Op::kVertexInput, slot, vertex);
}

Value Builder::patch_output(Slot slot, Int vertex) {
  shader_.writes[slot] = true;  // It needs a place, even if nothing is written there.
  return append(Op::kReadOutput, slot,
                slot::is_of_patch(slot) ? Uint() : min(Uint(vertex), Uint(shader_.vertices_out - 1)));
}

void Builder::set_patch_output(Slot slot, Value value) {
  shader_.writes[slot] = true;
  append(Op::kWriteOutput, slot, slot::is_of_patch(slot) ? Value() : input(slot::kInvocationId), value);
}

Buffer Builder::shared(uint32_t words) {
  shader_.shared_sizes.push_back(words);
  return {Space::kShared, static_cast<uint32_t>(shader_.shared_sizes.size() - 1)};
}

Value Builder::access(Op op, Buffer buffer, uint32_t words, Value place, Value data, Atomic kind) {
  if (has_effect(op) && buffer.space != Space::kShared)
    shader_.written_memory[static_cast<size_t>(buffer.space)].set(buffer.index);
  const Access detail{static_cast<uint32_t>(buffer.space), static_cast<uint32_t>(kind), words, buffer.index};
  return append(op, std::bit_cast<uint32_t>(detail), place, data);
}

std::vector<Value> Builder::load(Buffer buffer, uint32_t first, Int offset, uint32_t count) {
  std::vector<Value> words;
  for (uint32_t done = 0; done < count; done += words_at_once(buffer)) {
    const uint32_t part = std::min(count - done, words_at_once(buffer));
    const Value read = access(Op::kReadMemory, buffer, part, Uint(offset) + (first + done));
    for (uint32_t word = 0; word < part; ++word) words.push_back(append(Op::kResult, word, read));
  }
  return words;
}

void Builder::store(Buffer buffer, uint32_t first, Int offset, std::span<const Value> words) {
  for (uint32_t done = 0; done < words.size(); done += words_at_once(buffer)) {
    const uint32_t part = std::min(static_cast<uint32_t>(words.size()) - done, words_at_once(buffer));
    std::array<Value, kWordsInAccess> four;
    std::copy_n(&words[done], part, four.begin());
    const Value low = pair(four[0], four[1]), high = pair(four[2], four[3]);
    access(Op::kWriteMemory, buffer, part, Uint(offset) + (first + done), pair(low, high));
  }
}

Value Builder::atomic(Atomic kind, Buffer buffer, uint32_t first, Int offset, Value word, Value compared) {
  const Value place = Uint(offset) + first;
  return access(Op::kAtomic, buffer, 1, place, pair(word, compared), kind);
}

Int Builder::word_count(Buffer buffer) { return Int(append(Op::kResult, 0, access(Op::kMemorySize, buffer, 1, {}))); }

Value Builder::place_of(const ImagePlace& place) {
  const Value in_plane = pair(place.coords[0], place.coords[1]), plane = pair(place.coords[2], place.sample);
  return pair(in_plane, plane);
}

std::array<Value, 4> Builder::load(const ImagePlace& place) {
  return results_of(access(Op::kReadMemory, image_as_buffer(place.image), 4, place_of(place)));
}

void Builder::store(const ImagePlace& place, const std::array<Value, 4>& rgba) {
  const Value at = place_of(place), low = pair(rgba[0], rgba[1]), high = pair(rgba[2], rgba[3]);
  access(Op::kWriteMemory, image_as_buffer(place.image), 4, at, pair(low, high));
}

Value Builder::atomic(Atomic kind, const ImagePlace& place, Value word, Value compared) {
  const Value at = place_of(place);
  return access(Op::kAtomic, image_as_buffer(place.image), 1, at, pair(word, compared), kind);
}

std::array<Value, 4> Builder::image_size(int image) {
  return results_of(access(Op::kMemorySize, image_as_buffer(image), 4, {}));
}

}  // namespace penumbra::ir
