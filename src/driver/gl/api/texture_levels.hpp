// The checks and steps that all commands which define, change or read a texture's level have in common.
#pragma once

#include <optional>

#include "api/common.hpp"
#include "api/variants.hpp"
#include "state/surface.hpp"
#include "state/texture.hpp"

namespace penumbra::api {

// What a target such as GL_TEXTURE_CUBE_MAP_POSITIVE_X or GL_PROXY_TEXTURE_2D names.
struct ImageTarget {
  TextureTarget target = TextureTarget::k2D;
  int face = 0;
  bool is_proxy = false;
  std::shared_ptr<Texture> named;  // By direct state access. A cube map's faces are then its layers.

  [[nodiscard]] const TextureTargetInfo& info() const { return target_info(target); }
  [[nodiscard]] Texture& texture(Context& ctx) const;
  [[nodiscard]] bool has_all_faces() const { return named && target == TextureTarget::kCube; }
  [[nodiscard]] int dimensions() const { return has_all_faces() ? 3 : info().call_dimensions; }
  [[nodiscard]] Surface surface(Context& ctx, GLint level) const;
  // Whether glGetTexImage takes it.
  [[nodiscard]] bool holds_pixels() const {
    return !is_proxy && !info().is_multisample && target != TextureTarget::kBuffer;
  }
};

enum class Proxies : bool { kRefused, kAllowed };

// Raises no error. A cube map is named by a face or by its proxy.
std::optional<ImageTarget> find_image_target(Api api, GLenum name);
// Either of those, or a texture's name. Nothing after an error.
std::optional<ImageTarget> find_image_target(Context& ctx, Selector which);
// The same for what glTexImageND takes, with N = `dimensions`.
std::optional<ImageTarget> parse_image_target(Context& ctx, Selector which, int dimensions, Proxies proxies);
// Raises the error for a texture whose target a command does not take.
std::nullopt_t refuse_target(Context& ctx, Selector which);
// The texture bound to a target of glBindTexture, or that of a name. Null after an error.
Texture* find_texture(Context& ctx, Selector which);
bool is_proxy_target(Context& ctx, GLenum name);

bool check_level(Context& ctx, TextureTarget target, GLint level);

// The thickness of a border along each axis of a surface.
Offset border_thickness(TextureTarget target, int border);
// A surface's size as GL states it: with its border, and with the layers of a 1D array as its height.
Extent stated_extent(TextureTarget target, const Surface& surface);

struct LevelRequest {
  ImageTarget at;
  GLint level;
  const InternalFormat& format;
  Extent extent;  // As stated.
  GLint border = 0;
  int samples = 0;
};

// Checks the request, and returns the surface to define. Nothing after an error, or for a proxy, which it has set.
std::optional<Surface> plan_level(Context& ctx, const LevelRequest& request);
// Returns the new level, which holds zeros.
Surface& define_level(Context& ctx, const ImageTarget& at, GLint level, Surface description);

// A box of a defined level, less what lies in the border.
struct LevelBox {
  Surface surface;
  Offset offset;
  Extent extent;
  Offset skipped;  // How many of the stated box's first texels lie in the border.
};

// Checks a stated box.
std::optional<LevelBox> find_level_box(Context& ctx, const ImageTarget& at, GLint level, Offset offset, Extent extent,
                                       GLenum error_if_outside = GL_INVALID_VALUE);
// Whether a box of a compressed format is made of whole blocks; raises `error` if not.
bool check_whole_blocks(Context& ctx, const LevelBox& box, GLenum error = GL_INVALID_OPERATION);
LevelBox whole_level(TextureTarget target, const Surface& surface);

// Whether uncompressed texels can be stored in that format; raises GL_INVALID_OPERATION if not.
bool check_encodable(Context& ctx, const InternalFormat& format);

// After texels were written to the box: brings its blocks, and automatic mipmaps, up to date.
void finish_level_write(Context& ctx, const ImageTarget& at, GLint level, const LevelBox& box);

}  // namespace penumbra::api
