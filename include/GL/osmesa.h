/* The OSMesa interface: OpenGL that draws into a program's own memory. Link with -lOSMesa, which also exports gl*. */
#ifndef OSMESA_H
#define OSMESA_H

#include <GL/gl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The revision of the interface, which programs test before they call OSMesaCreateContextAttribs. */
#define OSMESA_MAJOR_VERSION 11
#define OSMESA_MINOR_VERSION 2
#define OSMESA_PATCH_VERSION 0

/* Orders of channels in memory. A context cannot be made for OSMESA_COLOR_INDEX. */
#define OSMESA_COLOR_INDEX GL_COLOR_INDEX
#define OSMESA_RGBA GL_RGBA
#define OSMESA_BGRA 0x1
#define OSMESA_ARGB 0x2
#define OSMESA_RGB GL_RGB
#define OSMESA_BGR 0x4
#define OSMESA_RGB_565 0x5

/* For OSMesaPixelStore and OSMesaGetIntegerv. */
#define OSMESA_ROW_LENGTH 0x10 /* In pixels; 0, the default, means the width. */
#define OSMESA_Y_UP 0x11       /* 1, the default, puts the bottom row first. */

/* For OSMesaGetIntegerv. */
#define OSMESA_WIDTH 0x20
#define OSMESA_HEIGHT 0x21
#define OSMESA_FORMAT 0x22
#define OSMESA_TYPE 0x23
#define OSMESA_MAX_WIDTH 0x24
#define OSMESA_MAX_HEIGHT 0x25

/* For OSMesaCreateContextAttribs, which also takes OSMESA_FORMAT. */
#define OSMESA_DEPTH_BITS 0x30
#define OSMESA_STENCIL_BITS 0x31
#define OSMESA_ACCUM_BITS 0x32
#define OSMESA_PROFILE 0x33
#define OSMESA_CORE_PROFILE 0x34
#define OSMESA_COMPAT_PROFILE 0x35
#define OSMESA_CONTEXT_MAJOR_VERSION 0x36
#define OSMESA_CONTEXT_MINOR_VERSION 0x37

typedef struct osmesa_context* OSMesaContext;
typedef void (*OSMESAproc)(void);

/* Each gives NULL if the request cannot be met. The first has 24 bits of depth and 8 of stencil. `attributes` holds
   pairs of a name and a value, and ends with 0. */
OSMesaContext OSMesaCreateContext(GLenum format, OSMesaContext share);
OSMesaContext OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits, GLint accumulation_bits,
                                     OSMesaContext share);
OSMesaContext OSMesaCreateContextAttribs(const int* attributes, OSMesaContext share);
void OSMesaDestroyContext(OSMesaContext context);

/* `pixels` receives the picture at each glFlush and glFinish. `type` is GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT or GL_FLOAT,
   or GL_UNSIGNED_SHORT_5_6_5 for OSMESA_RGB_565. A null context with null pixels releases the current one. */
GLboolean OSMesaMakeCurrent(OSMesaContext context, void* pixels, GLenum type, GLsizei width, GLsizei height);
OSMesaContext OSMesaGetCurrentContext(void);

void OSMesaPixelStore(GLint name, GLint value);
void OSMesaGetIntegerv(GLint name, GLint* value);

GLboolean OSMesaGetColorBuffer(OSMesaContext context, GLint* width, GLint* height, GLint* format, void** pixels);
/* A value has 16 bits of depth, or 24 with the stencil above them. The context owns the memory. */
GLboolean OSMesaGetDepthBuffer(OSMesaContext context, GLint* width, GLint* height, GLint* value_size, void** values);

OSMESAproc OSMesaGetProcAddress(const char* name);

/* Whether fragment colours are clamped even in a buffer of floats. */
void OSMesaColorClamp(GLboolean enable);
/* Penumbra has no post-processing filters, so this has no effect. */
void OSMesaPostprocess(OSMesaContext context, const char* filter, unsigned enable);

#ifdef __cplusplus
}
#endif

#endif
