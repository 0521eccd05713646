// EGL's commands, each named after its entry point. They refuse by calling fail().
#pragma once

#include "egl/errors.hpp"

namespace penumbra::egl {

// display.cpp
EGLDisplay get_platform_display(EGLenum platform, void* native, const EGLAttrib* attributes);
const char* platform_extensions();
EGLBoolean initialize(EGLDisplay handle, EGLint* major, EGLint* minor);
EGLBoolean terminate(EGLDisplay handle);
const char* query_string(EGLDisplay handle, EGLint name);
EGLBoolean query_display_attrib(EGLDisplay handle, EGLint attribute, EGLAttrib* value);
EGLint label_object(EGLDisplay handle, EGLenum type, EGLObjectKHR object, EGLLabelKHR label);

// device.cpp
EGLDeviceEXT the_device();
EGLBoolean query_devices(EGLint capacity, EGLDeviceEXT* devices, EGLint* count);
EGLBoolean query_device_attrib(EGLDeviceEXT device, EGLint attribute, EGLAttrib* value);
const char* query_device_string(EGLDeviceEXT device, EGLint name);

// config.cpp
EGLBoolean get_configs(EGLDisplay handle, EGLConfig* configs, EGLint capacity, EGLint* count);
EGLBoolean choose_config(EGLDisplay handle, const EGLint* attributes, EGLConfig* configs, EGLint capacity,
                         EGLint* count);
EGLBoolean get_config_attrib(EGLDisplay handle, EGLConfig config, EGLint attribute, EGLint* value);

// context.cpp
EGLBoolean bind_api(EGLenum api);
EGLContext create_context(EGLDisplay handle, EGLConfig config, EGLContext share, const EGLint* attributes);
EGLBoolean destroy_context(EGLDisplay handle, EGLContext context);
EGLBoolean make_current(EGLDisplay handle, EGLSurface draw, EGLSurface read, EGLContext context);
EGLBoolean query_context(EGLDisplay handle, EGLContext context, EGLint attribute, EGLint* value);
EGLBoolean release_thread();
EGLBoolean wait_client();
EGLBoolean wait_native(EGLint engine);

// surface.cpp; Value is EGLint or EGLAttrib.
EGLSurface create_pbuffer_surface(EGLDisplay handle, EGLConfig config, const EGLint* attributes);
EGLSurface create_window_surface(EGLDisplay handle, EGLConfig config, EGLNativeWindowType x_window,
                                 const EGLint* attributes);
template <class Value>
EGLSurface create_platform_window_surface(EGLDisplay handle, EGLConfig config, void* x_window, const Value* attributes);
EGLSurface create_pixmap_surface(EGLDisplay handle, EGLConfig config, EGLNativePixmapType pixmap,
                                 const EGLint* attributes);
template <class Value>
EGLSurface create_platform_pixmap_surface(EGLDisplay handle, EGLConfig config, void* pixmap, const Value* attributes);
EGLSurface create_pbuffer_from_client_buffer(EGLDisplay handle, EGLenum type, EGLClientBuffer buffer, EGLConfig config,
                                             const EGLint* attributes);
EGLBoolean copy_buffers(EGLDisplay handle, EGLSurface surface, EGLNativePixmapType pixmap);
EGLBoolean destroy_surface(EGLDisplay handle, EGLSurface surface);
EGLBoolean query_surface(EGLDisplay handle, EGLSurface surface, EGLint attribute, EGLint* value);
EGLBoolean surface_attrib(EGLDisplay handle, EGLSurface surface, EGLint attribute, EGLint value);
EGLBoolean swap_buffers(EGLDisplay handle, EGLSurface surface);
EGLBoolean swap_interval(EGLDisplay handle, EGLint interval);

// pbuffer_textures.cpp
EGLBoolean bind_tex_image(EGLDisplay handle, EGLSurface surface, EGLint buffer);
EGLBoolean release_tex_image(EGLDisplay handle, EGLSurface surface, EGLint buffer);

// image.cpp
template <class Value>
EGLImage create_image(EGLDisplay handle, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                      const Value* attributes);
EGLBoolean destroy_image(EGLDisplay handle, EGLImage image);

// sync.cpp
template <class Value>
EGLSync create_sync(EGLDisplay handle, EGLenum type, const Value* attributes);
EGLBoolean destroy_sync(EGLDisplay handle, EGLSync sync);
EGLint client_wait_sync(EGLDisplay handle, EGLSync sync, EGLint flags, EGLTime timeout);
template <class Result>
Result wait_sync(EGLDisplay handle, EGLSync sync, EGLint flags);
template <class Value>
EGLBoolean get_sync_attrib(EGLDisplay handle, EGLSync sync, EGLint attribute, Value* value);

}  // namespace penumbra::egl
