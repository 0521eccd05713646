// glPixelStore, glPixelTransfer and the pixel maps (GL 3.3 compatibility, sections 3.7.1 and 3.7.3).
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "api/recording.hpp"
#include "api/variants.hpp"
#include "format/channel.hpp"
#include "state/client_pixels.hpp"
#include "state/pixel_parameters.hpp"

namespace penumbra::api {
namespace {

void set_store_mode(Context& ctx, GLenum pname, double value) {
  const PixelParameter parameter = find_store_parameter(ctx, pname);
  if (!parameter) return ctx.error(GL_INVALID_ENUM, "pname is not a pixel storage mode");
  const GLint count = round_to_int(value);
  if (parameter.integer && count < 0) return ctx.error(GL_INVALID_VALUE, "the value is negative");
  const bool is_alignment = pname == GL_PACK_ALIGNMENT || pname == GL_UNPACK_ALIGNMENT;
  if (is_alignment && (count > 8 || !std::has_single_bit(static_cast<unsigned>(count)))) {
    return ctx.error(GL_INVALID_VALUE, "an alignment is 1, 2, 4 or 8");
  }
  parameter.set(value);
}

void set_transfer_mode(Context& ctx, GLenum pname, double value) {
  const PixelParameter parameter = find_transfer_parameter(ctx, pname);
  if (!parameter) return ctx.error(GL_INVALID_ENUM, "pname is not a pixel transfer mode");
  parameter.set(value);
}

bool check_map_name(Context& ctx, GLenum map) {
  return map - GL_PIXEL_MAP_I_TO_I < kPixelMapCount || ctx.fail(GL_INVALID_ENUM, "map is not a pixel map");
}

bool map_gives_indices(GLenum map) { return map <= GL_PIXEL_MAP_S_TO_S; }

template <typename T>
void set_pixel_map(Context& ctx, GLenum map, GLsizei size, const T* values) {
  if (!check_map_name(ctx, map)) return;
  if (size < 1 || size > kMaxPixelMapTable) {
    return ctx.error(GL_INVALID_VALUE, "mapsize is not from 1 to GL_MAX_PIXEL_MAP_TABLE");
  }
  if (map <= GL_PIXEL_MAP_I_TO_A && !std::has_single_bit(static_cast<unsigned>(size))) {
    return ctx.error(GL_INVALID_VALUE, "the size of a map from indices is a power of two");
  }
  const std::byte* bytes = open_source_bytes(ctx, values, size * sizeof(T), sizeof(T)).value_or(nullptr);
  if (!bytes) return;
  std::vector<T> given(size);
  std::memcpy(given.data(), bytes, size * sizeof(T));
  std::vector<float> entries(size);
  std::ranges::transform(given, entries.begin(), [&](T value) {
    return map_gives_indices(map) ? static_cast<float>(value) : format::saturate(normalized_float(value));
  });
  ctx.pixel_store().maps[map - GL_PIXEL_MAP_I_TO_I].values = std::move(entries);
}

template <typename T>
void record_pixel_map(Context& ctx, GLenum map, GLsizei size, const T* values) {
  const bool is_legal = size > 0 && size <= kMaxPixelMapTable;
  KeptPixels kept(ctx, values, is_legal ? size * static_cast<GLsizei>(sizeof(T)) : 0);
  record_action(ctx, Gating::kOutsidePrimitives, [map, size, kept = std::move(kept)](Context& later) {
    const TightUnpacking tight(later);
    set_pixel_map(later, map, size, static_cast<const T*>(kept.data()));
  });
}

template <typename T>
T stated_map_entry(GLenum map, float entry) {
  if constexpr (std::is_floating_point_v<T>) {
    return entry;
  } else {
    const double scale = map_gives_indices(map) ? 1.0 : std::numeric_limits<T>::max();
    return static_cast<T>(std::llround(entry * scale));
  }
}

template <typename T>
void read_pixel_map(Context& ctx, GLenum map, T* values, size_t size_limit) {
  if (!check_map_name(ctx, map)) return;
  const std::vector<float>& entries = ctx.pixel_store().map(map);
  std::byte* bytes =
      open_destination_bytes(ctx, values, entries.size() * sizeof(T), sizeof(T), size_limit).value_or(nullptr);
  for (size_t index = 0; bytes && index < entries.size(); ++index) {
    const T value = stated_map_entry<T>(map, entries[index]);
    std::memcpy(bytes + index * sizeof(T), &value, sizeof(T));
  }
}

}  // namespace

void pixel_storei(Context& ctx, GLenum pname, GLint value) { set_store_mode(ctx, pname, value); }
void pixel_storef(Context& ctx, GLenum pname, GLfloat value) { set_store_mode(ctx, pname, value); }
void pixel_transferi(Context& ctx, GLenum pname, GLint value) { set_transfer_mode(ctx, pname, value); }
void pixel_transferf(Context& ctx, GLenum pname, GLfloat value) { set_transfer_mode(ctx, pname, value); }

void pixel_mapfv(Context& ctx, GLenum map, GLsizei size, const GLfloat* values) {
  set_pixel_map(ctx, map, size, values);
}

void pixel_mapuiv(Context& ctx, GLenum map, GLsizei size, const GLuint* values) {
  set_pixel_map(ctx, map, size, values);
}

void pixel_mapusv(Context& ctx, GLenum map, GLsizei size, const GLushort* values) {
  set_pixel_map(ctx, map, size, values);
}

void record_pixel_mapfv(Context& ctx, GLenum map, GLsizei size, const GLfloat* values) {
  record_pixel_map(ctx, map, size, values);
}

void record_pixel_mapuiv(Context& ctx, GLenum map, GLsizei size, const GLuint* values) {
  record_pixel_map(ctx, map, size, values);
}

void record_pixel_mapusv(Context& ctx, GLenum map, GLsizei size, const GLushort* values) {
  record_pixel_map(ctx, map, size, values);
}

void get_pixel_mapfv(Context& ctx, GLenum map, GLfloat* values) { read_pixel_map(ctx, map, values, kNoSizeLimit); }

void get_pixel_mapuiv(Context& ctx, GLenum map, GLuint* values) { read_pixel_map(ctx, map, values, kNoSizeLimit); }

void get_pixel_mapusv(Context& ctx, GLenum map, GLushort* values) { read_pixel_map(ctx, map, values, kNoSizeLimit); }

void getn_pixel_mapfv(Context& ctx, GLenum map, GLsizei size, GLfloat* values) {
  read_pixel_map(ctx, map, values, std::max(size, 0));
}

void getn_pixel_mapuiv(Context& ctx, GLenum map, GLsizei size, GLuint* values) {
  read_pixel_map(ctx, map, values, std::max(size, 0));
}

void getn_pixel_mapusv(Context& ctx, GLenum map, GLsizei size, GLushort* values) {
  read_pixel_map(ctx, map, values, std::max(size, 0));
}

}  // namespace penumbra::api
