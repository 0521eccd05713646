// The buffers and images that the shaders of a pass or a dispatch may change.
#pragma once

#include <memory>
#include <vector>

#include "pipeline/draw.hpp"

namespace penumbra::exec {

struct Writes {
  std::vector<std::shared_ptr<resource::BufferStorage>> buffers;
  std::vector<std::shared_ptr<resource::Image>> images;

  // Of the buffers' present storage.
  static Writes of(const pipeline::Bindings& bindings);

  [[nodiscard]] bool empty() const { return buffers.empty() && images.empty(); }
  [[nodiscard]] bool has(const resource::Buffer& buffer) const;
  [[nodiscard]] bool has(const resource::Image& image) const;
  // Whether the bindings name any of these.
  [[nodiscard]] bool are_named_by(const pipeline::Bindings& bindings) const;
  [[nodiscard]] Writes without(const Writes& others) const;

  // Drops what has been worked out from the buffers' contents. For the writer to call once earlier readers are done.
  void outdate_buffers() const;
};

}  // namespace penumbra::exec
