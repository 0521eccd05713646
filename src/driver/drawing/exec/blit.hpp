// Blits that move, flip or scale, row by row.
#pragma once

#include <cstddef>

#include "exec/backlog.hpp"
#include "exec/transfer.hpp"
#include "format/texel.hpp"

namespace penumbra::exec {

// What a blit does to each texel.
struct TexelConversion {
  explicit TexelConversion(const Blit& blit);

  [[nodiscard]] bool is_copy() const { return from == to && swizzle == format::kNoSwizzle; }
  void run(const std::byte* source, std::byte* destination, size_t count) const;

  format::Format from, to;
  format::Swizzle swizzle{};
};

// Both images' memory is up to date when the work starts. They are different layers, and the source has one sample
// or as many as the destination.
Work blit_by_rows(const Blit& blit);

}  // namespace penumbra::exec
