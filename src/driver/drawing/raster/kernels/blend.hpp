// Combines a shader's colour with stored texels. GL 4.6, sections 17.3.6 to 17.3.9.
#pragma once

#include "raster/kernels/tile_access.hpp"
#include "raster/keys.hpp"

namespace penumbra::raster {

// A lane is one fragment.
class ColorMerger {
 public:
  struct Sources {
    Words color, second_color, constant;
  };

  ColorMerger(const ColorKey& key, const Sources& sources);

  [[nodiscard]] int word_count() const { return info_.words(); }
  // What is to replace the stored texel, with the write mask applied.
  [[nodiscard]] Words merge(const Words& stored) const;

 private:
  [[nodiscard]] Words combine(const Words& stored) const;

  const ColorKey& key_;
  const format::Info& info_;
  Sources sources_;  // Clamped for Merge::kBlendFloats, and else encoded.
};

}  // namespace penumbra::raster
