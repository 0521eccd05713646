#include "state/free_names.hpp"
#include "base/assert.hpp"

#include <limits>
#include <new>

namespace penumbra::state {

FreeNames::FreeNames() { add_run(1, std::numeric_limits<GLuint>::max()); }

void FreeNames::add_run(GLuint first, GLuint count) {
  Runs made{{first, count}};
  by_count_.emplace(count, first);
  runs_.merge(made);
}

void FreeNames::change_run(Runs::iterator run, GLuint first, GLuint count) noexcept {
  auto counted = by_count_.extract({run->second, run->first});
  auto placed = runs_.extract(run);
  PENUMBRA_ASSERT(!counted.empty());
  if (count == 0) return;
  counted.value() = {count, first};
  placed.key() = first;
  placed.mapped() = count;
  by_count_.insert(std::move(counted));
  runs_.insert(std::move(placed));
}

GLuint FreeNames::take_any(GLuint count) {
  const auto shortest = by_count_.lower_bound({count, 0});
  if (shortest == by_count_.end()) return 0;
  const auto run = count == 1 ? runs_.begin() : runs_.find(shortest->second);
  const GLuint first = run->first;
  change_run(run, first + count, run->second - count);
  return first;
}

void FreeNames::take(GLuint name) {
  auto run = runs_.upper_bound(name);
  if (run == runs_.begin()) return;
  const auto [first, count] = *--run;
  const GLuint before = name - first;
  if (before >= count) return;
  if (const GLuint after = count - before - 1; after > 0) add_run(name + 1, after);
  change_run(run, first, before);
}

void FreeNames::give_back(GLuint name) noexcept {
  const auto above = runs_.upper_bound(name);
  const auto below = above == runs_.begin() ? runs_.end() : std::prev(above);
  const GLuint after = above != runs_.end() && above->first - 1 == name ? above->second : 0;
  if (below != runs_.end() && below->first + below->second == name) {
    if (after > 0) change_run(above, 0, 0);
    return change_run(below, below->first, below->second + 1 + after);
  }
  if (after > 0) return change_run(above, name, after + 1);
  try {
    add_run(name, 1);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): there are four billion others.
  }
}

}  // namespace penumbra::state
