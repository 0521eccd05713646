#include "exec/queue.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <optional>
#include <utility>

#include "base/float_environment.hpp"
#include "base/fork.hpp"
#include "base/stats.hpp"
#include "exec/blit.hpp"
#include "exec/dispatch.hpp"
#include "exec/expand.hpp"
#include "exec/pass.hpp"
#include "exec/tile_transfers.hpp"
#include "resource/image_users.hpp"
#include "sample/mipmap.hpp"

namespace penumbra::exec {
namespace {

// Past this, a pass that keeps moving buffers waits for its geometry instead: the copies would cost more.
constexpr size_t kMostCopiedBytes = size_t{16} << 20;
constexpr int kTexelsInJob = 1 << 14;

constinit Counter writes_in_place{"buffers: writes in place"};
constinit Counter writes_to_new_storage{"buffers: writes to new storage"};
constinit Counter writes_that_waited{"buffers: writes that waited"};
constinit Counter uploads_staged{"exec: uploads queued behind readers"};
constinit Counter transfers_fused{"exec: resolves and reads inside a pass"};

// Copies all but `left_out`, which may be empty.
void move_to_new_storage(resource::Buffer& buffer, const resource::BufferStorage& old, ByteRange left_out) {
  auto fresh = std::make_shared<resource::BufferStorage>(old.size(), Block::Contents::kAnything);
  std::memcpy(fresh->data(), old.data(), left_out.begin);
  std::memcpy(fresh->data() + left_out.end, old.data() + left_out.end, old.size() - left_out.end);
  buffer.replace_storage(std::move(fresh));
}

}  // namespace

class Queue::Recorder {
 public:
  Backlog backlog;

  // Null if there is none.
  [[nodiscard]] const Pass* open_pass() const { return pass_.get(); }

  void start_writers_of(const resource::Buffer& buffer) {
    if (pass_ && pass_->writes().has(buffer)) end_pass();
  }

  Pass& pass_for(const std::shared_ptr<const pipeline::Target>& target) {
    if (pass_ && pass_->takes(target)) return *pass_;
    end_pass();
    return *(pass_ = std::make_unique<Pass>(backlog, target));
  }

  TaskPtr end_pass() { return pass_ ? std::exchange(pass_, nullptr)->start_tiles() : nullptr; }

  void add(TileTransfer transfer) {
    if (pass_ && pass_->takes(transfer)) {
      transfers_fused.add();
    } else {
      end_pass();
      pass_ = std::make_unique<Pass>(backlog, transfer.rect);
    }
    pass_->follow(std::move(transfer));
  }

  void expand(const ImagePtr& image, ImageAccess access) {
    if (pass_ && pass_->uses(*image)) end_pass();
    start_expanding(backlog, image, access);
  }

  // Leaves the buffer with storage that no queued work writes. A counter that is reset for each frame need not wait for
  // the frame before.
  void leave_writers(resource::Buffer& buffer, bool keeps_nothing) {
    const std::shared_ptr<resource::BufferStorage> storage = buffer.storage();
    if (!storage->writer() && !(pass_ && pass_->writes().has(buffer))) return;
    if (keeps_nothing && !storage->is_pinned()) {
      writes_to_new_storage.add();
      return move_to_new_storage(buffer, *storage, {0, static_cast<int64_t>(storage->size())});
    }
    writes_that_waited.add();
    start_writers_of(buffer);
    storage->wait_for_writer();
  }

  // Leaves the buffer with storage in which no queued draw reads `range`; its bytes in `discarded` may be anything.
  void make_room(resource::Buffer& buffer, ByteRange range, ByteRange discarded) {
    const BufferReads* const open = pass_ ? pass_->buffers() : nullptr;
    const Reader reader = open ? pass_->buffers()->last_reader(buffer, range) : Reader::kNone;
    if (reader == Reader::kNone && !backlog.last_reader(buffer, range, open)) return writes_in_place.add();

    const std::shared_ptr<resource::BufferStorage> storage = buffer.storage();
    const size_t copied = storage->size() - (discarded.end - discarded.begin);
    const bool is_cheap = copied == 0 || copied + (open ? open->orphaned_bytes() : 0) <= kMostCopiedBytes;
    if (is_cheap && !storage->is_pinned()) {
      writes_to_new_storage.add();
      return move_to_new_storage(buffer, *storage, discarded);
    }
    writes_that_waited.add();
    if (reader == Reader::kTiles) {
      backlog.finish(end_pass());
    } else if (reader == Reader::kGeometry) {
      pass_->finish_geometry();
      pass_->buffers()->forget_geometry(buffer);
    }
    while (const TaskPtr task = backlog.last_reader(buffer, range, pass_ ? open : nullptr)) backlog.finish(task);
  }

 private:
  std::unique_ptr<Pass> pass_;
};

// The task that notes the time may lag behind those that it follows, which the program may have seen finish.
bool Fence::is_reached() const { return std::ranges::all_of(earlier_, is_done) || penumbra::wait_for(task_, 0); }

bool Fence::wait_for(uint64_t nanoseconds) const { return penumbra::wait_for(task_, nanoseconds) || is_reached(); }

void Fence::wait() const { penumbra::wait(task_); }

uint64_t Fence::time() const {
  wait();
  return time_ ? *time_ : monotonic_nanoseconds();
}

Queue::Queue() : recorder_(std::make_unique<Recorder>()) {}

Queue::~Queue() {
  try {
    finish();
  } catch (const std::exception&) {
    for (const TaskPtr& task : recorder_->backlog.unfinished()) wait(task);
  }
}

void Queue::draw(const DrawDescription& state, const DrawArguments& arguments) {
  const FloatEnvironment environment;
  if (const IndirectCommands* commands = arguments.indirect) {
    recorder_->start_writers_of(*commands->buffer);
    if (commands->count_buffer) recorder_->start_writers_of(*commands->count_buffer);
  }
  const Pass* const pass = recorder_->open_pass();
  if (pass && (state.bindings->has_writes() || !pass->writes().empty()) && pass->conflicts_with(state, arguments))
    recorder_->end_pass();
  recorder_->pass_for(state.target).draw(state, arguments);
}

void Queue::dispatch(const Dispatch& dispatch) {
  const FloatEnvironment environment;
  Writes writes = Writes::of(*dispatch.bindings);
  if (writes.empty()) return;
  if (dispatch.count_buffer) recorder_->start_writers_of(*dispatch.count_buffer);
  const Pass* const pass = recorder_->open_pass();
  if (pass && (pass->uses_any_of(writes) || pass->changes_any_of(*dispatch.bindings))) recorder_->end_pass();
  start_dispatch(recorder_->backlog, dispatch, std::move(writes));
}

void Queue::order_writes() {
  if (const Pass* const pass = recorder_->open_pass(); pass && !pass->writes().empty()) recorder_->end_pass();
}

void Queue::clear(const std::shared_ptr<const pipeline::Target>& target, const Clear& clear) {
  const FloatEnvironment environment;
  recorder_->pass_for(target).clear(clear);
}

void Queue::blit(const Blit& blit) {
  if (goes_by_tiles(blit)) {
    if (TileTransfer transfer = blit_by_tiles(blit); !transfer.rect.empty()) recorder_->add(std::move(transfer));
    return;
  }
  const resource::Image& source = *blit.source.image;
  const bool resolves = source.samples() > 1 && source.samples() != blit.destination.image->samples();
  if (resolves || blit.source == blit.destination) {
    const auto [x0, x1] = std::minmax(blit.source_rect.x0, blit.source_rect.x1);
    const auto [y0, y1] = std::minmax(blit.source_rect.y0, blit.source_rect.y1);
    const Rect read = Rect{x0, y0, x1, y1}.intersection(source.bounds());
    if (read.empty()) return;
    const Rect filtered{read.x0 - 1, read.y0 - 1, read.x1 + 1, read.y1 + 1};
    Blit from_copy = blit;
    from_copy.source = {std::make_shared<resource::Image>(source.format(), source.width(), source.height(), 1,
                                                          resolves ? 1 : source.samples())};
    this->blit({.source = blit.source,
                .destination = from_copy.source,
                .source_rect = filtered,
                .destination_rect = filtered,
                .decode_srgb = blit.decode_srgb,
                .encode_srgb = blit.decode_srgb});
    return this->blit(from_copy);
  }
  const FloatEnvironment environment;
  recorder_->expand(blit.source.image, ImageAccess::kRead);
  recorder_->expand(blit.destination.image, ImageAccess::kWrite);
  recorder_->backlog.start(blit_by_rows(blit));
  recorder_->backlog.throttle();
}

void Queue::downsample(const ImagePtr& larger, const ImagePtr& smaller, format::Format read_as) {
  recorder_->expand(larger, ImageAccess::kRead);
  recorder_->expand(smaller, ImageAccess::kWrite);
  const int rows = std::max(kTexelsInJob / smaller->width(), 1);
  const int bands = (smaller->height() + rows - 1) / rows;
  const auto job = [&from = *larger, &to = *smaller, read_as, rows, bands](uint32_t index) {
    const int first = static_cast<int>(index) % bands * rows;
    sample::fill_mipmap_rows(from, to, read_as, static_cast<int>(index) / bands, first,
                             std::min(first + rows, to.height()));
  };
  recorder_->backlog.start(
      {.count = static_cast<uint32_t>(bands * smaller->layers()), .job = job, .read = {larger}, .written = {smaller}});
  recorder_->backlog.throttle();
}

void Queue::read(const resource::ImageLayer& source, const Rect& rect, TexelSink sink,
                 const resource::Buffer* destination) {
  const Rect inside = rect.intersection(source.image->bounds());
  if (inside.empty()) return;
  const std::shared_ptr<resource::BufferStorage> storage = destination ? destination->storage() : nullptr;
  if (storage)
    sink = [storage, sink = std::move(sink)](const Rect& part, const std::byte* texels, size_t pitch) {
      sink(part, texels, pitch);
    };
  const NoFork section;  // The sink may use this thread's stack, which a child gives to its next thread.
  recorder_->add(read_by_tiles(source, inside, std::move(sink)));
  const TaskPtr task = recorder_->end_pass();
  if (storage)
    storage->set_writer(task);
  else
    recorder_->backlog.finish(task);
}

void Queue::access(resource::Image& image, ImageAccess access) {
  recorder_->expand(ImagePtr(ImagePtr(), &image), access);  // It owns nothing, since we wait.
  std::vector<TaskPtr> users;
  image.users().add_predecessors(access == ImageAccess::kWrite, users);
  for (const TaskPtr& task : users) wait(task);
  if (access == ImageAccess::kWrite) image.users().set_margins_stale(true);
  recorder_->backlog.throttle();
}

// An image that queued work still uses gets the texels through a copy, which joins the queue.
void Queue::upload(const resource::ImageLayer& first, const Rect& rect, int layers, const ImageFiller& fill) {
  resource::Image& image = *first.image;
  const Pass* const pass = recorder_->open_pass();
  std::vector<TaskPtr> users;
  image.users().add_predecessors(true, users);
  if (!settings().shortcuts || (users.empty() && !(pass && pass->uses(image)))) {
    access(image, ImageAccess::kWrite);
    return fill(image, rect.x0, rect.y0, first.layer);
  }
  const auto staged = std::make_shared<resource::Image>(image.format(), rect.width(), rect.height(), layers);
  fill(*staged, 0, 0, 0);
  uploads_staged.add();
  recorder_->expand(first.image, ImageAccess::kWrite);
  const int rows = std::max(kTexelsInJob / rect.width(), 1), bands = (rect.height() + rows - 1) / rows;
  const auto job = [staged, &image, rect, first_layer = first.layer, rows, bands](uint32_t index) {
    const int layer = static_cast<int>(index) / bands, first_row = static_cast<int>(index) % bands * rows;
    for (int y = first_row; y < std::min(first_row + rows, rect.height()); ++y)
      std::memcpy(image.texel(rect.x0, rect.y0 + y, first_layer + layer), staged->texel(0, y, layer),
                  rect.width() * image.texel_size());
  };
  recorder_->backlog.start({.count = static_cast<uint32_t>(bands * layers),
                            .job = job,
                            .written = {first.image},
                            .bytes = bytes_of(*staged)});
  recorder_->backlog.throttle();
}

bool Queue::will_write(const resource::Buffer& buffer) const {
  const Pass* const pass = recorder_->open_pass();
  return (pass && pass->writes().has(buffer)) || buffer.storage()->writer();
}

const std::byte* Queue::read_buffer(const resource::Buffer& buffer) {
  recorder_->start_writers_of(buffer);
  const std::shared_ptr<resource::BufferStorage> storage = buffer.storage();
  storage->wait_for_writer();
  return storage->data();
}

std::byte* Queue::write_buffer(resource::Buffer& buffer, size_t offset, size_t size, BufferAccess access) {
  const ByteRange range{static_cast<int64_t>(offset), static_cast<int64_t>(offset + size)};
  const ByteRange whole{0, static_cast<int64_t>(buffer.size())};
  if (access != BufferAccess::kUnsynchronized) {
    recorder_->backlog.wait_for_followed();
    const bool keeps_nothing =
        access == BufferAccess::kDiscardBuffer || (access == BufferAccess::kDiscardRange && size == buffer.size());
    recorder_->leave_writers(buffer, keeps_nothing);
  }
  if (access == BufferAccess::kDiscardBuffer)
    recorder_->make_room(buffer, whole, whole);
  else if (access != BufferAccess::kUnsynchronized)
    recorder_->make_room(buffer, range, access == BufferAccess::kDiscardRange ? range : ByteRange{0, 0});
  const std::shared_ptr<resource::BufferStorage> storage = buffer.storage();
  storage->note_write(access == BufferAccess::kDiscardBuffer ? 0 : range.begin,
                      access == BufferAccess::kDiscardBuffer ? whole.end : range.end);
  return storage->data() + offset;
}

void Queue::write_after_work(const resource::Buffer& buffer, std::function<void()> write) {
  recorder_->end_pass();
  const std::shared_ptr<resource::BufferStorage> storage = buffer.storage();
  Backlog& backlog = recorder_->backlog;
  storage->set_writer(backlog.start(
      {.job = [storage, write = std::move(write)](uint32_t) { write(); }, .after = backlog.unfinished()}));
}

bool Queue::is_lost() const { return recorder_->backlog.gauges()->is_lost.load(std::memory_order_relaxed); }

void Queue::flush() { recorder_->end_pass(); }

void Queue::finish() {
  recorder_->end_pass();
  recorder_->backlog.wait_for_followed();
  recorder_->backlog.finish();
}

// Images and read-backs order the work of all queues already. That leaves the buffers which the other's draws read.
void Queue::follow(const Fence& fence) { recorder_->backlog.follow(fence.task_); }

Fence Queue::fence() {
  recorder_->end_pass();
  Fence fence;
  fence.earlier_ = recorder_->backlog.unfinished();
  std::ranges::remove_copy_if(recorder_->backlog.followed(), std::back_inserter(fence.earlier_), is_done);
  // The clock is read after it was for the fence before, or the times of timer queries could run backwards.
  if (fence.earlier_.empty()) penumbra::wait(last_fence_);
  fence.time_ = std::make_shared<uint64_t>(monotonic_nanoseconds());
  if (!fence.earlier_.empty()) {
    std::vector<TaskPtr> before = fence.earlier_;
    before.push_back(last_fence_);
    fence.task_ = submit(1, [time = fence.time_](uint32_t) { *time = monotonic_nanoseconds(); }, before);
  }
  last_fence_ = fence.task_;
  return fence;
}

}  // namespace penumbra::exec
