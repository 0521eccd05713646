// The copy of the picture so far in which refracting glass looks up what lies behind it.
#pragma once

#include "render/lighting/sampled_target.hpp"
#include "render/target.hpp"
#include "render/view.hpp"

namespace penumbra::render {

class RefractionSource {
 public:
  RefractionSource(SampledTarget& copy, const Target& picture, const View& view, GLenum format)
      : copy_(copy), picture_(picture), view_(view), format_(format) {}

  // Call it before each blended draw. It copies the picture anew for a refracting part that lies over something that
  // the last copy lacks, up to a limit.
  void prepare_for(const scene::Part& part, Glass glass);

 private:
  SampledTarget& copy_;
  const Target& picture_;
  const View& view_;
  GLenum format_;
  int copies_ = 0;
  bool has_mipmaps_ = false;
  std::map<const scene::Part*, glm::ivec4> drawn_since_;
};

}  // namespace penumbra::render
