// The Khronos types and enumerants.
#pragma once

#include <GL/gl.h>     // IWYU pragma: export
#include <GL/glext.h>  // IWYU pragma: export

// Enumerants of OpenGL ES extensions, whose header cannot be included beside the desktop's.
#define GL_HALF_FLOAT_OES 0x8D61
#define GL_ETC1_RGB8_OES 0x8D64
#define GL_BGRA8_EXT 0x93A1
#define GL_PRIMITIVE_BOUNDING_BOX 0x92BE
#define GL_MULTISAMPLE_LINE_WIDTH_RANGE 0x9381
#define GL_MULTISAMPLE_LINE_WIDTH_GRANULARITY 0x9382
