#include "ir/value.hpp"

#include <bit>

namespace penumbra::ir {

Value apply(Op op, Value a, Value b, Value c) {
  for (const Value operand : {a, b, c})
    if (operand.builder_) return operand.builder_->compute(op, a, b, c);
  return Value::constant(is_arithmetic(op) ? evaluate(op, a.bits(), b.bits(), c.bits()) : 0);
}

Float operator+(Float a, Float b) { return Float(apply(Op::kAdd, a, b)); }
Float operator-(Float a, Float b) { return Float(apply(Op::kSubtract, a, b)); }
Float operator*(Float a, Float b) { return Float(apply(Op::kMultiply, a, b)); }
Float operator/(Float a, Float b) { return Float(apply(Op::kDivide, a, b)); }
Float operator-(Float a) { return Float(apply(Op::kNegate, a)); }
Bool operator<(Float a, Float b) { return Bool(apply(Op::kLess, a, b)); }
Bool operator<=(Float a, Float b) { return Bool(apply(Op::kLessEqual, a, b)); }
Bool operator>(Float a, Float b) { return b < a; }
Bool operator>=(Float a, Float b) { return b <= a; }
Bool operator==(Float a, Float b) { return Bool(apply(Op::kEqual, a, b)); }
Bool operator!=(Float a, Float b) { return !(a == b); }
Float fma(Float a, Float b, Float c) { return Float(apply(Op::kFma, a, b, c)); }
Float min(Float a, Float b) { return Float(a.is_constant() ? apply(Op::kMin, b, a) : apply(Op::kMin, a, b)); }
Float max(Float a, Float b) { return Float(a.is_constant() ? apply(Op::kMax, b, a) : apply(Op::kMax, a, b)); }
Float abs(Float a) { return Float(apply(Op::kAbs, a)); }
Float sqrt(Float a) { return Float(apply(Op::kSqrt, a)); }
Float floor(Float a) { return Float(apply(Op::kFloor, a)); }
Float ceil(Float a) { return Float(apply(Op::kCeil, a)); }
Float trunc(Float a) { return Float(apply(Op::kTrunc, a)); }
Float round_even(Float a) { return Float(apply(Op::kRoundEven, a)); }
Float ddx(Float a) { return Float(apply(Op::kDdx, a)); }
Float ddy(Float a) { return Float(apply(Op::kDdy, a)); }

#define PENUMBRA_INTEGER_OPERATIONS(Type)                                                \
  Type operator+(Type a, Type b) { return Type(apply(Op::kIntAdd, a, b)); }              \
  Type operator-(Type a, Type b) { return Type(apply(Op::kIntSubtract, a, b)); }         \
  Type operator*(Type a, Type b) { return Type(apply(Op::kIntMultiply, a, b)); }         \
  Type operator/(Type a, Type b) { return Type(apply(Op::k##Type##Divide, a, b)); }      \
  Type operator%(Type a, Type b) { return a - (a / b * b); }                             \
  Type operator&(Type a, Type b) { return Type(apply(Op::kBitAnd, a, b)); }              \
  Type operator|(Type a, Type b) { return Type(apply(Op::kBitOr, a, b)); }               \
  Type operator^(Type a, Type b) { return Type(apply(Op::kBitXor, a, b)); }              \
  Type operator<<(Type a, Type b) { return Type(apply(Op::kShiftLeft, a, b)); }          \
  Type operator>>(Type a, Type b) { return Type(apply(Op::k##Type##ShiftRight, a, b)); } \
  Type operator-(Type a) { return Type() - a; }                                          \
  Type operator~(Type a) { return a ^ Type(Value::constant(~0U)); }                      \
  Bool operator<(Type a, Type b) { return Bool(apply(Op::k##Type##Less, a, b)); }        \
  Bool operator<=(Type a, Type b) { return !(b < a); }                                   \
  Bool operator>(Type a, Type b) { return b < a; }                                       \
  Bool operator>=(Type a, Type b) { return !(a < b); }                                   \
  Bool operator==(Type a, Type b) { return Bool(apply(Op::kIntEqual, a, b)); }           \
  Bool operator!=(Type a, Type b) { return !(a == b); }                                  \
  Type min(Type a, Type b) { return Type(apply(Op::k##Type##Min, a, b)); }               \
  Type max(Type a, Type b) { return Type(apply(Op::k##Type##Max, a, b)); }
PENUMBRA_INTEGER_OPERATIONS(Int)
PENUMBRA_INTEGER_OPERATIONS(Uint)
#undef PENUMBRA_INTEGER_OPERATIONS

Int abs(Int a) { return max(a, -a); }

Bool operator&(Bool a, Bool b) { return Bool(apply(Op::kBoth, a, b)); }
Bool operator|(Bool a, Bool b) { return Bool(apply(Op::kEither, a, b)); }
Bool operator^(Bool a, Bool b) { return select(a, !b, b); }
Bool operator!(Bool a) { return Bool(apply(Op::kNot, a)); }

Value select(Bool condition, Value if_true, Value if_false) {
  if (condition.is_constant()) return condition.bits() ? if_true : if_false;
  return apply(Op::kSelect, condition, if_true, if_false);
}

#define PENUMBRA_TYPED_SELECT(Type)                                  \
  Type select(Bool condition, Type if_true, Type if_false) {         \
    return Type(select(condition, Value(if_true), Value(if_false))); \
  }
PENUMBRA_TYPED_SELECT(Float)
PENUMBRA_TYPED_SELECT(Int)
PENUMBRA_TYPED_SELECT(Uint)
PENUMBRA_TYPED_SELECT(Bool)
#undef PENUMBRA_TYPED_SELECT

Float to_float(Int a) { return Float(apply(Op::kIntToFloat, a)); }
Float to_float(Uint a) { return fma(to_float(Int(a >> 16U)), 65536.0F, to_float(Int(a & 0xFFFFU))); }
Float to_float(Bool a) { return select(a, Float(1.0F), Float(0.0F)); }
Int to_int(Float a) { return Int(apply(Op::kFloatToInt, a)); }
Int round_to_int(Float a) { return Int(apply(Op::kRoundToInt, a)); }
Int to_int(Bool a) { return select(a, Int(1), Int(0)); }
Uint to_uint(Float a) { return Uint(to_int(select(a >= 0x1p31F, a - 0x1p32F, a))); }

}  // namespace penumbra::ir
