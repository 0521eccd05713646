// glXUseXFont: the server draws each glyph, and a display list keeps it as a bitmap.
#include <cstdint>
#include <vector>

#include "dispatch/front.hpp"
#include "glx/commands.hpp"

namespace penumbra::glx {
namespace {

template <class... Arguments>
void call_gl(const char* name, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(dispatch::find_function(name))(arguments...);
}

// Null if the font lacks the character.
const XCharStruct* glyph_metrics(const XFontStruct& font, unsigned code) {
  const unsigned row = code >> 8;
  const unsigned column = code & 0xFF;
  if (row < font.min_byte1 || row > font.max_byte1) return nullptr;
  if (column < font.min_char_or_byte2 || column > font.max_char_or_byte2) return nullptr;
  if (!font.per_char) return &font.max_bounds;
  const unsigned columns = font.max_char_or_byte2 - font.min_char_or_byte2 + 1;
  return &font.per_char[(row - font.min_byte1) * columns + column - font.min_char_or_byte2];
}

// As glBitmap takes it by default: the bottom row first, the left pixel in the top bit, rows of whole words.
std::vector<GLubyte> draw_glyph(Display* display, Font font, unsigned code, const XCharStruct& metrics) {
  const int width = metrics.rbearing - metrics.lbearing;
  const int height = metrics.ascent + metrics.descent;
  if (width <= 0 || height <= 0) return {};
  const int pitch = (width + 31) / 32 * 4;
  std::vector<GLubyte> bits(static_cast<size_t>(pitch) * height);

  const Pixmap pixmap = PENUMBRA_X11(XCreatePixmap)(display, DefaultRootWindow(display), width, height, 1);
  XGCValues values{.foreground = 0, .font = font};
  GC pen = PENUMBRA_X11(XCreateGC)(display, pixmap, GCForeground | GCFont, &values);
  PENUMBRA_X11(XFillRectangle)(display, pixmap, pen, 0, 0, width, height);
  PENUMBRA_X11(XSetForeground)(display, pen, 1);
  const XChar2b character{static_cast<uint8_t>(code >> 8), static_cast<uint8_t>(code)};
  PENUMBRA_X11(XDrawString16)(display, pixmap, pen, -metrics.lbearing, metrics.ascent, &character, 1);
  if (XImage* image = PENUMBRA_X11(XGetImage)(display, pixmap, 0, 0, width, height, 1, XYPixmap)) {
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x)
        if (XGetPixel(image, x, height - 1 - y) != 0) bits[y * pitch + x / 8] |= 0x80 >> (x % 8);
    XDestroyImage(image);
  }
  PENUMBRA_X11(XFreeGC)(display, pen);
  PENUMBRA_X11(XFreePixmap)(display, pixmap);
  return bits;
}

void record_glyph(Display* display, const XFontStruct& font, unsigned code) {
  const XCharStruct* metrics = glyph_metrics(font, code);
  if (!metrics) return;
  const std::vector<GLubyte> bits = draw_glyph(display, font.fid, code, *metrics);
  const GLsizei width = bits.empty() ? 0 : metrics->rbearing - metrics->lbearing;
  const GLsizei height = bits.empty() ? 0 : metrics->ascent + metrics->descent;
  call_gl("glBitmap", width, height, static_cast<GLfloat>(-metrics->lbearing), static_cast<GLfloat>(metrics->descent),
          static_cast<GLfloat>(metrics->width), 0.0F, bits.data());
}

void reset_unpacking() {
  for (const GLenum name : {GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS})
    call_gl("glPixelStorei", name, GLint{0});
  call_gl("glPixelStorei", GLenum{GL_UNPACK_ALIGNMENT}, GLint{4});
  call_gl("glBindBuffer", GLenum{GL_PIXEL_UNPACK_BUFFER}, GLuint{0});
}

}  // namespace

void use_x_font(Font font, int first, int count, int first_list) {
  const Context* context = current_context();
  if (!context || !context->gl().is_compat()) return;
  if (context->gl().gates() & state::kCompilingList) fail(GlxError::kContextState);
  check_current_window();
  Display* display = context->display;
  XFontStruct* description = PENUMBRA_X11(XQueryFont)(display, font);
  if (!description) fail(BadFont, font);
  call_gl("glPushClientAttrib", GLbitfield{GL_CLIENT_PIXEL_STORE_BIT});
  reset_unpacking();
  for (int index = 0; index < count; ++index) {
    call_gl("glNewList", static_cast<GLuint>(first_list) + index, GLenum{GL_COMPILE});
    record_glyph(display, *description, static_cast<unsigned>(first) + index);
    call_gl("glEndList");
  }
  call_gl("glPopClientAttrib");
  PENUMBRA_X11(XFreeFontInfo)(nullptr, description, 1);
}

}  // namespace penumbra::glx
