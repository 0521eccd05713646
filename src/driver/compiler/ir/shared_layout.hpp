// Where the words of shared variables lie. An array of vectors or structures becomes one array for each of their words,
// so that lanes which take neighbouring elements take neighbouring words.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/graph.hpp"

namespace penumbra::ir {

class SharedLayout {
 public:
  SharedLayout(const Function& function, const std::vector<bool>& live);

  static bool is_access(const Instruction& instruction);
  [[nodiscard]] uint32_t words() const { return words_; }
  // The word, among those of all the variables, that an access of the function reaches. `copies` are the function's
  // values in the graph.
  Id place(const Instruction& access, Graph& graph, const std::vector<Id>& copies) const;

 private:
  struct Variable {
    uint32_t start = 0;
    uint32_t stride = 0;  // It divides every step that a subscript takes at run time.
    uint32_t elements = 0;
  };

  const Function& function_;
  std::vector<Variable> variables_;
  uint32_t words_ = 0;
};

}  // namespace penumbra::ir
