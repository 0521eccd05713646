// What a host program does to the driver. Each takes a number of rounds, and throws if the driver fails it.
#pragma once

#include <stdexcept>
#include <string>

namespace guest {

inline void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

void fail_allocations(int rounds);
void exhaust_memory(int rounds);

void cycle_contexts(int rounds);
void cycle_objects(int rounds);
void never_wait(int rounds);
void draw_huge(int millions);

void loop_for_ever(int rounds);
// The number is the stack's size in KiB.
void draw_on_a_small_stack(int kibibytes);

}  // namespace guest
