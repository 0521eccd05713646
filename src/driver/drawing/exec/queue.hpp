// A context's stream of work. It takes effect in the order of the calls, whenever it is really done.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "exec/program.hpp"
#include "exec/transfer.hpp"
#include "pipeline/draw.hpp"
#include "pipeline/state.hpp"
#include "pipeline/target.hpp"

namespace penumbra::exec {

// Samples that passed the depth and stencil tests. Complete once a fence after its last draw is.
using SampleCounter = std::atomic<uint64_t>;

// What stays the same over many draws. Each part is immutable, and a draw is cheapest when its pointers are those of
// the draw before. Parts name buffers, not their storage, so writing or orphaning a buffer needs no new part.
struct DrawDescription {
  std::shared_ptr<const pipeline::Target> target;
  std::shared_ptr<const DrawKernels> program;
  std::shared_ptr<const pipeline::State> state;
  std::shared_ptr<const pipeline::VertexArrays> arrays;
  std::shared_ptr<const pipeline::Bindings> bindings;
  std::shared_ptr<SampleCounter> samples_passed;  // May be null.
};

// OpenGL's commands for indirect draws, all inside their buffer.
struct IndirectCommands {
  const resource::Buffer* buffer;
  size_t offset, stride;
  uint32_t count;
  // If set, a word there may lower `count`.
  const resource::Buffer* count_buffer = nullptr;
  size_t count_offset = 0;
};

// What is copied at each draw.
struct DrawArguments {
  pipeline::DrawCall call;
  const resource::Buffer* indices = nullptr;
  std::span<const uint32_t> uniforms;  // The default block.
  const pipeline::AttributeValues* attribute_values = nullptr;
  pipeline::DrawResults* results = nullptr;  // Only for transform feedback, primitive queries and capture.
  // Never with `results`. `call` then stands for any draw that these may ask for, once earlier work has written them.
  const IndirectCommands* indirect = nullptr;
};

inline constexpr uint32_t kMostWorkGroups = 65535;  // Along each axis.

struct Dispatch {
  std::shared_ptr<const compute::ComputeKernel> program;
  std::shared_ptr<const pipeline::Bindings> bindings;
  std::span<const uint32_t> uniforms;  // The default block.
  std::array<uint32_t, 3> counts{};
  // If set, the counts lie here instead, inside the buffer, by the time that earlier work is done. If one is too large,
  // nothing runs.
  const resource::Buffer* count_buffer = nullptr;
  size_t count_offset = 0;
};

// The end of all the work that came before it. Any thread may use it, also after its queue has gone.
class Fence {
 public:
  Fence() = default;  // Already reached.

  [[nodiscard]] bool is_reached() const;
  void wait() const;
  // Whether it was reached within that time.
  [[nodiscard]] bool wait_for(uint64_t nanoseconds) const;
  // Waits, and tells when it was reached, on the clock of monotonic_nanoseconds().
  [[nodiscard]] uint64_t time() const;

 private:
  friend class Queue;
  std::vector<TaskPtr> earlier_;
  TaskPtr task_;  // Notes the time, after those.
  std::shared_ptr<uint64_t> time_;
};

enum class ImageAccess : uint8_t { kRead, kWrite };

enum class BufferAccess : uint8_t {
  kWrite,           // The range keeps its contents until the caller changes them.
  kDiscardRange,    // The range may hold anything.
  kDiscardBuffer,   // The whole buffer may.
  kUnsynchronized,  // In place, whatever queued draws read.
};

// For one thread at a time. Any call may throw what a job of earlier work has thrown. After std::bad_alloc the queue
// stays usable; after ir::EndlessLoop it is lost.
class Queue {
 public:
  Queue();
  ~Queue();  // Finishes.

  void draw(const DrawDescription& state, const DrawArguments& arguments);
  void clear(const std::shared_ptr<const pipeline::Target>& target, const Clear& clear);
  void dispatch(const Dispatch& dispatch);
  // The queue orders all that uses a buffer or an image, but for draws to one target whose shaders write the same one.
  // This orders those too, and returns at once.
  void order_writes();
  void blit(const Blit& blit);
  // Fills `smaller` from the level before it. Layers shrink too if it has fewer.
  void downsample(const std::shared_ptr<resource::Image>& larger, const std::shared_ptr<resource::Image>& smaller,
                  format::Format read_as);

  // Hands what lies inside both `rect` and the image to `sink`, from the jobs that draw it where it can. Without
  // `destination` it returns when that is done. With it, it returns at once, and whoever uses that buffer next waits;
  // the sink then writes to memory that `write_buffer` gave.
  void read(const resource::ImageLayer& source, const Rect& rect, TexelSink sink,
            const resource::Buffer* destination = nullptr);

  // Waits until the caller may read, or read and write, all of the image's memory, up to its next call to a queue.
  // A new image needs no call.
  void access(resource::Image& image, ImageAccess access);

  // Changes `rect` of `layers` layers, as if all earlier work were done, but never waits for that work. `fill` gets an
  // image to write to at once, with the first texel's place in it.
  using ImageFiller = std::function<void(const resource::Image& image, int x, int y, int layer)>;
  void upload(const resource::ImageLayer& first, const Rect& rect, int layers, const ImageFiller& fill);

  // Whether `read_buffer` would have to wait.
  [[nodiscard]] bool will_write(const resource::Buffer& buffer) const;
  // The buffer's first byte, once earlier work has written it.
  const std::byte* read_buffer(const resource::Buffer& buffer);
  // The byte at `offset`, for writing `size` bytes that lie inside the buffer. If queued draws read any of them, the
  // buffer moves to new storage. The pointer lasts as long as buffer.storage() does.
  std::byte* write_buffer(resource::Buffer& buffer, size_t offset, size_t size, BufferAccess access);

  // Returns at once, and calls `write` when all earlier work is done. It fills memory that `write_buffer` gave, and
  // whoever uses that buffer next waits for it.
  void write_after_work(const resource::Buffer& buffer, std::function<void()> write);

  // Starts all that has been recorded.
  void flush();
  void finish();
  Fence fence();
  // Later work takes effect after that fence, which may be another queue's. Returns at once.
  void follow(const Fence& fence);
  // Whether a shader has not ended. Work is then dropped, and every fence is reached.
  [[nodiscard]] bool is_lost() const;

 private:
  class Recorder;
  std::unique_ptr<Recorder> recorder_;
  TaskPtr last_fence_;
};

}  // namespace penumbra::exec
