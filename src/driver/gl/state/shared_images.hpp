// Images that textures, renderbuffers and pbuffers share, in any contexts (EGL 1.5, sections 3.6 and 3.9).
// Those that share one are siblings. Each keeps it alive, and leaves the others when it is given new storage.
#pragma once

#include <optional>
#include <span>

#include "state/context.hpp"
#include "state/texture.hpp"

namespace penumbra::state {

// An EGLImage. Its address is its handle, by which GL finds it for as long as it lives.
class SharedImage {
 public:
  explicit SharedImage(Surface surface);
  ~SharedImage();
  SharedImage(const SharedImage&) = delete;
  SharedImage& operator=(const SharedImage&) = delete;

  // A new sibling. Nothing for a stale or wild handle.
  static std::optional<Surface> find(const void* handle);

 private:
  Surface surface_;
};

// A two-dimensional sibling of one layer of `source`.
Surface share_layer(Surface& source, int layer);

// Replaces all levels of a 2D texture by these siblings.
void adopt_levels(Context& ctx, Texture& texture, std::span<const Surface> levels);

// Call before defining a level: the texture's other levels move to images of its own, with the same texels.
void leave_siblings(Context& ctx, Texture& texture, int replaced_level);

}  // namespace penumbra::state
