// What each pass makes of a shader, as text. random_shader_test.cpp checks that passes keep a shader's meaning.
#include "ir/passes.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ir/printer.hpp"
#include "ir/validator.hpp"
#include "shader/ir_text.hpp"

namespace penumbra::shader_test {
namespace {

ir::Function lowered(const std::string& text, bool shortcuts = true) {
  return ir::lower(read_shader(text), std::array{kTextOutput}, shortcuts).function;
}

// With a line break in front, as the texts below have.
std::string after_lowering(const std::string& text, bool shortcuts = true) {
  const ir::Function function = lowered(text, shortcuts);
  EXPECT_EQ(ir::find_fault(function), "");
  return "\n" + ir::to_text(function);
}

TEST(Flatten, TurnsABranchIntoASelect) {
  EXPECT_EQ(after_lowering(R"(
%x = input.0
%negative = less %x 0
store.out %x
if %negative
  %doubled = add %x %x
  store.out %doubled
end
)"),
            R"(
for each vector:
%0 = input
%1 = less %0 0
%2 = add %0 %0
%3 = select %1 %2 %0
output %3
)");
}

TEST(Flatten, FoldsConstantsThroughVariablesAndDropsTheBranchNotTaken) {
  EXPECT_EQ(after_lowering(R"(
store.limit 3
%limit = load.limit
%is_small = int_less %limit 5
if %is_small
  %x = input.0
  store.out %x
else
  %y = input.1
  %negated = negate %y
  store.out %negated
end
)"),
            R"(
for each vector:
%0 = input
output %0
)");
}

TEST(Flatten, SharesRepeatedWorkAndDropsUnusedWork) {
  EXPECT_EQ(after_lowering(R"(
%x = input.0
%y = input.1
%unused = sqrt %y
%first = int_add %x %y
%second = int_add %y %x
%product = int_multiply %first %second
store.out %product
)"),
            R"(
for each vector:
%0 = input
%1 = input.1
%2 = int_add %0 %1
%3 = int_multiply %2 %2
output %3
)");
}

constexpr const char* kSquaresTwice = R"(
%x = input.0
store.out %x
store.round 0
%loop = loop
  %round = load.round
  %is_done = int_equal %round 2
  if %is_done
    break %loop
  end
  %value = load.out
  %square = multiply %value %value
  store.out %square
  %next = int_add %round 1
  store.round %next
end
)";

TEST(Flatten, UnrollsAShortLoop) {
  EXPECT_EQ(after_lowering(kSquaresTwice), R"(
for each vector:
%0 = input
%1 = multiply %0 %0
%2 = multiply %1 %1
output %2
)");
}

TEST(Flatten, KeepsTheLoopWithoutShortcuts) {
  EXPECT_EQ(after_lowering(kSquaresTwice, false), R"(
for each vector:
%0 = input
repeat
  %1 = carry %0 %6
  %2 = carry 0 %5
  %3 = int_equal %2 2
  %4 = multiply %1 %1
  %5 = int_add %2 1
  %6 = select %3 %1 %4
  %7 = not %3
end_repeat %7 %7
output %6
)");
}

TEST(Flatten, TurnsADiscardIntoAMask) {
  EXPECT_EQ(after_lowering(R"(
%alpha = input.0
%is_clear = less %alpha 0.5f
if %is_clear
  discard
end
store.out %alpha
)"),
            R"(
for each vector:
%0 = input
%1 = less %0 0.5f
output %0
%2 = not %1
keep_lanes %2
)");
}

TEST(Refine, SkipsADearBranchThatNoLaneTakes) {
  EXPECT_EQ(after_lowering(R"(
%x = input.0
%positive = int_less 0 %x
if %positive
  %a = int_divide 1000 %x
  %b = int_divide %a %x
  %c = int_divide %b %x
  %d = int_divide %c %x
  store.out %d
end
)"),
            R"(
for each vector:
%0 = live_lanes
%1 = input
%2 = int_less 0 %1
%3 = both %0 %2
guard %3 %3
  %4 = int_divide 1000 %1
  %5 = int_divide %4 %1
  %6 = int_divide %5 %1
  %7 = int_divide %6 %1
  %8 = select %2 %7 0
end_guard
%9 = merge %8 0
output %9
)");
}

TEST(Hoist, WorksOnUniformsOnceForAllVectors) {
  EXPECT_EQ(after_lowering(R"(
%x = input.0
%gain = uniform.0
%root = sqrt %gain
%scaled = multiply %x %root
store.out %scaled
)"),
            R"(
%0 = uniform 0
%1 = sqrt %0
for each vector:
%2 = input
%3 = multiply %2 %1
output %3
)");
}

constexpr const char* kAddsARootUntilALimit = R"(
%x = input.0
%loop = loop
  %sum = load.out
  %root = sqrt %x
  %next = add %sum %root
  store.out %next
  %is_past = less 100f %next
  if %is_past
    break %loop
  end
end
)";

TEST(Hoist, MovesWhatALoopDoesNotChangeBeforeIt) {
  EXPECT_EQ(after_lowering(kAddsARootUntilALimit), R"(
for each vector:
%0 = live_lanes
%1 = input
%2 = sqrt %1
repeat
  %3 = carry.2 -1 %10
  %4 = carry 0 %9
  %5 = carry.1 0 %8
  %6 = add %4 %2
  %7 = less 100f %6
  %8 = select %3 %7 %5
  %9 = select %3 %6 %4
  %10 = not %8
  %11 = both %0 %10
end_repeat %11 %11
output %9
)");
}

TEST(Validator, NamesAValueThatIsReadBeforeItIsMade) {
  ir::Function function = lowered(kAddsARootUntilALimit);
  std::ranges::find(function.code, ir::Op::kSqrt, &ir::Instruction::op)->operands[0] = function.size() - 1;
  EXPECT_THAT(ir::find_fault(function), testing::HasSubstr("sqrt"));
}

TEST(Validator, RefusesALoopWithNoEnd) {
  ir::Function function = lowered(kAddsARootUntilALimit);
  *std::ranges::find(function.code, ir::Op::kEndRepeat, &ir::Instruction::op) = {ir::Op::kNothing};
  EXPECT_NE(ir::find_fault(function), "");
}

}  // namespace
}  // namespace penumbra::shader_test
