// A copy costs a pass over the picture, so there are as few as will do.
#include "render/lighting/refraction_source.hpp"

#include <algorithm>

#include "render/ground.hpp"

namespace penumbra::render {

void RefractionSource::prepare_for(const scene::Part& part, Glass glass) {
  constexpr int kMostCopies = 6;
  if (drawn_since_.contains(&part)) return;
  const glm::ivec4 pixels = pixels_of(part.local_bounds, view_, part.to_world);
  const auto overlaps = [&pixels](const auto& drawn) {
    const glm::ivec4& other = drawn.second;
    return other.x < pixels.x + pixels.z && pixels.x < other.x + other.z && other.y < pixels.y + pixels.w &&
           pixels.y < other.y + other.w;
  };
  if (glass == Glass::kRefracting) {
    if (copies_ == 0 || (copies_ < kMostCopies && std::ranges::any_of(drawn_since_, overlaps))) {
      const auto [width, height] = view_.resolution;
      copy_.begin({view_.resolution, {format_}});
      picture_.bind(GL_READ_FRAMEBUFFER);
      glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
      picture_.bind(GL_FRAMEBUFFER);
      copy_.bind_color(0, Unit::kBackdrop, GL_LINEAR);
      ++copies_;
      has_mipmaps_ = false;
      drawn_since_.clear();
    }
    if (!has_mipmaps_ && part.material->roughness > 0) {
      copy_.bind_color(0, Unit::kBackdrop, GL_LINEAR_MIPMAP_LINEAR);
      glGenerateMipmap(GL_TEXTURE_2D);
      has_mipmaps_ = true;
    }
  }
  if (copies_ > 0 && copies_ < kMostCopies) drawn_since_.emplace(&part, pixels);
}

}  // namespace penumbra::render
