#include "ir/linear_form.hpp"

#include <algorithm>
#include <map>

namespace penumbra::ir {

LinearForm linear_form(const Function& function, Id integer) {
  constexpr int kMostSteps = 64;  // A long chain of sums must not make every access along it slow to compile.
  LinearForm form;
  // The latest value goes first, so that each is opened once, with all its uses added up.
  std::map<Id, uint32_t, std::greater<>> pending{{integer, 1}};
  for (int steps = 0; !pending.empty(); ++steps) {
    const auto [id, factor] = *pending.begin();
    pending.erase(pending.begin());
    const auto& [op, operands, detail] = function.code[id];
    const Instruction& second = function.code[operands[1]];
    const bool opens = steps < kMostSteps;
    if (op == Op::kConstant) {
      form.constant += factor * detail;
    } else if (opens && (op == Op::kIntAdd || op == Op::kIntSubtract)) {
      pending[operands[0]] += factor;
      pending[operands[1]] += op == Op::kIntAdd ? factor : 0 - factor;
    } else if (opens && (op == Op::kIntMultiply || op == Op::kShiftLeft) && second.op == Op::kConstant) {
      pending[operands[0]] += evaluate(op, factor, second.detail, 0);
    } else if (factor != 0) {
      form.terms.push_back({id, factor});
    }
  }
  std::ranges::reverse(form.terms);
  return form;
}

}  // namespace penumbra::ir
