// The pairs of format and type (GL 3.3, tables 3.2, 3.3 and 3.5; ES 3.0, tables 3.2 and 3.3).
#include "state/client_format.hpp"

#include <algorithm>
#include <span>

namespace penumbra::state {
namespace {

using format::Components;
using format::PixelType;

constexpr Gates kDesktopContexts = kCoreContext | kCompatContext;
constexpr Gates kAllContexts = kDesktopContexts | kEsContext;

struct PixelFormatRow {
  GLenum name;
  Components components;
  bool integer;
  Gates contexts;
};

constexpr PixelFormatRow kPixelFormats[] = {
    {GL_RGBA, Components::kRgba, false, kAllContexts},
    {GL_RGB, Components::kRgb, false, kAllContexts},
    {GL_RG, Components::kRg, false, kAllContexts},
    {GL_RED, Components::kRed, false, kAllContexts},
    {GL_BGRA, Components::kBgra, false, kAllContexts},
    {GL_BGR, Components::kBgr, false, kDesktopContexts},
    {GL_GREEN, Components::kGreen, false, kDesktopContexts},
    {GL_BLUE, Components::kBlue, false, kDesktopContexts},
    {GL_ALPHA, Components::kAlpha, false, kAllContexts},
    {GL_LUMINANCE, Components::kLuminance, false, kCompatContext | kEsContext},
    {GL_LUMINANCE_ALPHA, Components::kLuminanceAlpha, false, kCompatContext | kEsContext},
    {GL_ABGR_EXT, Components::kAbgr, false, kDesktopContexts},
    {GL_DEPTH_COMPONENT, Components::kDepth, false, kAllContexts},
    {GL_DEPTH_STENCIL, Components::kDepthStencil, false, kAllContexts},
    {GL_STENCIL_INDEX, Components::kStencil, false, kAllContexts},
    {GL_COLOR_INDEX, Components::kStencil, false, kCompatContext},
    {GL_RGBA_INTEGER, Components::kRgba, true, kAllContexts},
    {GL_RGB_INTEGER, Components::kRgb, true, kAllContexts},
    {GL_RG_INTEGER, Components::kRg, true, kAllContexts},
    {GL_RED_INTEGER, Components::kRed, true, kAllContexts},
    {GL_BGRA_INTEGER, Components::kBgra, true, kDesktopContexts},
    {GL_BGR_INTEGER, Components::kBgr, true, kDesktopContexts},
    {GL_GREEN_INTEGER, Components::kGreen, true, kDesktopContexts},
    {GL_BLUE_INTEGER, Components::kBlue, true, kDesktopContexts},
    {GL_ALPHA_INTEGER, Components::kAlpha, true, kDesktopContexts},
    {GL_LUMINANCE_INTEGER_EXT, Components::kLuminance, true, kCompatContext},
    {GL_LUMINANCE_ALPHA_INTEGER_EXT, Components::kLuminanceAlpha, true, kCompatContext},
};

// Which formats a type goes with.
enum class Packing : uint8_t { kPlain, kPlainFloat, kRgb, kRgbFloat, kFourColors, kDepthStencil, kBits };

struct PixelTypeRow {
  GLenum name;
  PixelType type;
  Packing packing;
  Gates contexts;
};

constexpr PixelTypeRow kPixelTypes[] = {
    {GL_UNSIGNED_BYTE, PixelType::kUint8, Packing::kPlain, kAllContexts},
    {GL_BYTE, PixelType::kInt8, Packing::kPlain, kAllContexts},
    {GL_UNSIGNED_SHORT, PixelType::kUint16, Packing::kPlain, kAllContexts},
    {GL_SHORT, PixelType::kInt16, Packing::kPlain, kAllContexts},
    {GL_UNSIGNED_INT, PixelType::kUint32, Packing::kPlain, kAllContexts},
    {GL_INT, PixelType::kInt32, Packing::kPlain, kAllContexts},
    {GL_FLOAT, PixelType::kFloat, Packing::kPlainFloat, kAllContexts},
    {GL_HALF_FLOAT, PixelType::kHalf, Packing::kPlainFloat, kAllContexts},
    {GL_HALF_FLOAT_OES, PixelType::kHalf, Packing::kPlainFloat, kEsContext},
    {GL_UNSIGNED_BYTE_3_3_2, PixelType::k332, Packing::kRgb, kDesktopContexts},
    {GL_UNSIGNED_BYTE_2_3_3_REV, PixelType::k233Rev, Packing::kRgb, kDesktopContexts},
    {GL_UNSIGNED_SHORT_5_6_5, PixelType::k565, Packing::kRgb, kAllContexts},
    {GL_UNSIGNED_SHORT_5_6_5_REV, PixelType::k565Rev, Packing::kRgb, kDesktopContexts},
    {GL_UNSIGNED_SHORT_4_4_4_4, PixelType::k4444, Packing::kFourColors, kAllContexts},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, PixelType::k4444Rev, Packing::kFourColors, kAllContexts},
    {GL_UNSIGNED_SHORT_5_5_5_1, PixelType::k5551, Packing::kFourColors, kAllContexts},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, PixelType::k1555Rev, Packing::kFourColors, kAllContexts},
    {GL_UNSIGNED_INT_8_8_8_8, PixelType::k8888, Packing::kFourColors, kDesktopContexts},
    {GL_UNSIGNED_INT_8_8_8_8_REV, PixelType::k8888Rev, Packing::kFourColors, kDesktopContexts},
    {GL_UNSIGNED_INT_10_10_10_2, PixelType::k1010102, Packing::kFourColors, kDesktopContexts},
    {GL_UNSIGNED_INT_2_10_10_10_REV, PixelType::k2101010Rev, Packing::kFourColors, kAllContexts},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, PixelType::k10F11F11FRev, Packing::kRgbFloat, kAllContexts},
    {GL_UNSIGNED_INT_5_9_9_9_REV, PixelType::k5999Rev, Packing::kRgbFloat, kAllContexts},
    {GL_UNSIGNED_INT_24_8, PixelType::kDepth24Stencil8, Packing::kDepthStencil, kAllContexts},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, PixelType::kDepth32FStencil8, Packing::kDepthStencil, kAllContexts},
    {GL_BITMAP, PixelType::kUint8, Packing::kBits, kCompatContext},
};

template <typename Row, size_t kCount>
const Row* find_pixel_row(const Row (&rows)[kCount], Api api, GLenum name) {
  const Gates context = api == Api::kCore ? kCoreContext : api == Api::kCompat ? kCompatContext : kEsContext;
  const Row* row = std::ranges::find(rows, name, &Row::name);
  return row != std::end(rows) && (row->contexts & context) != 0 ? row : nullptr;
}

struct PairFault {
  GLenum code = GL_NO_ERROR;
  const char* cause = "";
};

PairFault pair_fault(Api api, const PixelFormatRow* format, const PixelTypeRow* type) {
  if (!format) return {GL_INVALID_ENUM, "format is not a pixel format"};
  if (!type) return {GL_INVALID_ENUM, "type is not a pixel type"};
  constexpr PairFault kMismatch{GL_INVALID_OPERATION, "the packed type does not suit format"};
  const Components components = format->components;
  switch (type->packing) {
    case Packing::kPlain:
    case Packing::kPlainFloat: {
      const GLenum code = api == Api::kEs ? GL_INVALID_OPERATION : GL_INVALID_ENUM;
      if (components == Components::kDepthStencil) return {code, "GL_DEPTH_STENCIL takes a packed depth-stencil type"};
      if (format->integer && type->packing == Packing::kPlainFloat) return {code, "integer pixels take no float type"};
      return {};
    }
    case Packing::kRgb:
      return components == Components::kRgb ? PairFault{} : kMismatch;
    case Packing::kRgbFloat:
      return format->name == GL_RGB ? PairFault{} : kMismatch;
    case Packing::kFourColors:
      return format::component_count(components) == 4 ? PairFault{} : kMismatch;
    case Packing::kDepthStencil:
      return components == Components::kDepthStencil ? PairFault{} : kMismatch;
    case Packing::kBits:
      return components == Components::kStencil ? PairFault{} : PairFault{GL_INVALID_ENUM, "GL_BITMAP takes indices"};
  }
  return {};
}

struct EsPairRow {
  GLenum sized;
  GLenum format;
  GLenum type;
};

// The first row of a pair is also what an unsized format becomes. A format's first row is its natural pair.
constexpr EsPairRow kEsPairs[] = {
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    {GL_BGRA8_EXT, GL_BGRA, GL_UNSIGNED_BYTE},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_SRGB8, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
    {GL_RGB16, GL_RGB, GL_UNSIGNED_SHORT},
    {GL_RG16, GL_RG, GL_UNSIGNED_SHORT},
    {GL_R16, GL_RED, GL_UNSIGNED_SHORT},
    {GL_RGBA16_SNORM, GL_RGBA, GL_SHORT},
    {GL_RGB16_SNORM, GL_RGB, GL_SHORT},
    {GL_RG16_SNORM, GL_RG, GL_SHORT},
    {GL_R16_SNORM, GL_RED, GL_SHORT},
    {GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4},
    {GL_RGBA4, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1},
    {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    {GL_RGBA16F, GL_RGBA, GL_FLOAT},
    {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE},
    {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},
    {GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT},
    {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
    {GL_RGB8_SNORM, GL_RGB, GL_BYTE},
    {GL_RGB32F, GL_RGB, GL_FLOAT},
    {GL_RGB16F, GL_RGB, GL_HALF_FLOAT},
    {GL_RGB16F, GL_RGB, GL_FLOAT},
    {GL_RGB8UI, GL_RGB_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RGB8I, GL_RGB_INTEGER, GL_BYTE},
    {GL_RGB16UI, GL_RGB_INTEGER, GL_UNSIGNED_SHORT},
    {GL_RGB16I, GL_RGB_INTEGER, GL_SHORT},
    {GL_RGB32UI, GL_RGB_INTEGER, GL_UNSIGNED_INT},
    {GL_RGB32I, GL_RGB_INTEGER, GL_INT},
    {GL_RG8_SNORM, GL_RG, GL_BYTE},
    {GL_RG32F, GL_RG, GL_FLOAT},
    {GL_RG16F, GL_RG, GL_HALF_FLOAT},
    {GL_RG16F, GL_RG, GL_FLOAT},
    {GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RG8I, GL_RG_INTEGER, GL_BYTE},
    {GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT},
    {GL_RG16I, GL_RG_INTEGER, GL_SHORT},
    {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
    {GL_RG32I, GL_RG_INTEGER, GL_INT},
    {GL_R8_SNORM, GL_RED, GL_BYTE},
    {GL_R32F, GL_RED, GL_FLOAT},
    {GL_R16F, GL_RED, GL_HALF_FLOAT},
    {GL_R16F, GL_RED, GL_FLOAT},
    {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE},
    {GL_R8I, GL_RED_INTEGER, GL_BYTE},
    {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
    {GL_R16I, GL_RED_INTEGER, GL_SHORT},
    {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    {GL_R32I, GL_RED_INTEGER, GL_INT},
    {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV},
    {GL_R11F_G11F_B10F, GL_RGB, GL_HALF_FLOAT},
    {GL_R11F_G11F_B10F, GL_RGB, GL_FLOAT},
    {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV},
    {GL_RGB9_E5, GL_RGB, GL_HALF_FLOAT},
    {GL_RGB9_E5, GL_RGB, GL_FLOAT},
    {GL_ALPHA8, GL_ALPHA, GL_UNSIGNED_BYTE},
    {GL_ALPHA16F_ARB, GL_ALPHA, GL_HALF_FLOAT},
    {GL_ALPHA32F_ARB, GL_ALPHA, GL_FLOAT},
    {GL_LUMINANCE8, GL_LUMINANCE, GL_UNSIGNED_BYTE},
    {GL_LUMINANCE16F_ARB, GL_LUMINANCE, GL_HALF_FLOAT},
    {GL_LUMINANCE32F_ARB, GL_LUMINANCE, GL_FLOAT},
    {GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
    {GL_LUMINANCE_ALPHA16F_ARB, GL_LUMINANCE_ALPHA, GL_HALF_FLOAT},
    {GL_LUMINANCE_ALPHA32F_ARB, GL_LUMINANCE_ALPHA, GL_FLOAT},
    {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
};

}  // namespace

std::optional<ClientFormat> find_client_format(Api api, GLenum format, GLenum type) {
  const PixelFormatRow* format_row = find_pixel_row(kPixelFormats, api, format);
  const PixelTypeRow* type_row = find_pixel_row(kPixelTypes, api, type);
  if (!format_row || !type_row || pair_fault(api, format_row, type_row).code != GL_NO_ERROR) return std::nullopt;
  return ClientFormat{format, type, {format_row->components, type_row->type, format_row->integer}};
}

std::optional<ClientFormat> parse_client_format(Context& ctx, GLenum format, GLenum type) {
  const Api api = ctx.api();
  const std::optional<ClientFormat> result = find_client_format(api, format, type);
  if (!result) {
    const PairFault fault =
        pair_fault(api, find_pixel_row(kPixelFormats, api, format), find_pixel_row(kPixelTypes, api, type));
    ctx.error(fault.code, fault.cause);
  }
  return result;
}

bool check_formats_agree(Context& ctx, const InternalFormat& internal, const ClientFormat& client) {
  if ((client.format == GL_STENCIL_INDEX) != (internal.base == GL_STENCIL_INDEX))
    return ctx.fail(GL_INVALID_OPERATION, "only one of the texture and the pixels holds stencil indices alone");
  if (internal.has_depth() != client.has_depth()) {
    return ctx.fail(GL_INVALID_OPERATION, "only one of the texture and the pixels holds depth");
  }
  return internal.is_integer() == client.layout.integer ||
         ctx.fail(GL_INVALID_OPERATION, "only one of the texture and the pixels holds integers");
}

const InternalFormat* es_effective_format(GLenum internal_format, const ClientFormat& client) {
  const GLenum type = client.type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : client.type;
  const bool is_unsized = internal_format == client.format && !client.layout.integer;
  if (is_unsized && client.is_color() && (type == GL_UNSIGNED_SHORT || type == GL_SHORT)) return nullptr;
  for (const EsPairRow& row : kEsPairs) {
    if (row.format != client.format || row.type != type || (!is_unsized && row.sized != internal_format)) continue;
    return &*std::ranges::find(internal_formats(), row.sized, &InternalFormat::name);
  }
  return nullptr;
}

ClientFormat natural_client_format(Api api, const InternalFormat& internal) {
  const EsPairRow* row = std::ranges::find(kEsPairs, internal.name, &EsPairRow::sized);
  if (row != std::end(kEsPairs)) {
    if (const std::optional<ClientFormat> found = find_client_format(api, row->format, row->type)) return *found;
  }
  if (!internal.is_integer()) return {GL_RGBA, GL_FLOAT, {Components::kRgba, PixelType::kFloat}};
  if (internal.info().kind == format::Kind::kSint) {
    return {GL_RGBA_INTEGER, GL_INT, {Components::kRgba, PixelType::kInt32, true}};
  }
  return {GL_RGBA_INTEGER, GL_UNSIGNED_INT, {Components::kRgba, PixelType::kUint32, true}};
}

}  // namespace penumbra::state
