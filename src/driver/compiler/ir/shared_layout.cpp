#include "ir/shared_layout.hpp"

#include <bit>
#include <numeric>

#include "ir/linear_form.hpp"

namespace penumbra::ir {

SharedLayout::SharedLayout(const Function& function, const std::vector<bool>& live)
    : function_(function), variables_(function.shared_sizes.size()) {
  for (Id id = 0; !variables_.empty() && id < function.size(); ++id) {
    const Instruction& access = function.code[id];
    if (!live[id] || !is_access(access)) continue;
    uint32_t& stride = variables_[std::bit_cast<Access>(access.detail).index].stride;
    for (const auto [value, factor] : linear_form(function, access.operands[0]).terms)
      stride = std::gcd(stride, std::min(factor, 0 - factor));
  }
  for (size_t index = 0; index < variables_.size(); ++index) {
    Variable& variable = variables_[index];
    const uint32_t size = function.shared_sizes[index];
    if (variable.stride == 0 || variable.stride > size) variable.stride = 1;
    variable.elements = (size + variable.stride - 1) / variable.stride;
    variable.start = words_;
    words_ += variable.elements * variable.stride;
  }
}

bool SharedLayout::is_access(const Instruction& instruction) {
  return instruction.op >= Op::kReadMemory && instruction.op <= Op::kAtomic &&
         std::bit_cast<Access>(instruction.detail).space() == Space::kShared;
}

Id SharedLayout::place(const Instruction& access, Graph& graph, const std::vector<Id>& copies) const {
  const Variable& variable = variables_[std::bit_cast<Access>(access.detail).index];
  const auto stride = static_cast<int64_t>(variable.stride);
  const LinearForm form = linear_form(function_, access.operands[0]);
  Id sum = Graph::kFalse;
  for (const auto [value, factor] : form.terms) {
    const Id elements = graph.constant(static_cast<uint32_t>(static_cast<int32_t>(factor) / stride));
    sum = graph.add(Op::kIntAdd, sum, graph.add(Op::kIntMultiply, copies[value], elements));
  }
  const auto first = static_cast<int32_t>(form.constant);
  const int64_t word = (first % stride + stride) % stride;
  const int64_t constant = variable.start + word * variable.elements + (first - word) / stride;
  return graph.add(Op::kIntAdd, sum, graph.constant(static_cast<uint32_t>(constant)));
}

}  // namespace penumbra::ir
