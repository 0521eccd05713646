#include "sample/shadow_blocks.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/math.hpp"
#include "sample/filter.hpp"

namespace penumbra::sample {
namespace {

using ir::LookupKind;
using resource::DepthBlocks;
using Requests = std::span<const ir::LookupRequest>;

// Kernels pass each lane's blocks as four rows: the first x and y, and the last.
template <bool kStores>
void prepare_blocks(const void* descriptor, void* rows, uint32_t lanes) {
  DepthBlocks& blocks = *static_cast<const Descriptor*>(descriptor)->blocks;
  std::array<int, 4> done{-1};
  for (; lanes; lanes &= lanes - 1) {
    std::array<int, 4> own;
    for (size_t row = 0; row < 4; ++row)
      own[row] = static_cast<int>(static_cast<const Row*>(rows)[row].bits[std::countr_zero(lanes)]);
    if (std::exchange(done, own) == own) continue;
    const auto [x0, y0, x1, y1] = own;
    kStores ? blocks.store(x0, y0, x1, y1) : blocks.measure_cell(x0 + x1, y0 + y1);
  }
}

// Along one axis: the blocks that a lane's taps may read, inclusive.
struct Reach {
  Int first, last;
  Bool touches_border;
};

Reach reach_of(const TextureCode& texture, Requests taps, int axis) {
  const Int size = texture.base_size(axis);
  const auto [least_offset, most_offset] =
      std::ranges::minmax(taps, {}, [&](const ir::LookupRequest& tap) { return tap.offset[axis]; });
  Int first, last;
  if (taps[0].kind == LookupKind::kFetch) {
    first = INT32_MAX, last = INT32_MIN;
    for (const ir::LookupRequest& tap : taps) {
      const Int index = Int(tap.coords[axis]) + tap.offset[axis];
      first = min(index, first), last = max(index, last);
    }
  } else {
    constexpr float kFar = 256;  // Beyond the reach of any offset. Filters take NaN as far below, too.
    Float least, most;
    for (const ir::LookupRequest& tap : taps) {
      const Float coordinate = max(Float(tap.coords[axis]), -kFar);
      // Taps in a grid share their coordinates.
      const auto is_same = [&](const ir::LookupRequest& other) {
        return texture.code.id_of(other.coords[axis]) == texture.code.id_of(tap.coords[axis]);
      };
      if (&tap == taps.data())
        least = most = coordinate;
      else if (std::none_of(taps.data(), &tap, is_same))
        least = min(least, coordinate), most = max(most, coordinate);
    }
    constexpr float kMargin = 1.0F / 64;  // For a filter that rounds its position.
    float spread = texture.key.min_linear || texture.key.mag_linear || taps[0].kind == LookupKind::kGather
                       ? 0.5F + kMargin
                       : kMargin;
    const auto has_run_time_offset = [&](const ir::LookupRequest& tap) {
      return !tap.gather_offset[axis].is_constant() || tap.gather_offset[axis].bits() != 0;
    };
    if (std::ranges::any_of(taps, has_run_time_offset)) spread += ir::kGatherReach;
    const auto texel = [&](Float coordinate, float shift) {
      return to_int(floor(fma(min(coordinate, kFar), to_float(size), shift)));
    };
    first = texel(least, static_cast<float>(least_offset.offset[axis]) - spread);
    last = texel(most, static_cast<float>(most_offset.offset[axis]) + spread);
  }
  const auto block = [&](Int texel) { return min(max(texel, 0), size - 1) >> resource::kDepthBlockBits; };
  return {block(first), block(last), texture.key.has_border(axis) ? (first < 0) | (last >= size) : Bool(false)};
}

struct Verdict {
  Float value;
  Bool is_settled;
};

// Keys, and the references' keys, sort as signed integers.
Verdict judge(const TextureCode& texture, std::span<const Value> reference_keys, Int lowest, Int highest) {
  if (!texture.key.compares) return {Float(decode_texel(texture.info, {lowest})[0]), lowest == highest};
  Int least(reference_keys[0]), most = least;
  for (const Value key : reference_keys.subspan(1)) least = min(least, Int(key)), most = max(most, Int(key));
  const pipeline::Compare compare = texture.key.comparison;
  const bool is_ordering = compare != pipeline::Compare::kEqual && compare != pipeline::Compare::kNotEqual;
  const Bool extremes_agree = !(passes(compare, least, highest) ^ passes(compare, most, lowest));
  return {compare_key(texture, least, highest), is_ordering ? extremes_agree : (least == most) & (lowest == highest)};
}

}  // namespace

std::vector<Words> look_up_by_blocks(const TextureCode& texture, Requests requests,
                                     std::span<const Value> reference_keys, Bool lanes, const ReadTexels& read_texels) {
  ir::KernelBuilder& code = texture.code;
  const Reach x = reach_of(texture, requests, 0), y = reach_of(texture, requests, 1);
  const Bool is_wide = requests.size() == 1 ? Bool(false) : max(x.last - x.first, y.last - y.first) > 1;
  const auto call = [&](ir::Helper helper, Bool which) {
    const ir::Pointer rows = code.new_scratch(4);
    const std::array blocks{x.first, y.first, x.last, y.last};
    for (size_t row = 0; row < blocks.size(); ++row) code.write_row(rows.row(row), blocks[row]);
    code.call(helper, texture.descriptor, rows, which);
  };
  const Int cell = Int(apply(ir::Op::kDotPairs, y.first + y.last, texture.field(offsetof(Descriptor, cells_across)))) +
                   (x.first + x.last);
  const auto read_cell = [&] {
    const Words words = code.gather(
        code.after_effects(code.load_pointer(texture.descriptor + offsetof(Descriptor, cells))), cell, 3, 2);
    return ir::Values{words[0], words[1]};
  };
  const auto lacks_flag = [](Value word) { return Int(word) >= 0; };
  const auto key_in = [](Value word) { return Int(Uint(word) & ~DepthBlocks::kFlag); };

  ir::Values entry = read_cell();
  const bool gives_texels = requests[0].kind == LookupKind::kFetch || requests[0].kind == LookupKind::kGather;
  Verdict verdict{0.0F, false};
  if (!gives_texels) {
    const Bool is_new = lanes & !is_wide & lacks_flag(entry[0]);
    entry = code.if_any(is_new, entry, [&] {
      call(prepare_blocks<false>, is_new);
      return read_cell();
    });
    Int lowest = key_in(entry[0]), highest = key_in(entry[1]);
    const Bool touches_border = x.touches_border | y.touches_border;
    lowest = select(touches_border, min(lowest, Int(texture.border()[0])), lowest);
    highest = select(touches_border, max(highest, Int(texture.border()[0])), highest);
    verdict = judge(texture, reference_keys, lowest, highest);
  }

  const Bool is_open = lanes & (is_wide | !verdict.is_settled);
  const auto store_and_read = [&] {
    const Bool is_missing = is_open & (is_wide | lacks_flag(entry[1]));
    code.if_any(is_missing, [&] { call(prepare_blocks<true>, is_missing); });
    TextureCode stored = texture;
    stored.follows_effects = true;
    return read_texels(stored, is_open);
  };
  if (gives_texels) return store_and_read();
  const ir::Values values = code.if_any(is_open, ir::Values(requests.size(), verdict.value), [&] {
    ir::Values read;
    for (const Words& result : store_and_read()) read.push_back(select(is_open, result[0], Value(verdict.value)));
    return read;
  });
  std::vector<Words> results;
  for (const Value value : values) results.push_back({value, Value(), Value(), Float(1.0F)});
  return results;
}

}  // namespace penumbra::sample
