// One image as GL sees it: a texture's level or cube face, a renderbuffer's storage, or a buffer of a drawable.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "resource/image.hpp"
#include "state/gl.hpp"
#include "state/internal_format.hpp"
#include "state/limits.hpp"

namespace penumbra::state {

inline constexpr size_t kMaxSurfaceBytes = size_t{1} << 33;

// `depth` counts slices or layers, also those of a 1D array, whose height is 1.
struct Extent {
  int width = 0;
  int height = 1;
  int depth = 1;

  [[nodiscard]] bool empty() const { return width <= 0 || height <= 0 || depth <= 0; }
  bool operator==(const Extent&) const = default;
};

struct Offset {
  int x = 0;
  int y = 0;
  int z = 0;
};

struct SiblingToken {};

// The blocks of all layers of a compressed image, and each decoding of them that the texture or a view of it needs.
struct CompressedBlocks {
  struct Decoding {
    format::Compression compression;
    std::shared_ptr<resource::Image> image;
  };

  std::vector<std::byte> bytes;  // Layer by layer.
  std::vector<Decoding> decodings;
};

struct Surface {
  const InternalFormat* format = nullptr;  // Null until the surface is defined.
  GLenum internal_format = GL_RGBA;        // As queries report it.
  Extent extent{0, 0, 0};                  // Without the border, whose texels are not kept.
  int border = 0;
  int samples = 0;  // 0, 2, 4 or 8.
  bool fixed_sample_locations = true;

  // Null where the format lacks them, and in a proxy or an empty surface.
  std::shared_ptr<resource::Image> image;  // Colour or depth.
  std::shared_ptr<resource::Image> stencil;
  int first_layer = 0;  // A cube's faces share their images.

  std::shared_ptr<CompressedBlocks> compressed;  // Of such a format. `image` is one of its decodings, or a view of one.

  // By layer, once that has been shared (shared_images.hpp): a token that all who share it hold.
  std::vector<std::shared_ptr<const SiblingToken>> siblings;

  [[nodiscard]] bool is_shared(int layer = 0) const {
    return static_cast<size_t>(layer) < siblings.size() && siblings[layer].use_count() > 1;
  }
  [[nodiscard]] bool has_texels() const { return image || stencil; }
};

// The least supported count that is not below `samples`, which is at most kMaxSamples.
int round_up_samples(int samples);

// Whether the images stay within kMaxSurfaceBytes, and each of their planes below 2 GiB.
bool fits_in_memory(const InternalFormat& format, const Extent& extent, int samples);

// Whether a box whose sizes may be negative lies within one of that size.
bool lies_within(const Offset& offset, const Extent& extent, const Extent& whole);

// A surface without texels.
Surface describe_surface(const InternalFormat& format, const Extent& extent, int samples = 0);
// Gives it images of `layers` layers, holding zeros. Throws std::bad_alloc.
void allocate_images(Surface& surface, int layers);
Surface make_surface(const InternalFormat& format, const Extent& extent, int samples = 0);

}  // namespace penumbra::state
