// A context's texture units.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "state/context.hpp"
#include "state/image_units.hpp"
#include "state/limits.hpp"
#include "state/sampler.hpp"
#include "state/texture.hpp"

namespace penumbra::state {

// Plain data that may be copied; a change sets kDirtyTextures.
struct TextureUnit {
  std::array<std::shared_ptr<Texture>, kTextureTargetCount> textures;  // By target. Never null.
  std::shared_ptr<Sampler> sampler;
  float lod_bias = 0;  // From glTexEnv.

  [[nodiscard]] const std::shared_ptr<Texture>& bound(TextureTarget target) const {
    return textures[static_cast<size_t>(target)];
  }
  // The sampler object's, or else the bound texture's own.
  [[nodiscard]] const SamplerParameters& sampling(TextureTarget target) const {
    return sampler ? sampler->parameters : bound(target)->parameters.sampler;
  }
};

struct TextureState {
  explicit TextureState(Context& ctx);

  [[nodiscard]] Texture& bound(TextureTarget target) const { return *units[active_unit].bound(target); }

  TextureUnit& unit_to_change(int unit) {
    PENUMBRA_ASSERT(unit >= 0 && unit < kMaxCombinedTextureImageUnits);
    used_unit_count = std::max(used_unit_count, unit + 1);
    return units[unit];
  }
  // The others are still as they were made, so that loops over all units need not grow with the limit.
  std::span<TextureUnit> used_units() { return std::span(units).first(used_unit_count); }
  [[nodiscard]] std::span<const TextureUnit> used_units() const { return std::span(units).first(used_unit_count); }

  std::array<TextureUnit, kMaxCombinedTextureImageUnits> units;
  std::array<ImageUnit, kMaxImageUnits> image_units;  // A change sets kDirtyTextures.
  int used_unit_count = 1;                            // The active unit is among them.
  int active_unit = 0;
  std::array<std::shared_ptr<Texture>, kTextureTargetCount> defaults;  // The textures named 0.
  std::array<std::shared_ptr<Texture>, kTextureTargetCount> proxies;
};

}  // namespace penumbra::state
