#include "format/astc_integers.hpp"

#include <string_view>

namespace penumbra::format {
namespace {

using Digits = std::array<int, 5>;

constexpr int bits_at(int value, int lowest, int count = 1) { return value >> lowest & ((1 << count) - 1); }

// Five digits of base 3, from 8 bits.
Digits unpack_trits(int packed) {
  int low = bits_at(packed, 0, 5), fourth = bits_at(packed, 5, 2), fifth = bits_at(packed, 7);
  if (bits_at(packed, 2, 3) == 7) {
    low = bits_at(packed, 5, 3) << 2 | bits_at(packed, 0, 2);
    fourth = fifth = 2;
  } else if (fourth == 3) {
    fourth = fifth;
    fifth = 2;
  }
  if (bits_at(low, 0, 2) == 3) return {bits_at(low, 3) ? 2 : bits_at(low, 2), bits_at(low, 4), 2, fourth, fifth};
  if (bits_at(low, 2, 2) == 3) return {bits_at(low, 0, 2), 2, 2, fourth, fifth};
  return {bits_at(low, 0, 2), bits_at(low, 2, 2), bits_at(low, 4), fourth, fifth};
}

// Three digits of base 5, from 7 bits.
Digits unpack_quints(int packed) {
  int low = bits_at(packed, 0, 5), third = bits_at(packed, 5, 2);
  if (bits_at(packed, 1, 2) == 3) {
    if (third == 0) return {4, 4, bits_at(packed, 0) ? 4 : bits_at(packed, 3, 2)};
    low = bits_at(packed, 3, 2) << 3 | (3 - third) << 1 | bits_at(packed, 0);
    third = 4;
  }
  if (bits_at(low, 0, 3) == 5) return {bits_at(low, 3, 2), 4, third};
  return {bits_at(low, 0, 3), bits_at(low, 3, 2), third};
}

// A value is its digit, shifted above its plain bits. The digits of a group are packed, and spread between those bits.
void read_sequence(WideBlock bits, AstcRange range, std::span<int> values) {
  const int count = static_cast<int>(values.size());
  BitReader reader(bits & ((WideBlock{1} << range.bits_of(count)) - 1));
  const int group = range.digits == 3 ? 5 : 3;
  const Digits shares = range.digits == 3 ? Digits{2, 2, 1, 2, 1} : range.digits == 5 ? Digits{3, 2, 2} : Digits{};
  for (int first = 0; first < count; first += group) {
    Digits plain{};
    int packed = 0;
    for (int i = 0, shift = 0; i < group; shift += shares[i++]) {
      plain[i] = reader.take(range.bits);
      packed |= reader.take(shares[i]) << shift;
    }
    const Digits digits = range.digits == 3 ? unpack_trits(packed) : unpack_quints(packed);
    for (int i = 0; i < group && first + i < count; ++i) values[first + i] = digits[i] << range.bits | plain[i];
  }
}

// How a digit and its plain bits become a wider number: the digit times `factor`, plus the bits as `pattern` places
// them, where 'b' is the second lowest. The lowest bit mirrors the result.
struct Widening {
  std::string_view pattern;
  int factor;
};

// By the number of plain bits, from 1.
constexpr Widening kTritColors[] = {{"", 204},         {"b000b0bb0", 93}, {"cb000cbcb", 44},
                                    {"dcb000dcb", 22}, {"edcb000ed", 11}, {"fedcb000f", 5}};
constexpr Widening kQuintColors[] = {
    {"", 113}, {"b0000bb00", 54}, {"cb0000cbc", 26}, {"dcb0000dc", 13}, {"edcb0000e", 6}};
constexpr Widening kTritWeights[] = {{"", 50}, {"b000b0b", 23}, {"cb000cb", 11}};
constexpr Widening kQuintWeights[] = {{"", 28}, {"b0000b0", 13}};

int widen(int value, AstcRange range, const Widening* trits, const Widening* quints, int wanted_bits) {
  if (range.digits == 1) return replicate_bits(value, range.bits, wanted_bits);
  const Widening& widening = (range.digits == 3 ? trits : quints)[range.bits - 1];
  int placed = 0;
  for (const char letter : widening.pattern) placed = placed << 1 | (letter == '0' ? 0 : bits_at(value, letter - 'a'));
  const int mirror = bits_at(value, 0) ? (2 << wanted_bits) - 1 : 0;
  return (mirror & 1 << (wanted_bits - 1)) | (((value >> range.bits) * widening.factor + placed) ^ mirror) >> 2;
}

}  // namespace

void read_astc_weights(WideBlock bits, AstcRange range, std::span<int> weights) {
  read_sequence(bits, range, weights);
  for (int& weight : weights) {
    if (range.bits == 0) {
      weight *= 64 / (range.digits - 1);
    } else {
      weight = widen(weight, range, kTritWeights, kQuintWeights, 6);
      weight += int{weight > 32};
    }
  }
}

void read_astc_colors(WideBlock bits, AstcRange range, std::span<int> colors) {
  read_sequence(bits, range, colors);
  for (int& color : colors) color = widen(color, range, kTritColors, kQuintColors, 8);
}

}  // namespace penumbra::format
