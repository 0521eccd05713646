#include "window/surface.hpp"

#include <algorithm>
#include <utility>

#include "dispatch/front.hpp"
#include "exec/queue.hpp"
#include "resource/image.hpp"
#include "resource/image_users.hpp"
#include "window/context.hpp"
#include "window/handles.hpp"

namespace penumbra::window {
namespace {

format::Format depth_format(int bits) {
  return bits == 16 ? format::Format::kZ16 : bits == 24 ? format::Format::kZ24 : format::Format::kZ32;
}

// A window may change its size in the middle of a frame, or of a program that draws only what has changed.
void keep_pictures(const state::Drawable& from, const state::Drawable& to) {
  using state::Drawable;
  if (const Context* context = Context::current()) dispatch::flush_context(context->gl());
  const Rect kept{0, 0, std::min(from.width, to.width), std::min(from.height, to.height)};
  exec::Queue queue;
  for (const auto image : {&Drawable::front, &Drawable::back, &Drawable::depth, &Drawable::stencil})
    if (from.*image)
      queue.blit({.source = {from.*image}, .destination = {to.*image}, .source_rect = kept, .destination_rect = kept});
}

}  // namespace

Surface::Surface(const BufferFormat& format, Size size, std::unique_ptr<Output> output)
    : format_(format), output_(std::move(output)), size_(size), drawable_(make_drawable(size)) {}

Size Surface::size() const {
  const std::lock_guard lock(front_mutex());
  return size_;
}

std::shared_ptr<state::Drawable> Surface::drawable() const {
  const std::lock_guard lock(front_mutex());
  return drawable_;
}

void Surface::follow_output() {
  if (!output_) return;
  const std::lock_guard output_lock(output_mutex_);
  const std::optional<Size> wanted = output_->size();
  if (!wanted || *wanted == size()) return;
  std::shared_ptr<state::Drawable> resized = make_drawable(*wanted);
  keep_pictures(*drawable(), *resized);
  shown_writes_ = resized->front ? resized->front->users().write_count() : 0;
  const std::lock_guard lock(front_mutex());
  size_ = *wanted;
  drawable_.swap(resized);
}

bool Surface::swap(exec::Queue& queue) {
  const std::shared_ptr<state::Drawable> images = drawable();
  if (!images->back) {
    show_front(queue);
    return true;
  }
  if (images->front) {
    const Rect all = images->back->bounds();
    queue.blit({.source = {images->back}, .destination = {images->front}, .source_rect = all, .destination_rect = all});
  }
  if (!output_) return true;
  const std::lock_guard lock(output_mutex_);
  const bool shown = output_->show(queue, images->back);
  if (images->front) shown_writes_ = images->front->users().write_count();
  return shown;
}

void Surface::show_front(exec::Queue& queue) {
  const std::shared_ptr<state::Drawable> images = drawable();
  if (!output_ || !images->front) return;
  const std::lock_guard lock(output_mutex_);
  if (images->front->users().write_count() == shown_writes_) return;
  output_->show(queue, images->front);
  shown_writes_ = images->front->users().write_count();
}

void Surface::fetch_front(exec::Queue& queue) {
  const std::shared_ptr<state::Drawable> images = drawable();
  if (!output_ || images->back) return;
  show_front(queue);  // The program should have done so; this way it loses nothing.
  const Rect all = images->front->bounds();
  const auto resolved = std::make_shared<resource::Image>(format_.color, all.width(), all.height());
  queue.blit({.source = {images->front}, .destination = {resolved}, .source_rect = all, .destination_rect = all});
  queue.access(*resolved, exec::ImageAccess::kWrite);
  const std::lock_guard lock(output_mutex_);
  if (!output_->fetch(*resolved)) return;
  queue.blit({.source = {resolved}, .destination = {images->front}, .source_rect = all, .destination_rect = all});
  queue.flush();
  shown_writes_ = images->front->users().write_count();
}

void Surface::set_drawable(std::shared_ptr<state::Drawable> drawable) {
  const std::lock_guard lock(front_mutex());
  drawable_.swap(drawable);
}

std::shared_ptr<state::Drawable> Surface::make_drawable(Size size) const {
  auto made = std::make_shared<state::Drawable>();
  made->width = std::clamp(size.width, 1, resource::kMaxImageSize);
  made->height = std::clamp(size.height, 1, resource::kMaxImageSize);
  made->samples = format_.samples;
  made->has_accumulation_buffer = format_.has_accumulation;
  const auto image = [&](format::Format storage) {
    return std::make_shared<resource::Image>(storage, made->width, made->height, 1, std::max(format_.samples, 1));
  };
  if (format_.has_front) made->front = image(format_.color);
  if (format_.has_back) made->back = image(format_.color);
  if (format_.depth_bits > 0) made->depth = image(depth_format(format_.depth_bits));
  if (format_.stencil_bits > 0) made->stencil = image(format::Format::kS8);
  if (output_) {
    made->on_flush = [] { Context::current()->show_front(); };
    made->on_viewport = [] { Context::current()->follow_windows(); };
  }
  return made;
}

}  // namespace penumbra::window
