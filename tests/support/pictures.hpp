// Pictures that between them use most of the driver. Their inputs are exact, so the host's arithmetic has no say.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gl_support {

inline constexpr int kPictureWidth = 160;
inline constexpr int kPictureHeight = 136;

struct Picture {
  const char* name;
  // In the current compatibility context, whose state it leaves as it found it. RGBA, and then depth.
  std::vector<uint32_t> (*draw)();
};

std::span<const Picture> pictures();

uint64_t hash_of(std::span<const uint32_t> words);

}  // namespace gl_support
