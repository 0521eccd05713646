#include "sample/wrapping.hpp"

#include "ir/math.hpp"

namespace penumbra::sample {
namespace {

using pipeline::Wrap;

bool has_offset(const Axis& axis) { return !axis.offset.is_constant() || axis.offset.bits() != 0; }
Float scale_of(const Axis& axis) { return axis.is_normalised ? to_float(axis.size) : Float(1.0F); }
Bool is_outside(Int index, Int size) { return Uint(index) >= Uint(size); }
// Also takes -1, and what NaN converts to, to the last texel.
Int at_most_last(Int index, Int size) { return Int(min(Uint(index), Uint(size - 1))); }

// `index` is within 2^17 of zero, so that the quotient is exact enough; any other still gives a result in range.
Int modulo(Int index, Int period) {
  return at_most_last(index - period * to_int(floor((to_float(index) + 0.5F) / to_float(period))), period);
}

// In texels, and within 2^16 of zero: an equal position for the modes that repeat, and else one as far outside.
Float reduced_position(const Axis& axis, Float coordinate, float shift) {
  if (axis.wrap == Wrap::kRepeat) coordinate = coordinate - floor(coordinate);
  if (axis.wrap == Wrap::kMirroredRepeat) coordinate = fma(floor(coordinate * 0.5F), -2.0F, coordinate);
  return ir::clamp(shift == 0 ? coordinate * scale_of(axis) : fma(coordinate, scale_of(axis), shift), -0x1p16F,
                   0x1p16F);
}

}  // namespace

WrappedIndex wrap_index(const Axis& axis, Int index) {
  switch (axis.wrap) {
    case Wrap::kRepeat:
      return {modulo(index, axis.size), false};
    case Wrap::kMirroredRepeat: {
      const Int period = axis.size + axis.size, folded = modulo(index, period);
      return {min(folded, period - 1 - folded), false};
    }
    case Wrap::kMirrorClampToEdge:
      return {min(index ^ (index >> 31), axis.size - 1), false};
    case Wrap::kClampToEdge:
      return {min(max(index, 0), axis.size - 1), false};
    default:
      return {at_most_last(index, axis.size), is_outside(index, axis.size)};
  }
}

WrappedIndex nearest_texel(const Axis& axis, Float coordinate) {
  const bool clamps = axis.wrap == Wrap::kClampToEdge || axis.wrap == Wrap::kClamp;
  if (!has_offset(axis) && axis.wrap == Wrap::kRepeat)
    return {at_most_last(to_int((coordinate - floor(coordinate)) * scale_of(axis)), axis.size), false};
  if (!has_offset(axis) && clamps)
    return {to_int(ir::clamp(coordinate * scale_of(axis), 0.0F, to_float(axis.size - 1))), false};
  Axis wrapping = axis;
  if (clamps) wrapping.wrap = Wrap::kClampToEdge;
  return wrap_index(wrapping, to_int(floor(reduced_position(axis, coordinate, 0))) + axis.offset);
}

Int first_linear_index(const Axis& axis, Float coordinate) {
  const Int index = to_int(floor(reduced_position(axis, coordinate, -0.5F))) + axis.offset;
  return axis.wrap == Wrap::kClamp ? min(max(index, -1), axis.size - 1) : index;
}

// Mirroring a position mirrors both of its texels and their weights, so the mirrored modes fold the coordinate and then
// clamp it. Positions are counted from the centre of the first texel; in fixed point they stay below 2^23.
TexelPair linear_texels(const Axis& axis, Float coordinate, Bool is_linear, bool in_fixed_point) {
  const float unit = in_fixed_point ? kOne : 1;
  const Float scale = scale_of(axis), last = to_float(axis.size - 1) * unit;
  const bool mirrors = axis.wrap == Wrap::kMirroredRepeat || axis.wrap == Wrap::kMirrorClampToEdge;
  if (mirrors && has_offset(axis)) coordinate = coordinate + to_float(axis.offset) / scale;
  if (axis.wrap == Wrap::kRepeat) coordinate = coordinate - floor(coordinate);
  if (axis.wrap == Wrap::kMirroredRepeat) coordinate = fma(round_even(coordinate * 0.5F), -2.0F, coordinate);
  if (mirrors) coordinate = abs(coordinate);

  Float position = select(is_linear, fma(coordinate, scale * unit, -0.5F * unit), floor(coordinate * scale) * unit);
  if (axis.wrap != Wrap::kRepeat && !mirrors && has_offset(axis)) position = fma(to_float(axis.offset), unit, position);
  if (axis.wrap == Wrap::kClampToBorder) {
    position = ir::clamp(position, -unit, last + unit);
  } else if (axis.wrap == Wrap::kClamp) {
    const Float reach = select(is_linear, Float(0.5F * unit), Float(0.0F));
    position = ir::clamp(position, -reach, last + reach);
  } else if (axis.wrap != Wrap::kRepeat) {
    position = ir::clamp(position, 0.0F, last);
  }

  const Int fixed = round_to_int(position);
  const Int index = in_fixed_point ? fixed >> kFractionBits : to_int(floor(position));
  TexelPair pair{index, in_fixed_point ? Value(fixed) : Value(position - floor(position)), {false, false}};
  if (axis.wrap == Wrap::kRepeat)
    pair.first =
        has_offset(axis) ? modulo(min(index, axis.size - 1) + axis.offset, axis.size) : at_most_last(index, axis.size);
  if (axis.wrap == Wrap::kClampToBorder || axis.wrap == Wrap::kClamp) {
    pair.first = min(index, axis.size - 1);
    pair.is_border = {is_outside(index, axis.size), is_outside(index + 1, axis.size)};
  }
  return pair;
}

}  // namespace penumbra::sample
