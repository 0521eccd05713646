// The names that a table has not given out, as runs of consecutive ones. Every operation takes logarithmic time.
#pragma once

#include <map>
#include <set>
#include <utility>

#include "state/gl.hpp"

namespace penumbra::state {

// At first every name but 0 is free. A call that throws std::bad_alloc changes nothing.
class FreeNames {
 public:
  FreeNames();

  // Takes the lowest free name, or `count` consecutive ones from the shortest run that has them. Returns the first,
  // or 0 if there are none.
  GLuint take_any(GLuint count);
  // Does nothing if the name is not free.
  void take(GLuint name);
  // The name is not free. Without memory to note that, it is never given out again.
  void give_back(GLuint name) noexcept;

 private:
  using Runs = std::map<GLuint, GLuint>;

  void add_run(GLuint first, GLuint count);
  // A count of 0 removes the run. Never allocates.
  void change_run(Runs::iterator run, GLuint first, GLuint count) noexcept;

  Runs runs_;                                     // The count of each, by its first name. No two touch.
  std::set<std::pair<GLuint, GLuint>> by_count_;  // The same, as (count, first name).
};

}  // namespace penumbra::state
