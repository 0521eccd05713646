// An integer as a sum of multiples of other values, which shows how addresses lie.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/function.hpp"

namespace penumbra::ir {

// It holds modulo 2^32. Wherever the integer can be used, so can its terms.
struct LinearForm {
  struct Term {
    Id value;
    uint32_t factor;  // Not 0.
  };
  std::vector<Term> terms;  // Ascending, each value once.
  uint32_t constant = 0;
};

LinearForm linear_form(const Function& function, Id integer);

}  // namespace penumbra::ir
