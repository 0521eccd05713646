// GL 4.6, sections 8.14 and 8.23. Formats of plain bytes are filtered in fixed point, with weights that add up to
// exactly 2^14, so that two texels' shares are one dot product of pairs. All others are filtered as floats.
#include "sample/filter.hpp"

#include <algorithm>
#include <functional>

#include "base/settings.hpp"
#include "sample/wrapping.hpp"

namespace penumbra::sample {
namespace {

using ir::kZeroByte;
using ir::Op;
using ir::Values;
using pipeline::MipFilter;

constexpr int kWholeWeight = 1 << 14;

Values values_of(const Words& words) { return {words.begin(), words.end()}; }
Words words_of(const Values& values) { return {values[0], values[1], values[2], values[3]}; }

// Of both halves of `weights`, the share that the low byte of `fraction` says, rounded down.
Int share_of(Int weights, Value fraction) {
  return Int(apply(Op::kMultiplyPairsHigh, weights, shuffle_bytes(fraction, {kZeroByte, 0, kZeroByte, 0})));
}

class Filter {
 public:
  Filter(const TextureCode& texture, const Probe& probe)
      : texture_(texture),
        code_(texture.code),
        key_(texture.key),
        info_(texture.info),
        probe_(probe),
        coordinates_(probe.coordinates),
        first_plane_(probe.layer) {
    if (!key_.is_cube()) return;
    const CubeFace face(probe.coordinates);
    coordinates_ = face.coordinates();
    face_ = face.number();
    first_plane_ = probe.layer * 6;
  }

  Words filter() {
    const Int number = key_.mip_filter == MipFilter::kNone      ? Int(0)
                       : key_.mip_filter == MipFilter::kNearest ? (probe_.lod + (kOne / 2 - 1)) >> kFractionBits
                                                                : probe_.lod >> kFractionBits;
    const Level level = texture_.level(number);
    if (key_.mip_filter != MipFilter::kLinear)
      return is_fixed_point() ? scaled(sum_one_level(level)) : mix_floats(level);

    const Int next_share = probe_.lod & (kOne - 1);  // It is 0 at the last level.
    const Bool needs_next = probe_.lanes & (next_share != 0);
    const auto next_level = [&] { return texture_.level((probe_.lod + (kOne - 1)) >> kFractionBits); };
    if (is_fixed_point()) {
      const Int next_weight = next_share * (kWholeWeight / kOne);
      const Words sums = add_bytes({}, level, Int(kWholeWeight) - next_weight);
      return scaled(if_any(needs_next, sums, [&] { return add_bytes(sums, next_level(), next_weight); }));
    }
    const Words first = mix_floats(level);
    return if_any(needs_next, first,
                  [&] { return mix(first, mix_floats(next_level()), to_float(next_share) * (1.0F / kOne)); });
  }

  Words gather_channel(int channel) {
    const Level level = texture_.level(0);
    const Int x = first_linear_index(axis_of(level, 0), coordinates_[0]),
              y = first_linear_index(axis_of(level, 1), coordinates_[1]);
    const auto at = [&](int right, int up) {
      if (key_.is_seamless) return value_of(load_across_edges(level, x + right, y + up))[channel];
      return value_of(load_wrapped(
          level,
          {wrap_index(axis_of(level, 0), x + right), wrap_index(axis_of(level, 1), y + up), {0, false}}))[channel];
    };
    return {at(0, 1), at(1, 1), at(1, 0), at(0, 0)};
  }

 private:
  using Pairs = std::array<TexelPair, 3>;

  [[nodiscard]] bool is_ever_linear() const { return key_.min_linear || key_.mag_linear; }
  [[nodiscard]] bool is_fixed_point() const {
    return is_ever_linear() && info_.kind == format::Kind::kUnorm && !info_.srgb && std::ranges::max(info_.bits) == 8;
  }
  [[nodiscard]] Axis axis_of(const Level& level, int axis) const {
    return {key_.wrap[axis], !key_.is_rectangle(), level.size[axis], probe_.offset[axis]};
  }

  Words if_any(Bool condition, const Words& otherwise, const std::function<Words()>& body) {
    return words_of(code_.if_any(condition, values_of(otherwise), [&] { return values_of(body()); }));
  }

  // Texels

  [[nodiscard]] Words or_border(Bool is_border, Words texel) const {
    if (is_border.is_constant()) return texel;
    const Words border = texture_.border();
    for (int word = 0; word < info_.words(); ++word) texel[word] = select(is_border, border[word], texel[word]);
    return texel;
  }

  [[nodiscard]] Words load_wrapped(const Level& level, const std::array<WrappedIndex, 3>& at) const {
    return or_border(at[0].is_border | at[1].is_border | at[2].is_border,
                     texture_.load_texel(level, first_plane_ + face_ + at[2].index, at[0].index, at[1].index));
  }

  [[nodiscard]] Words load_across_edges(const Level& level, Int x, Int y) const {
    const CubeTexel texel = across_cube_edges({face_, x, y}, level.size[0]);
    return texture_.load_texel(level, first_plane_ + texel.face, texel.x, texel.y);
  }

  [[nodiscard]] Pairs find_pairs(const Level& level) const {
    const Bool is_linear = key_.min_linear == key_.mag_linear ? Bool(true)
                           : key_.min_linear                  ? probe_.lod > 0
                                                              : probe_.lod <= 0;
    Pairs pairs;
    for (int axis = 0; axis < key_.dimensions(); ++axis)
      pairs[axis] = linear_texels(axis_of(level, axis), coordinates_[axis], is_linear, is_fixed_point());
    return pairs;
  }

  // `slice` is 0 or 1 in a volume, and else 0.
  Footprint load_slice(const Level& level, const Pairs& pairs, int slice) {
    const auto& [x, y, z] = pairs;
    Int depth = z.first;
    if (slice == 1)
      depth = key_.wrap[2] == pipeline::Wrap::kRepeat ? select(depth + 1 == level.size[2], Int(0), depth + 1)
                                                      : min(depth + 1, level.size[2] - 1);
    if (slice == 0 && key_.has_border(2)) depth = max(depth, 0);
    Footprint footprint = texture_.load_footprint(level, first_plane_ + face_ + depth, x.first, y.first);
    if (key_.is_seamless) return mend_edges(level, pairs, footprint);
    footprint.is_packed &= !key_.has_border(0) && !key_.has_border(1) && !key_.has_border(2);
    for (int row = 0; row < 2; ++row)
      for (int column = 0; column < 2; ++column) {
        Words& texel = footprint.texels[row][column];
        texel = or_border(x.is_border[column] | y.is_border[row] | z.is_border[slice], texel);
      }
    return footprint;
  }

  Footprint mend_edges(const Level& level, const Pairs& pairs, Footprint footprint) {
    const TexelPair &x = pairs[0], &y = pairs[1];
    const auto for_each_texel = [&](auto visit) {
      for (int corner = 0; corner < 4; ++corner)
        visit(footprint.texels[corner / 2][corner % 2], corner % 2, corner / 2);
    };
    const auto words_in = [&](const Words& texel) { return std::span(texel).first(info_.words()); };
    Values inside;
    for_each_texel(
        [&](const Words& texel, int, int) { std::ranges::copy(words_in(texel), std::back_inserter(inside)); });
    const Values mended =
        code_.if_any(probe_.lanes & (x.is_border[0] | x.is_border[1] | y.is_border[0] | y.is_border[1]), inside, [&] {
          Values loaded;
          for_each_texel([&](const Words&, int right, int up) {
            const Words texel = load_across_edges(level, x.first + right, y.first + up);
            std::ranges::copy(words_in(texel), std::back_inserter(loaded));
          });
          return loaded;
        });
    for_each_texel([&](Words& texel, int right, int up) {
      std::copy_n(&mended[(2 * up + right) * info_.words()], info_.words(), texel.begin());
    });
    footprint.is_packed = false;
    return footprint;
  }

  // As floats

  [[nodiscard]] Words value_of(const Words& texel) const {
    if (!key_.compares) return decode_texel(info_, texel);
    return {compare_key(texture_, probe_.reference_key, texel[0]), Value(), Value(), Float(1.0F)};
  }

  // Plain normalised numbers are mixed as they are stored, and scaled once.
  [[nodiscard]] bool scales_last() const { return info_.kind == format::Kind::kUnorm && !info_.srgb; }

  [[nodiscard]] Words unscaled_value_of(const Words& texel) const {
    if (!scales_last()) return value_of(texel);
    format::Info as_integers = info_;
    as_integers.kind = format::Kind::kUint;
    Words rgba = decode_texel(as_integers, texel);
    for (Value& channel : rgba) channel = to_float(Int(channel));
    return rgba;
  }

  // Where the two are alike, so is the result. A texel of no weight has no part in it, even if it is not finite.
  [[nodiscard]] Words mix(Words first, const Words& second, Float weight) const {
    const bool may_be_infinite = info_.kind == format::Kind::kFloat || (info_.float_key && !key_.compares);
    for (size_t channel = 0; channel < 4; ++channel) {
      if (!info_.bits[channel]) continue;
      const Float difference = Float(second[channel]) - Float(first[channel]);
      first[channel] = fma(may_be_infinite ? select(weight > 0.0F, difference, Float(0.0F)) : difference, weight,
                           Float(first[channel]));
    }
    return first;
  }

  Words mix_floats(const Level& level) {
    if (!is_ever_linear()) {
      std::array<WrappedIndex, 3> at;
      for (int axis = 0; axis < key_.dimensions(); ++axis)
        at[axis] = nearest_texel(axis_of(level, axis), coordinates_[axis]);
      return value_of(load_wrapped(level, at));
    }
    const Pairs pairs = find_pairs(level);
    const auto mix_slice = [&](int slice) {
      const Footprint footprint = load_slice(level, pairs, slice);
      const auto mix_row = [&](int row) {
        const Words left = unscaled_value_of(footprint.texels[row][0]);
        return mix(left, unscaled_value_of(footprint.texels[row][1]), Float(pairs[0].weight));
      };
      const Words first = mix_row(0);
      return key_.dimensions() == 1 ? first : mix(first, mix_row(1), Float(pairs[1].weight));
    };
    const Words first = mix_slice(0);
    Words mixed = key_.dimensions() < 3 ? first : mix(first, mix_slice(1), Float(pairs[2].weight));
    for (size_t channel = 0; channel < 4 && scales_last(); ++channel)
      if (info_.bits[channel]) mixed[channel] = unorm_to_float(Float(mixed[channel]), info_.bits[channel]);
    return mixed;
  }

  // In fixed point. Each sum is a byte times kWholeWeight at most, which a float holds exactly.

  // The channel of a row's two texels, as a pair.
  [[nodiscard]] Value byte_pair(const Footprint& footprint, int row, size_t channel) const {
    const uint32_t byte = info_.offset[channel] / 8;
    if (footprint.is_packed)
      return shuffle_bytes(footprint.packed_rows[row], {byte, kZeroByte, info_.bytes + byte, kZeroByte});
    const Value halves =
        apply(byte < 2 ? Op::kLowHalves : Op::kHighHalves, footprint.texels[row][0][0], footprint.texels[row][1][0]);
    return byte % 2 ? shuffle_bytes(halves, {1, kZeroByte, 3, kZeroByte}) : Uint(halves) & 0x00FF'00FFU;
  }

  Words add_bytes(Words sums, const Level& level, Int weight) {
    const Pairs pairs = find_pairs(level);
    const Int far_weight = key_.dimensions() == 3 ? share_of(weight, pairs[2].weight) : Int(0);
    for (int slice = 0; slice < (key_.dimensions() == 3 ? 2 : 1); ++slice) {
      const Footprint footprint = load_slice(level, pairs, slice);
      const Int whole = slice == 0 ? weight - far_weight : far_weight;
      const Int right = share_of(whole, pairs[0].weight), columns = (right << 16) + (whole - right);
      const Int upper = key_.dimensions() == 1 ? Int(0) : share_of(columns, pairs[1].weight);
      for (int row = 0; row < std::min(key_.dimensions(), 2); ++row)
        for (size_t channel = 0; channel < 4; ++channel)
          if (info_.bits[channel])
            sums[channel] = Int(sums[channel]) + Int(apply(Op::kDotPairs, byte_pair(footprint, row, channel),
                                                           row == 0 ? columns - upper : upper));
    }
    return sums;
  }

  // Interfaces and post-processing mostly copy texels one to one, and then only the first of the four has any weight.
  Words sum_one_level(const Level& level) {
    if (key_.shape != pipeline::TextureShape::k2D || key_.has_border(0) || key_.has_border(1) || info_.bytes < 4 ||
        !settings().shortcuts)
      return add_bytes({}, level, kWholeWeight);
    const Pairs pairs = find_pairs(level);
    const Bool mixes = probe_.lanes & (((Int(pairs[0].weight) | Int(pairs[1].weight)) & (kOne - 1)) != 0);
    Values mixed = code_.if_any(mixes, {Value(), Value(), Value(), Value(), Bool(true)}, [&] {
      Values sums = values_of(add_bytes({}, level, kWholeWeight));
      sums.push_back(Bool(false));
      return sums;
    });
    return if_any(Bool(mixed[4]), words_of(mixed), [&] {
      const Uint texel(texture_.load_texel(level, 0, pairs[0].first, pairs[1].first)[0]);
      Words sums;  // Each byte times kWholeWeight: 16 bits up, and 2 down.
      for (size_t channel = 0; channel < 4; ++channel)
        if (info_.bits[channel])
          sums[channel] =
              Uint(shuffle_bytes(texel, {kZeroByte, kZeroByte, info_.offset[channel] / 8U, kZeroByte})) >> 2U;
      return sums;
    });
  }

  [[nodiscard]] Words scaled(const Words& sums) const {
    Words rgba{Value(), Value(), Value(), Float(1.0F)};
    for (size_t channel = 0; channel < 4; ++channel)
      if (info_.bits[channel]) rgba[channel] = to_float(Int(sums[channel])) * (1.0F / 255.0F / kWholeWeight);
    return rgba;
  }

  const TextureCode& texture_;
  ir::KernelBuilder& code_;
  const TextureKey& key_;
  const format::Info& info_;
  const Probe& probe_;
  Vector3 coordinates_;
  Int first_plane_, face_;
};

}  // namespace

Words filter(const TextureCode& texture, const Probe& probe) { return Filter(texture, probe).filter(); }

Words gather_channel(const TextureCode& texture, const Probe& probe, int channel) {
  return Filter(texture, probe).gather_channel(channel);
}

Float compare_key(const TextureCode& texture, Value reference_key, Value key) {
  return to_float(passes(texture.key.comparison, reference_key, key, has_narrow_keys(texture.info)));
}

}  // namespace penumbra::sample
