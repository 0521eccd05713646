// Reads and writes what lies in blocks, buffers of counters and shared variables.
#include <algorithm>

#include "glsl/lower/memory.hpp"

namespace penumbra::glsl {
namespace {

// Calls visit(first, count) for each run of offsets that follow one another.
template <typename Visit>
void for_each_run(std::span<const uint32_t> offsets, const Visit& visit) {
  for (size_t first = 0; first < offsets.size();) {
    uint32_t count = 1;
    while (first + count < offsets.size() && offsets[first + count] == offsets[first] + count) ++count;
    visit(first, count);
    first += count;
  }
}

}  // namespace

Values Memory::in_each_block(const Place& place, const Type& type, const std::function<Values(ir::Buffer)>& action) {
  return for_each_choice(place.block_subscripts, type,
                         [&](uint32_t step) { return action({place.backing->space, place.block + step}); });
}

Values Memory::load_from_buffer(const Place& place, std::span<const uint32_t> offsets) {
  const ir::Int start(run_time_offset(place));
  Values words = in_each_block(place, *place.type, [&](ir::Buffer buffer) {
    if (place.backing->kind == Backing::Kind::kUniformBlock)
      return generate(offsets.size(),
                      [&](size_t i) { return builder_.block_word(static_cast<int>(buffer.index), offsets[i], start); });
    Values read;
    for_each_run(offsets, [&](size_t first, uint32_t count) {
      std::ranges::copy(builder_.load(buffer, offsets[first], start, count), std::back_inserter(read));
    });
    return read;
  });
  normalize_booleans(*place.type, words);
  return words;
}

void Memory::store_to_buffer(const Place& place, std::span<const uint32_t> offsets, Values values) {
  size_t next = 0;
  for_each_leaf(*place.type, [&](const Type& leaf) {
    for (const size_t end = next + leaf.words; next < end; ++next) {
      if (leaf.is_of(ScalarType::kBool)) values[next] = to_int(ir::Bool(values[next]));
    }
  });
  const ir::Int start(run_time_offset(place));
  in_each_block(place, *void_type(), [&](ir::Buffer buffer) {
    for_each_run(offsets, [&](size_t first, uint32_t count) {
      builder_.store(buffer, offsets[first], start, std::span(values).subspan(first, count));
    });
    return Values();
  });
}

ir::Value Memory::atomic(ir::Atomic kind, const Place& place, ir::Value word, ir::Value compared) {
  const uint32_t offset = word_offsets(place)[0];
  const ir::Int start(run_time_offset(place));
  return in_each_block(place, *int_type(), [&](ir::Buffer buffer) {
    return Values{builder_.atomic(kind, buffer, offset, start, word, compared)};
  })[0];
}

ir::Int Memory::length(const Place& array) {
  if (!array.type->is_runtime_sized) return static_cast<int32_t>(array.type->length);
  const uint32_t stride = packing_.stride(*array.type, array.form);
  const ir::Uint words(
      in_each_block(array, *int_type(), [&](ir::Buffer buffer) { return Values{builder_.word_count(buffer)}; })[0]);
  return ir::Int((max(words, array.offset) - array.offset) / stride);
}

}  // namespace penumbra::glsl
