// The one device, this machine's CPU.
#include "egl/commands.hpp"

namespace penumbra::egl {
namespace {

void check_device(EGLDeviceEXT device) {
  if (device != the_device()) fail(EGL_BAD_DEVICE_EXT, "there is no such device");
}

}  // namespace

EGLDeviceEXT the_device() {
  static char unique_address = 0;
  return &unique_address;
}

EGLBoolean query_devices(EGLint capacity, EGLDeviceEXT* devices, EGLint* count) {
  if (devices && capacity <= 0) fail(EGL_BAD_PARAMETER, "the array has no room for a device");
  result(count) = 1;
  if (devices) devices[0] = the_device();
  return EGL_TRUE;
}

EGLBoolean query_device_attrib(EGLDeviceEXT device, EGLint attribute, EGLAttrib* /*value*/) {
  check_device(device);
  fail_attribute(attribute);
}

const char* query_device_string(EGLDeviceEXT device, EGLint name) {
  check_device(device);
  // Programs that choose between devices know a CPU by the Mesa extension.
  if (name == EGL_EXTENSIONS) return "EGL_EXT_device_query_name EGL_MESA_device_software";
  if (name == EGL_VENDOR || name == EGL_RENDERER_EXT) return "Penumbra";
  fail(EGL_BAD_PARAMETER, "a device has no such string");
}

}  // namespace penumbra::egl
