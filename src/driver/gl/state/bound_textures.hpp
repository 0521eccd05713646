// Turns the textures that a program's samplers name into descriptions for a draw.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "glsl/value_type.hpp"
#include "pipeline/texture.hpp"
#include "state/context.hpp"
#include "state/texture.hpp"

namespace penumbra::state {

struct SamplerUse {
  int unit;  // Below kMaxCombinedTextureImageUnits.
  glsl::ValueType type;
  bool scalar_result = false;  // Of a comparison.
  bool is_fetched = false;
};

class BoundTextures {
 public:
  // Call it after kDirtyTextures, or when the uses have changed. Returns whether textures() has changed.
  bool update(Context& ctx, std::span<const SamplerUse> uses);

  [[nodiscard]] const std::vector<pipeline::Texture>& textures() const { return textures_; }

 private:
  // All that a description depends on.
  struct Key {
    uint64_t storage_stamp = 0;
    TextureParameters parameters;  // With the unit's sampler object and bias, and the context's switches, applied.
    glsl::ValueType type;

    bool operator==(const Key&) const = default;
  };

  std::vector<Key> keys_;
  std::vector<pipeline::Texture> textures_;
};

// What fixed-function texturing needs to know of a texture.
struct TextureSummary {
  GLenum base_format;  // For a depth texture, its depth texture mode.
  bool compares;
};

// Nothing if the texture bound there is incomplete. May change with kDirtyTextures.
std::optional<TextureSummary> summarize_texture(Context& ctx, int unit, TextureTarget target);

}  // namespace penumbra::state
