// What every example needs and none is about: a context with no window, and a way to save its picture.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>     // IWYU pragma: export
#include <GL/glext.h>  // IWYU pragma: export

#include <string_view>

enum class Profile : bool { kCompatibility, kCore };

// Makes a GL 3.3 context current, with colour and depth buffers of that size.
void open_context(Profile profile, int width, int height);

// Writes the colour buffer as a PNG file. Ends the program if that fails, or if GL has reported an error.
void save_picture(const char* path);

[[noreturn]] void fail(std::string_view message);
