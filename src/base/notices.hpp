// Things that slow the whole process down and that no call is to blame for, such as a system that forbids machine code.
// Each context passes them on as debug messages.
#pragma once

#include <atomic>
#include <cstdint>

namespace penumbra {

// From any thread. `text` is a literal; each is kept once. PENUMBRA_DEBUG=1 prints it.
void post_notice(const char* text);

uint32_t notice_count();
// Below notice_count().
const char* notice(uint32_t index);

}  // namespace penumbra
