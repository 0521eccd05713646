// The `format` and `type` by which a program describes its pixels, and the internal formats that they suit.
#pragma once

#include <cstddef>
#include <optional>

#include "format/pixel_layout.hpp"
#include "state/context.hpp"
#include "state/gl.hpp"
#include "state/internal_format.hpp"

namespace penumbra::state {

struct ClientFormat {
  GLenum format = GL_RGBA;
  GLenum type = GL_UNSIGNED_BYTE;
  format::PixelLayout layout;  // Colour indices are laid out as stencil indices are.

  [[nodiscard]] bool is_bitmap() const { return type == GL_BITMAP; }
  [[nodiscard]] bool has_depth() const { return format == GL_DEPTH_COMPONENT || format == GL_DEPTH_STENCIL; }
  [[nodiscard]] bool has_stencil() const { return format == GL_STENCIL_INDEX || format == GL_DEPTH_STENCIL; }
  [[nodiscard]] bool is_color() const { return !has_depth() && !has_stencil(); }
};

// That of glBitmap and glPolygonStipple.
inline constexpr ClientFormat kBitmapFormat{GL_COLOR_INDEX, GL_BITMAP, {format::Components::kStencil}};

// Raises the error, and gives nothing, unless the context's API has that pair.
std::optional<ClientFormat> parse_client_format(Context& ctx, GLenum format, GLenum type);
// The same without an error.
std::optional<ClientFormat> find_client_format(Api api, GLenum format, GLenum type);

// Whether a texture of that format may take or give such pixels; raises GL_INVALID_OPERATION if not.
bool check_formats_agree(Context& ctx, const InternalFormat& internal, const ClientFormat& client);

// The sized format that ES stores such pixels in (ES 3.0, tables 3.2, 3.3 and 3.12); null if they do not go together.
const InternalFormat* es_effective_format(GLenum internal_format, const ClientFormat& client);

// The pair that glReadPixels serves fastest, which ES accepts beside its standard one.
ClientFormat natural_client_format(Api api, const InternalFormat& internal);

}  // namespace penumbra::state
