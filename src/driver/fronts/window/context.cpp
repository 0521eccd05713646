#include "window/context.hpp"

#include <pthread.h>

#include <new>
#include <utility>

#include "base/float_environment.hpp"
#include "dispatch/front.hpp"
#include "window/handles.hpp"

namespace penumbra::window {
namespace {

thread_local Context* this_threads_context = nullptr;

// Unlike the destructor of a thread_local, a key's does not run in exit(), when other libraries may be half gone.
void release_when_thread_ends(Context* context) {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void*) { Context::release_current(); });
    return made;
  }();
  pthread_setspecific(key, context);
}

void set_this_threads_context(Context* context) {
  this_threads_context = context;
  release_when_thread_ends(context);
}

}  // namespace

Context::Context(const ContextRequest& request, const Context* share)
    : gl_(dispatch::create_context(context_config(request), share ? share->gl_ : nullptr)) {
  if (!gl_) throw std::bad_alloc();
}

Context::~Context() { dispatch::destroy_context(gl_); }

Context* Context::current() { return this_threads_context; }

void Context::release_current() {
  Context* const leaving = current();
  if (!leaving) return;
  dispatch::make_current(nullptr, nullptr, nullptr);
  set_this_threads_context(nullptr);
  leaving->draw_images_ = leaving->read_images_ = nullptr;
  Binding destroyed_after_unlocking;
  const std::lock_guard lock(front_mutex());
  destroyed_after_unlocking = leaving->take_binding();
}

bool Context::make_current(const std::shared_ptr<Surface>& draw, const std::shared_ptr<Surface>& read, SurfaceUse use) {
  Context* const leaving = current();
  if (draw) draw->follow_output();
  if (read && read != draw) read->follow_output();
  // What is current is flushed before another thread can claim it.
  if (leaving) dispatch::make_current(nullptr, nullptr, nullptr);

  Binding destroyed_after_unlocking;
  std::unique_lock lock(front_mutex());
  const auto is_taken = [&](const std::shared_ptr<Surface>& surface) {
    return use == SurfaceUse::kOneThread && surface && surface->user_ && surface->user_ != leaving;
  };
  const bool is_free = (!binding_.context || this == leaving) && !is_taken(draw) && !is_taken(read);
  if (is_free) {
    if (leaving) destroyed_after_unlocking = leaving->take_binding();
    binding_ = {shared_from_this(), draw, read};
    if (draw) draw->user_ = this;
    if (read) read->user_ = this;
    set_this_threads_context(this);
  }
  lock.unlock();
  if (current()) current()->bind_drawables();
  return is_free;
}

std::shared_ptr<Surface> Context::draw_surface() const {
  const std::lock_guard lock(front_mutex());
  return binding_.draw;
}

std::shared_ptr<Surface> Context::read_surface() const {
  const std::lock_guard lock(front_mutex());
  return binding_.read;
}

bool Context::is_current_anywhere() const {
  const std::lock_guard lock(front_mutex());
  return binding_.context != nullptr;
}

void Context::follow_native_drawing() {
  if (!binding_.draw) return;
  follow_windows();
  dispatch::flush_context(*gl_);
  binding_.draw->fetch_front(gl_->queue());
  if (binding_.read != binding_.draw) binding_.read->fetch_front(gl_->queue());
}

void Context::follow_windows() {
  if (!binding_.draw) return;
  binding_.draw->follow_output();
  if (binding_.read != binding_.draw) binding_.read->follow_output();
  if (binding_.draw->drawable() != draw_images_ || binding_.read->drawable() != read_images_) bind_drawables();
}

void Context::show_front() {
  if (!binding_.draw) return;
  dispatch::flush_context(*gl_);
  binding_.draw->show_front(gl_->queue());
}

bool Context::swap_buffers() {
  const FloatEnvironment environment;
  dispatch::flush_context(*gl_);
  const bool shown = binding_.draw->swap(gl_->queue());
  follow_windows();
  return shown;
}

void Context::finish() {
  dispatch::finish_context(*gl_);
  show_front();
}

Context::Binding Context::take_binding() {
  for (Surface* surface : {binding_.draw.get(), binding_.read.get()})
    if (surface && surface->user_ == this) surface->user_ = nullptr;
  return std::exchange(binding_, {});
}

void Context::bind_drawables() {
  draw_images_ = binding_.draw ? binding_.draw->drawable() : nullptr;
  read_images_ = binding_.read ? binding_.read->drawable() : nullptr;
  dispatch::make_current(gl_, draw_images_, read_images_);
}

}  // namespace penumbra::window
