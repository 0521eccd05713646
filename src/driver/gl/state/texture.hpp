// Texture objects: their parameters, their levels, and whether they are complete.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "pipeline/texture.hpp"
#include "state/buffer_bindings.hpp"
#include "state/context.hpp"
#include "state/gl.hpp"
#include "state/name_table.hpp"
#include "state/sampler.hpp"
#include "state/surface.hpp"

namespace penumbra::state {

using TextureTarget = pipeline::TextureShape;
inline constexpr int kTextureTargetCount = 11;
inline constexpr int kCubeFaces = 6;

struct TextureTargetInfo {
  GLenum name;
  GLenum proxy;
  GLenum binding;       // The name under which glGet gives the bound texture.
  int call_dimensions;  // The N of the glTexImageND that defines it.
  int axes;             // How many of width, height and depth shrink from level to level.
  int max_size;
  int max_levels;
  Feature feature;
  bool is_array;
  bool is_multisample;
};

const TextureTargetInfo& target_info(TextureTarget target);
// A target of glBindTexture.
std::optional<TextureTarget> parse_texture_target(Api api, GLenum name);

// The size of the level that is `steps` after one of size `extent`.
Extent shrink(TextureTarget target, const Extent& extent, int steps);
// How many levels lead from that size down to a single texel.
int full_level_count(TextureTarget target, const Extent& extent);

// How texels are read for filtering (EXT_texture_sRGB_decode).
format::Format sampled_storage(const InternalFormat& format, const SamplerParameters& sampler);

// What glTexParameter sets. Plain data that may be copied; a change sets kDirtyTextures.
struct TextureParameters {
  SamplerParameters sampler;
  int base_level = 0;
  int max_level = 1000;
  std::array<GLenum, 4> swizzle{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
  GLenum depth_mode = GL_LUMINANCE;
  GLenum depth_stencil_mode = GL_DEPTH_COMPONENT;  // Which of the two a shader reads.
  bool generate_mipmap = false;
  float priority = 1;

  bool operator==(const TextureParameters&) const = default;
};

struct LevelRange {
  int first;
  int last;
};

// The part of a texture's storage that a view shows.
struct ViewRange {
  int first_level = 0;
  int levels = 0;
  int first_layer = 0;  // Each face of a cube counts.
  int layers = 0;
};

constexpr bool has_cube_faces(TextureTarget target) {
  return target == TextureTarget::kCube || target == TextureTarget::kCubeArray;
}

class Texture : public Object {
 public:
  Texture(GLuint object_name, TextureTarget target, Api api);

  [[nodiscard]] TextureTarget target() const { return target_; }
  [[nodiscard]] int faces() const { return target_ == TextureTarget::kCube ? kCubeFaces : 1; }

  // An undefined surface if there is none such. Defining a level invalidates references.
  [[nodiscard]] const Surface& surface(int level, int face = 0) const;
  [[nodiscard]] Surface& defined_surface(int level, int face = 0) {
    PENUMBRA_ASSERT(face < faces() && level * faces() + face < std::ssize(surfaces_));
    return surfaces_[level * faces() + face];
  }

  // A level with the faces of a cube as its layers. An undefined surface if they are not all alike.
  [[nodiscard]] Surface whole_level(int level) const;

  // Replaces a level by one that is as `description` says and holds zeros. Throws std::bad_alloc, changing nothing.
  void define(int level, int face, Surface description);
  // The same for a proxy, which has no texels.
  void describe(int level, int face, Surface description);
  // Replaces all levels, for good.
  void define_immutable(int levels, const Surface& base);
  // The same, by a range that an immutable texture has, in a format of the same class.
  void define_view(const Texture& origin, const InternalFormat& format, const ViewRange& range);
  void clear_levels();
  [[nodiscard]] int immutable_levels() const { return immutable_levels_; }  // 0 while it is mutable.

  // Within the storage that glTexStorage made, and how many levels that has.
  [[nodiscard]] const ViewRange& view_range() const { return view_range_; }
  [[nodiscard]] int storage_levels() const { return storage_levels_; }
  // Differs between any two textures, and changes whenever a level or the buffer is replaced.
  [[nodiscard]] uint64_t storage_stamp() const { return storage_stamp_; }

  void attach_buffer(BufferRange range, const InternalFormat& format);
  [[nodiscard]] const BufferRange& buffer_range() const { return buffer_range_; }
  [[nodiscard]] const InternalFormat& buffer_format() const { return *buffer_format_; }

  // The base level, and the last that mipmapping may use: q in GL 3.3, section 3.8.11.
  [[nodiscard]] LevelRange level_range() const;
  [[nodiscard]] const Surface& base_surface() const { return surface(level_range().first); }
  // The base level has texels, on every face alike.
  [[nodiscard]] bool is_base_complete() const;
  [[nodiscard]] bool is_mipmap_complete() const;
  // Whether a shader reads its stencil indices.
  [[nodiscard]] bool shows_stencil() const;
  [[nodiscard]] bool is_complete(const SamplerParameters& sampler, Api api) const;

  TextureParameters parameters;
  bool may_share_images = false;  // See shared_images.hpp.

 private:
  [[nodiscard]] bool level_matches(int level, const Surface& base, const Extent& extent) const;

  TextureTarget target_;
  std::vector<Surface> surfaces_;  // Level by level, and within a level by face.
  int immutable_levels_ = 0;
  uint64_t storage_stamp_;
  ViewRange view_range_;
  int storage_levels_ = 0;
  BufferRange buffer_range_;
  const InternalFormat* buffer_format_;
};

}  // namespace penumbra::state
