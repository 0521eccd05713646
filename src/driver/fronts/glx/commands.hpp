// GLX's commands, each named after its entry point. They refuse by calling fail().
#pragma once

#include "glx/objects.hpp"

namespace penumbra::glx {

// config.cpp
GLXFBConfig* get_fb_configs(Display* display, int screen, int* count);
GLXFBConfig* choose_fb_config(Display* display, int screen, const int* attributes, int* count);
int get_fb_config_attrib(Display* display, GLXFBConfig config, int attribute, int* value);
XVisualInfo* get_visual_from_fb_config(Display* display, GLXFBConfig config);
XVisualInfo* choose_visual(Display* display, int screen, int* attributes);
int get_config(Display* display, XVisualInfo* visual, int attribute, int* value);

// context.cpp
GLXContext create_context(Display* display, XVisualInfo* visual, GLXContext share, Bool direct);
GLXContext create_new_context(Display* display, GLXFBConfig config, int render_type, GLXContext share, Bool direct);
GLXContext create_context_attribs(Display* display, GLXFBConfig config, GLXContext share, Bool direct,
                                  const int* attributes);
void destroy_context(Display* display, GLXContext context);
void copy_context(Display* display, GLXContext source, GLXContext destination, unsigned long mask);
Bool is_direct(Display* display, GLXContext context);
int query_context(Display* display, GLXContext context, int attribute, int* value);
Bool make_current(Display* display, GLXDrawable drawable, GLXContext context);
Bool make_context_current(Display* display, GLXDrawable draw, GLXDrawable read, GLXContext context);
void wait_gl();
void wait_x();

// drawable.cpp
GLXWindow create_window(Display* display, GLXFBConfig config, Window x_window, const int* attributes);
GLXPixmap create_pixmap(Display* display, GLXFBConfig config, Pixmap pixmap, const int* attributes);
GLXPixmap create_glx_pixmap(Display* display, XVisualInfo* visual, Pixmap pixmap);
GLXPbuffer create_pbuffer(Display* display, GLXFBConfig config, const int* attributes);
void destroy_window(Display* display, GLXWindow drawable);
void destroy_pixmap(Display* display, GLXPixmap drawable);
void destroy_pbuffer(Display* display, GLXPbuffer drawable);
void query_drawable(Display* display, GLXDrawable drawable, int attribute, unsigned* value);
void select_event(Display* display, GLXDrawable drawable, unsigned long mask);
void get_selected_event(Display* display, GLXDrawable drawable, unsigned long* mask);
void swap_buffers(Display* display, GLXDrawable drawable);

// font.cpp
void use_x_font(Font font, int first, int count, int first_list);

}  // namespace penumbra::glx
