// Typed handles on a shader's values, so that code which emits IR reads like arithmetic.
// A handle is a constant, or a value that some builder computes. Operations on constants give constants and need no
// builder, so a front end may use these functions, and those of math.hpp, to evaluate constant expressions.
#pragma once

#include <bit>
#include <cstdint>

#include "ir/op.hpp"

namespace penumbra::ir {

class ValueMaker;

// Untyped. The types below convert to it freely; Float(value) and its like reinterpret the bits.
class Value {
 public:
  constexpr Value() = default;  // The constant 0.
  static constexpr Value constant(uint32_t bits) { return {nullptr, bits}; }

  [[nodiscard]] constexpr bool is_constant() const { return builder_ == nullptr; }
  [[nodiscard]] constexpr uint32_t bits() const { return word_; }         // Of a constant.
  [[nodiscard]] constexpr ValueMaker* maker() const { return builder_; }  // Null for a constant.

 private:
  friend class ValueMaker;
  friend Value apply(Op op, Value a, Value b, Value c);
  constexpr Value(ValueMaker* builder, uint32_t word) : builder_(builder), word_(word) {}

  ValueMaker* builder_ = nullptr;
  uint32_t word_ = 0;
};

// A builder of shaders or of kernels, as its values see it.
class ValueMaker {
 public:
  ValueMaker() = default;
  ValueMaker(const ValueMaker&) = delete;
  ValueMaker& operator=(const ValueMaker&) = delete;

  // Not all of the operands are constants.
  virtual Value compute(Op op, Value a, Value b, Value c) = 0;

 protected:
  ~ValueMaker() = default;
  Value make_value(uint32_t handle) { return {this, handle}; }
  static uint32_t handle_of(Value value) { return value.word_; }
};

// Any arithmetic operation, or kDdx or kDdy. In a shader, a sum or difference with a product becomes one fused
// operation.
Value apply(Op op, Value a, Value b = {}, Value c = {});

template <class Scalar>
class Typed : public Value {
 public:
  constexpr Typed() = default;
  constexpr explicit Typed(Value value) : Value(value) {}
  // NOLINTNEXTLINE(google-explicit-constructor): constants mix with values.
  constexpr Typed(Scalar scalar) : Value(constant(bits_of(scalar))) {}

 private:
  static constexpr uint32_t bits_of(bool truth) { return truth ? kTrueBits : 0; }
  static constexpr uint32_t bits_of(auto number) { return std::bit_cast<uint32_t>(number); }
};

using Float = Typed<float>;
using Int = Typed<int32_t>;
using Uint = Typed<uint32_t>;
using Bool = Typed<bool>;  // Must be 0 or ~0: make one from a uniform's word with `Int(word) != 0`.

Float operator+(Float a, Float b);
Float operator-(Float a, Float b);
Float operator*(Float a, Float b);
Float operator/(Float a, Float b);  // Correctly rounded and slow: divide a vector by multiplying with 1.0F / b.
Float operator-(Float a);
Bool operator<(Float a, Float b);
Bool operator<=(Float a, Float b);
Bool operator>(Float a, Float b);
Bool operator>=(Float a, Float b);
Bool operator==(Float a, Float b);
Bool operator!=(Float a, Float b);
Float fma(Float a, Float b, Float c);
Float min(Float a, Float b);  // If one is a constant, a NaN gives that constant.
Float max(Float a, Float b);
Float abs(Float a);
Float sqrt(Float a);
Float floor(Float a);
Float ceil(Float a);
Float trunc(Float a);
Float round_even(Float a);
Float ddx(Float a);  // Within the lane's own row or column of its quad. 0 outside fragment shaders.
Float ddy(Float a);

// Sums and products wrap. x / 0 has all bits set, and x % 0 is x. Shifts use the low five bits of their count.
#define PENUMBRA_INTEGER_OPERATIONS(Type) \
  Type operator+(Type a, Type b);         \
  Type operator-(Type a, Type b);         \
  Type operator*(Type a, Type b);         \
  Type operator/(Type a, Type b);         \
  Type operator%(Type a, Type b);         \
  Type operator&(Type a, Type b);         \
  Type operator|(Type a, Type b);         \
  Type operator^(Type a, Type b);         \
  Type operator<<(Type a, Type b);        \
  Type operator>>(Type a, Type b);        \
  Type operator-(Type a);                 \
  Type operator~(Type a);                 \
  Bool operator<(Type a, Type b);         \
  Bool operator<=(Type a, Type b);        \
  Bool operator>(Type a, Type b);         \
  Bool operator>=(Type a, Type b);        \
  Bool operator==(Type a, Type b);        \
  Bool operator!=(Type a, Type b);        \
  Type min(Type a, Type b);               \
  Type max(Type a, Type b)
PENUMBRA_INTEGER_OPERATIONS(Int);
PENUMBRA_INTEGER_OPERATIONS(Uint);
#undef PENUMBRA_INTEGER_OPERATIONS
Int abs(Int a);

// Both sides are always evaluated.
Bool operator&(Bool a, Bool b);
Bool operator|(Bool a, Bool b);
Bool operator^(Bool a, Bool b);
Bool operator!(Bool a);

Value select(Bool condition, Value if_true, Value if_false);
Float select(Bool condition, Float if_true, Float if_false);
Int select(Bool condition, Int if_true, Int if_false);
Uint select(Bool condition, Uint if_true, Uint if_false);
Bool select(Bool condition, Bool if_true, Bool if_false);

// Conversions of the number, not of the bits. Floats go towards zero.
Float to_float(Int a);
Float to_float(Uint a);
Float to_float(Bool a);
Int to_int(Float a);
Int to_int(Bool a);
Uint to_uint(Float a);
Int round_to_int(Float a);

}  // namespace penumbra::ir
