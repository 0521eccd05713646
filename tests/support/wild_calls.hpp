// Turns bytes into GL calls with careless arguments: for the fuzzer, and for a seeded test.
#pragma once

#include <cstdint>
#include <span>

namespace gl_support {

// Needs a new compatibility context. Every pointer that it passes has exactly the bytes that its call names, and no
// image is large, so that a round stays quick.
void make_wild_calls(std::span<const uint8_t> bytes);

}  // namespace gl_support
