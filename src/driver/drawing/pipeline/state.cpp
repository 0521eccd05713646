#include "pipeline/state.hpp"

#include <algorithm>

namespace penumbra::pipeline {

Rect Viewport::rect(int margin) const {
  const int left = std::clamp(x, -kEverywhere.x1, kEverywhere.x1),
            bottom = std::clamp(y, -kEverywhere.y1, kEverywhere.y1);
  return {left - margin, bottom - margin, left + width + margin, bottom + height + margin};
}

bool BlendEquation::keeps_source() const {
  return (op == BlendOp::kAdd || op == BlendOp::kSubtract) && source == BlendFactor::kOne &&
         destination == BlendFactor::kZero;
}

bool StencilFace::writes() const {
  return write_mask &&
         (on_fail != StencilOp::kKeep || on_depth_fail != StencilOp::kKeep || on_pass != StencilOp::kKeep);
}

}  // namespace penumbra::pipeline
