// A texture made ready for shaders: its levels, its state, and the routines that suit them.
#pragma once

#include <memory>

#include "ir/invocation.hpp"

namespace penumbra::pipeline {
struct Texture;
}  // namespace penumbra::pipeline

namespace penumbra::sample {

// Any number of threads may look up at once.
class Sampler : public ir::Texture {
 public:
  // Whether an implicit level of detail can change a result. If not, lanes need not form quads.
  [[nodiscard]] bool needs_quads() const { return needs_quads_; }

 protected:
  bool needs_quads_ = false;
};

// Reads no texels, and holds no images: the caller keeps them, and the buffer's bytes, alive while the sampler is used.
std::shared_ptr<const Sampler> make_sampler(const pipeline::Texture& texture);

}  // namespace penumbra::sample
