// From GLSL source to a program.
#pragma once

#include "support/offscreen.hpp"

// Ends the program with the compiler's log if the source has a mistake.
GLuint link_program(const char* vertex_source, const char* fragment_source);
