// Where each value of a kernel is used, for the register allocator.
#pragma once

#include <span>
#include <vector>

#include "jit/nodes.hpp"

namespace penumbra::jit {

class Lifetimes {
 public:
  static constexpr Id kNever = ~0U;

  explicit Lifetimes(const Nodes& nodes);

  // The first use at or after `position`, which never goes back between calls; kNever if none follows.
  Id next_use(Id value, Id position) {
    uint32_t& cursor = cursors_[value];
    while (cursor < starts_[value + 1] && uses_[cursor] < position) ++cursor;
    return cursor < starts_[value + 1] ? uses_[cursor] : kNever;
  }

  // The node after which nothing needs the value, not even a loop's next round. kNever if a later section does.
  [[nodiscard]] Id death(Id value) const { return deaths_[value]; }

  // Calls visit(Id) for each value that dies at `position`.
  template <class Visit>
  void for_each_dying(Id position, Visit visit) const {
    for (Id value = first_dying_[position]; value != kNever; value = next_dying_[value]) visit(value);
  }

 private:
  std::vector<uint32_t> starts_, cursors_;  // Into uses_, by value.
  std::vector<Id> uses_;
  std::vector<Id> deaths_, first_dying_, next_dying_;
};

}  // namespace penumbra::jit
