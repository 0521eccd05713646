#include "pipeline/state.hpp"

namespace penumbra::pipeline {

bool BlendEquation::keeps_source() const {
  return (op == BlendOp::kAdd || op == BlendOp::kSubtract) && source == BlendFactor::kOne &&
         destination == BlendFactor::kZero;
}

bool StencilFace::writes() const {
  return write_mask &&
         (on_fail != StencilOp::kKeep || on_depth_fail != StencilOp::kKeep || on_pass != StencilOp::kKeep);
}

}  // namespace penumbra::pipeline
