// Joins the sections of one of LLVM's ELF objects. LLVM's own linkers would add megabytes to the driver, and would have
// to run again for code from the disk cache.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace penumbra::jit {

// The code, then its constants, with only relative addresses. Empty if the object needs anything from outside.
std::vector<std::byte> link_object(std::span<const std::byte> object);

}  // namespace penumbra::jit
