#include "osmesa/functions.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "dispatch/front.hpp"
#include "exec/queue.hpp"
#include "osmesa/client_buffer.hpp"
#include "resource/image.hpp"
#include "window/context.hpp"
#include "window/handles.hpp"

namespace penumbra::osmesa {
namespace {

struct Context final : window::Context {
  using window::Context::Context;

  Order order = Order::kRgba;
  window::BufferFormat buffers;
  ClientBuffer client;
  std::shared_ptr<window::Surface> surface;  // Null until the context is first made current.
};

struct Wishes {
  window::ContextRequest request{.core_profile = false};
  Order order = Order::kRgba;
  int depth_bits = 0;
  int stencil_bits = 0;
  int accumulation_bits = 0;
};

window::Handles<Context>& contexts() { return window::process_wide<window::Handles<Context>>(); }

Context* get_current_context() { return dynamic_cast<Context*>(window::Context::current()); }

void* create(const Wishes& wishes, void* share) {
  const std::shared_ptr<Context> sharing = contexts().find(share);
  if ((share && !sharing) || !window::refusal(wishes.request).empty()) return nullptr;
  if (wishes.order != Order::kRgb565 && !client_format(wishes.order, GL_UNSIGNED_BYTE)) return nullptr;
  if (wishes.depth_bits < 0 || wishes.stencil_bits < 0 || wishes.accumulation_bits < 0) return nullptr;

  const auto context = std::make_shared<Context>(wishes.request, sharing.get());
  context->order = wishes.order;
  // OSMesaGetDepthBuffer hands out depth and stencil in one word, so depth stops at 24 bits.
  const bool has_stencil = wishes.stencil_bits > 0;
  context->buffers = {.depth_bits = wishes.depth_bits > 16 || has_stencil ? 24
                                    : wishes.depth_bits > 0               ? 16
                                                                          : 0,
                      .stencil_bits = has_stencil ? 8 : 0,
                      .has_front = true,
                      .has_back = false,
                      .has_accumulation = wishes.accumulation_bits > 0};
  return contexts().add(context);
}

void* create_context_ext(GLenum order, GLint depth_bits, GLint stencil_bits, GLint accumulation_bits, void* share) {
  return create({.order = static_cast<Order>(order),
                 .depth_bits = depth_bits,
                 .stencil_bits = stencil_bits,
                 .accumulation_bits = accumulation_bits},
                share);
}

void* create_context(GLenum order, void* share) { return create_context_ext(order, 24, 8, 0, share); }

bool read_wish(GLint name, GLint value, Wishes& wishes) {
  switch (name) {
    case OSMESA_FORMAT:
      wishes.order = static_cast<Order>(value);
      return true;
    case OSMESA_DEPTH_BITS:
      wishes.depth_bits = value;
      return true;
    case OSMESA_STENCIL_BITS:
      wishes.stencil_bits = value;
      return true;
    case OSMESA_ACCUM_BITS:
      wishes.accumulation_bits = value;
      return true;
    case OSMESA_PROFILE:
      wishes.request.core_profile = value == OSMESA_CORE_PROFILE;
      return value == OSMESA_CORE_PROFILE || value == OSMESA_COMPAT_PROFILE;
    case OSMESA_CONTEXT_MAJOR_VERSION:
      wishes.request.major = value;
      return true;
    case OSMESA_CONTEXT_MINOR_VERSION:
      wishes.request.minor = value;
      return true;
    default:
      return false;
  }
}

void* create_context_attribs(const GLint* attributes, void* share) {
  Wishes wishes;
  for (; attributes && attributes[0] != 0; attributes += 2)
    if (!read_wish(attributes[0], attributes[1], wishes)) return nullptr;
  // Here the profile counts whatever the version.
  window::ContextRequest& request = wishes.request;
  if (request.core_profile && window::is_defined(request) && std::pair(request.major, request.minor) < std::pair(3, 1))
    request = {.major = 3, .minor = 1};
  return create(wishes, share);
}

// Nothing is copied: the program may have freed its buffer already.
void destroy_context(void* handle) {
  const std::shared_ptr<Context> context = contexts().remove(handle);
  if (context && context.get() == get_current_context()) window::Context::release_current();
}

void attach_buffer(Context& context, void* pixels, GLenum type, window::Size size, const ClientFormat& format) {
  ClientBuffer& client = context.client;
  if (!context.surface || size != client.size || format.storage != context.buffers.color) {
    window::BufferFormat buffers = context.buffers;
    buffers.color = format.storage;
    context.surface = std::make_shared<window::Surface>(buffers, size, std::make_unique<ClientOutput>(client));
    context.buffers = buffers;
    client.depth_source = nullptr;
  }
  client.pixels = pixels;
  client.type = type;
  client.size = size;
  client.format = format;
}

GLboolean make_current(void* handle, void* pixels, GLenum type, GLsizei width, GLsizei height) {
  Context* const leaving = get_current_context();
  if (!handle && !pixels) {
    if (!leaving) return GL_TRUE;
    leaving->show_front();
    window::Context::release_current();
    return GL_TRUE;
  }
  const std::shared_ptr<Context> context = contexts().find(handle);
  const auto format = context ? client_format(context->order, type) : std::nullopt;
  if (!format || !pixels || std::min(width, height) < 1 || std::max(width, height) > resource::kMaxImageSize)
    return GL_FALSE;
  if (leaving != context.get()) {
    if (leaving) leaving->show_front();
    // The context is claimed first, so that the buffer of one that another thread has stays as it is.
    if (!context->make_current(nullptr, nullptr, window::SurfaceUse::kShared)) return GL_FALSE;
  }
  attach_buffer(*context, pixels, type, {width, height}, *format);
  return context->make_current(context->surface, context->surface, window::SurfaceUse::kShared);
}

void report_gl_error(Context& context, const char* function, GLenum code, const char* cause) {
  context.gl().set_entry_point(function);
  context.gl().error(code, cause);
}

void pixel_store(GLint name, GLint value) {
  Context* context = get_current_context();
  if (!context) return;
  if (name == OSMESA_Y_UP) {
    context->client.bottom_row_first = value != 0;
  } else if (name != OSMESA_ROW_LENGTH) {
    report_gl_error(*context, "OSMesaPixelStore", GL_INVALID_ENUM, "pname is not OSMESA_ROW_LENGTH or OSMESA_Y_UP");
  } else if (value < 0) {
    report_gl_error(*context, "OSMesaPixelStore", GL_INVALID_VALUE, "the row length is negative");
  } else {
    context->client.row_length = value;
  }
}

void get_integer(GLint name, GLint* value) {
  Context* context = get_current_context();
  if (name == OSMESA_MAX_WIDTH || name == OSMESA_MAX_HEIGHT) {
    *value = resource::kMaxImageSize;
    return;
  }
  if (!context) return;
  const ClientBuffer& client = context->client;
  const auto values = std::to_array<std::pair<GLint, GLint>>({{OSMESA_WIDTH, client.size.width},
                                                              {OSMESA_HEIGHT, client.size.height},
                                                              {OSMESA_FORMAT, static_cast<GLint>(context->order)},
                                                              {OSMESA_TYPE, static_cast<GLint>(client.type)},
                                                              {OSMESA_ROW_LENGTH, client.row_length},
                                                              {OSMESA_Y_UP, client.bottom_row_first ? 1 : 0}});
  const auto* found = std::ranges::find(values, name, &std::pair<GLint, GLint>::first);
  if (found == values.end()) return report_gl_error(*context, "OSMesaGetIntegerv", GL_INVALID_ENUM, "pname is unknown");
  *value = found->second;
}

GLboolean get_color_buffer(void* handle, GLint* width, GLint* height, GLint* order, void** pixels) {
  *width = *height = *order = 0;
  *pixels = nullptr;
  const std::shared_ptr<Context> context = contexts().find(handle);
  if (!context || !context->surface) return GL_FALSE;
  *width = context->client.size.width;
  *height = context->client.size.height;
  *order = static_cast<GLint>(context->order);
  *pixels = context->client.pixels;
  return GL_TRUE;
}

GLboolean get_depth_buffer(void* handle, GLint* width, GLint* height, GLint* value_size, void** values) {
  *width = *height = *value_size = 0;
  *values = nullptr;
  const std::shared_ptr<Context> context = contexts().find(handle);
  if (!context || !context->surface || context->buffers.depth_bits == 0) return GL_FALSE;
  if (context.get() == get_current_context()) dispatch::flush_context(context->gl());
  ClientBuffer& client = context->client;
  client.depth_source = context->surface->drawable();
  exec::Queue queue;  // The context's own belongs to the thread where it is current.
  client.copy_depth(queue);
  *width = client.size.width;
  *height = client.size.height;
  *value_size = client.depth_bytes();
  *values = client.depth.data();
  return GL_TRUE;
}

void color_clamp(GLboolean enable) {
  auto* clamp_color = reinterpret_cast<void (*)(GLenum, GLenum)>(dispatch::find_function("glClampColor"));
  if (get_current_context()) clamp_color(GL_CLAMP_FRAGMENT_COLOR, enable ? GL_TRUE : GL_FIXED_ONLY);
}

// The filters are those of Mesa's own back ends. The interface ignores a filter that the library lacks.
void postprocess(void* /*handle*/, const char* /*filter*/, unsigned /*enable*/) {}

void* get_proc_address(const char* name) {
  if (!name) return nullptr;
  void* own = find_function(name);
  return own ? own : reinterpret_cast<void*>(dispatch::find_function(name));
}

// Only an allocation throws, and OSMesa has no way to tell of it but a result of 0.
template <auto kFunction>
struct Guarded;

template <class Result, class... Arguments, Result (*kFunction)(Arguments...)>
struct Guarded<kFunction> {
  static Result call(Arguments... arguments) noexcept {
    try {
      return kFunction(arguments...);
    } catch (...) {
      return Result();
    }
  }
};

template <auto kFunction>
void* entry() {
  return reinterpret_cast<void*>(&Guarded<kFunction>::call);
}

}  // namespace

void* find_function(std::string_view name) noexcept {
  using Entry = std::pair<std::string_view, void*>;
  static const auto entries = std::to_array<Entry>({
      {"OSMesaColorClamp", entry<color_clamp>()},
      {"OSMesaCreateContext", entry<create_context>()},
      {"OSMesaCreateContextAttribs", entry<create_context_attribs>()},
      {"OSMesaCreateContextExt", entry<create_context_ext>()},
      {"OSMesaDestroyContext", entry<destroy_context>()},
      {"OSMesaGetColorBuffer", entry<get_color_buffer>()},
      {"OSMesaGetCurrentContext", entry<get_current_context>()},
      {"OSMesaGetDepthBuffer", entry<get_depth_buffer>()},
      {"OSMesaGetIntegerv", entry<get_integer>()},
      {"OSMesaGetProcAddress", entry<get_proc_address>()},
      {"OSMesaMakeCurrent", entry<make_current>()},
      {"OSMesaPixelStore", entry<pixel_store>()},
      {"OSMesaPostprocess", entry<postprocess>()},
  });
  const auto* found = std::ranges::find(entries, name, &Entry::first);
  return found == entries.end() ? nullptr : found->second;
}

}  // namespace penumbra::osmesa
