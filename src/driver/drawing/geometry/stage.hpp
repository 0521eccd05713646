// The geometry stage, as `exec` drives it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/rect.hpp"
#include "format/format.hpp"
#include "geometry/batch.hpp"
#include "pipeline/draw.hpp"
#include "pipeline/state.hpp"
#include "shading/resources.hpp"

namespace penumbra::geometry {

// The kernels of the vertex and geometry stages. Immutable to its users, and shared between threads.
class Kernels;

// `varyings` are the slots that the fragment kernel reads, ascending.
std::shared_ptr<const Kernels> make_kernels(const pipeline::Shaders& shaders, std::span<const ir::Slot> varyings);

// A bit for each attribute that the vertex shader reads.
uint64_t attributes_read(const Kernels& program);
// Whether the vertex or geometry shader reads textures, so that its jobs must wait for whoever draws them.
bool reads_textures(const Kernels& program);
bool chooses_viewports(const Kernels& program);

// What draws share until the program or the state changes.
struct Setup {
  const Kernels* program;
  const pipeline::State* state;
  Rect bounds;  // The target, cut by the scissor. Nothing outside need be binned; the rasteriser cuts exactly.
  int tiles_x, tiles_y, layers;
  int samples;                  // Those that decide coverage: 1 if multisampling is off.
  format::Format depth_format;  // For polygon offset; may be kNone.
  bool needs_varyings;          // False if no fragment shader will run.
};

struct Stream {
  resource::BufferStorage* storage;
  int64_t offset;
  uint32_t stride, divisor;
  pipeline::AttributeFormat format;
  uint8_t attribute;
};

// All that it points to stays alive and unchanged until its last batch has been drawn. Draws that have something in
// common usually hold the same pointer.
struct Draw {
  const Setup* setup;
  std::span<const Stream> streams;
  // Four words for each attribute that is read and has no stream, by ascending attribute.
  const uint32_t* attribute_values;
  resource::BufferStorage* indices;  // Null if not indexed; otherwise `call.count` indices lie inside it.
  pipeline::DrawCall call;
  shading::Resources resources;
  // The same draw for each viewport, if its primitives choose among viewports that differ. Otherwise null.
  const Draw* by_viewport = nullptr;
};

// A piece of one large draw, or several small ones. It owns the memory of its batches.
class Job {
 public:
  virtual ~Job() = default;
  // Called once, on any thread, side by side with other jobs.
  virtual void run() = 0;
  [[nodiscard]] virtual bool has_run() const = 0;
  // After `run`: in drawing order.
  [[nodiscard]] virtual std::span<const Batch> batches() const = 0;
  [[nodiscard]] virtual size_t bytes() const = 0;
};

// Cuts a sequence of draws into jobs of some tens of microseconds. It runs on the program's thread, and must be cheap.
class Planner {
 public:
  Planner();
  ~Planner();

  // Before the next call, take jobs until there is none.
  void add(const Draw* draw);
  // The next job that is full, or null. Jobs are made as they are asked for, so that a huge draw needs no huge memory.
  std::unique_ptr<Job> take_full_job();
  // The job that small draws were still being added to, or null.
  std::unique_ptr<Job> take_partial_job();

 private:
  struct Progress;
  std::unique_ptr<Progress> progress_;
};

// Runs a draw whose results are wanted at once, on the pool where that pays, and fills `results`. The jobs go to `take`
// a few at a time, after they have run, so that a huge draw needs no huge memory.
void run_now(const Draw& draw, pipeline::DrawResults& results,
             const std::function<void(std::vector<std::unique_ptr<Job>>)>& take);

}  // namespace penumbra::geometry
