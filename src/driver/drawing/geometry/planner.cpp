// Cuts draws into jobs.
#include <algorithm>
#include <bit>
#include <utility>

#include "base/float_environment.hpp"
#include "base/tasks.hpp"
#include "geometry/feedback.hpp"
#include "geometry/stage.hpp"
#include "geometry/worker.hpp"

namespace penumbra::geometry {
namespace {

// Work is counted in plain triangles.
constexpr uint64_t kWorkOfSlice = 48;
constexpr size_t kJobsPerThreadInWave = 8;
constexpr size_t kBytesInWave = size_t{12} << 20;

// Larger jobs make longer runs for the rasteriser; smaller ones keep many threads busy to the end.
uint64_t work_in_job() {
  const int threads = settings().planned_threads;
  return kPrimitivesInPart * (threads <= 4 ? 4 : threads <= 16 ? 2 : 1);
}

// A patch makes from no triangles to thousands, which nobody knows yet. So a draw of few patches is cut finely.
uint32_t work_of_patch(const Draw& draw) {
  constexpr uint64_t kFewestInJob = 4, kMostInJob = 64, kJobsPerThread = 16;
  const uint64_t patches = uint64_t{draw.call.count / draw.call.patch_vertices} * draw.call.instances;
  return work_in_job() /
         std::bit_floor(std::clamp(patches / (kJobsPerThread * settings().planned_threads), kFewestInJob, kMostInJob));
}

uint32_t work_of_primitive(const Draw& draw) {
  if (draw.call.patch_vertices) return work_of_patch(draw);
  const GeometryKernel& geometry = draw.setup->program->geometry;
  if (geometry.code)
    return std::clamp(std::bit_ceil(static_cast<uint32_t>(geometry.max_vertices) * geometry.invocations), 8U,
                      kPrimitivesInPart / kLanes);
  return drawn_corner_count(draw.call.primitive) == 3 || draw.setup->state->primitive.discard ? 1 : 4;
}

// The stipple's counter runs along a whole strip, loop or polygon, which must then stay in one job.
bool stipples_across_primitives(const Draw& draw) {
  using enum pipeline::Primitive;
  const pipeline::Primitive mode = draw.call.primitive;
  return draw.setup->state->primitive.line_stipple &&
         (mode == kLineStrip || mode == kLineLoop || mode == kLineStripAdjacency || mode == kPolygon);
}

class SlicedJob final : public Job {
 public:
  void run() override {
    has_run_ = true;
    run_slices(slices, results, output_);
  }
  [[nodiscard]] bool has_run() const override { return has_run_; }
  [[nodiscard]] std::span<const Batch> batches() const override { return output_.batches; }
  [[nodiscard]] size_t bytes() const override {
    size_t sum = sizeof *this + slices.capacity() * sizeof(Slice);
    for (const Block& block : output_.blocks) sum += block.size();
    return sum;
  }

  std::vector<Slice> slices;
  std::vector<std::shared_ptr<const void>> owners;  // Of what the slices point to.
  pipeline::DrawResults* results = nullptr;
  uint64_t work = 0;

 private:
  BatchList output_;
  bool has_run_ = false;
};

// What is left of a draw.
class DrawCutter {
 public:
  DrawCutter() = default;
  explicit DrawCutter(const Draw& draw)
      : draw_(&draw),
        topology_(find_restarts(draw)),
        primitives_(topology_                  ? topology_->primitive_count
                    : draw.call.patch_vertices ? draw.call.count / draw.call.patch_vertices
                                               : primitive_count(draw.call.primitive, draw.call.count)),
        instances_(primitives_ ? draw.call.instances : 0),
        work_of_primitive_(work_of_primitive(draw)) {}

  [[nodiscard]] bool is_done() const { return instance_ == instances_; }
  [[nodiscard]] uint64_t primitives_cut() const { return uint64_t{instance_} * primitives_ + primitive_; }

  // The job must have room.
  void cut_slice_for(SlicedJob& job) {
    const uint64_t room = (work_in_job() - job.work + work_of_primitive_ - 1) / work_of_primitive_;
    Slice slice{draw_, topology_.get(), instance_, 1, primitive_, primitives_ - primitive_};
    if (!stipples_across_primitives(*draw_)) {
      const uint32_t step = kPrimitivesInPart / work_of_primitive_;
      slice.primitive_count = std::min<uint32_t>(slice.primitive_count, (room + step - 1) / step * step);
    }
    if (slice.primitive_count == primitives_ && instances_ > 1)
      slice.instance_count = std::clamp<uint64_t>(room / primitives_, 1, instances_ - instance_);
    job.slices.push_back(slice);
    if (topology_) job.owners.push_back(topology_);
    job.work += kWorkOfSlice + uint64_t{slice.instance_count} * slice.primitive_count * work_of_primitive_;
    primitive_ += slice.primitive_count;
    if (primitive_ < primitives_) return;
    primitive_ = 0;
    instance_ += slice.instance_count;
  }

 private:
  const Draw* draw_ = nullptr;
  std::shared_ptr<const Topology> topology_;
  uint32_t primitives_ = 0, instances_ = 0, work_of_primitive_ = 1;
  uint32_t primitive_ = 0, instance_ = 0;
};

}  // namespace

struct Planner::Progress {
  DrawCutter cutter;
  std::unique_ptr<SlicedJob> job;
};

Planner::Planner() : progress_(std::make_unique<Progress>()) {}
Planner::~Planner() = default;

void Planner::add(const Draw* draw) { progress_->cutter = DrawCutter(*draw); }

std::unique_ptr<Job> Planner::take_full_job() {
  auto& [cutter, job] = *progress_;
  while (!cutter.is_done()) {
    if (!job) job = std::make_unique<SlicedJob>();
    cutter.cut_slice_for(*job);
    if (job->work >= work_in_job()) return std::move(job);
  }
  return nullptr;
}

std::unique_ptr<Job> Planner::take_partial_job() {
  progress_->cutter = {};
  return std::move(progress_->job);
}

void run_now(const Draw& draw, pipeline::DrawResults& results,
             const std::function<void(std::vector<std::unique_ptr<Job>>)>& take) {
  const Kernels& program = *draw.setup->program;
  // Where the output of a geometry shader or of the tessellator goes depends on all that came before it.
  const bool is_serial = results.captured || ((program.geometry.code || program.tessellation) && has_feedback(results));
  // How much a job leaves is known only once some have run.
  const size_t threads = settings().planned_threads;
  size_t most_jobs = is_serial ? 1 : threads;
  for (DrawCutter cutter(draw); !cutter.is_done();) {
    std::vector<std::unique_ptr<Job>> jobs;
    std::vector<pipeline::DrawResults> parts;
    parts.reserve(most_jobs);
    pipeline::DrawResults next{results.feedback_next, results.feedback_room, {}, results.captured};
    while (jobs.size() < most_jobs && !cutter.is_done()) {
      auto job = std::make_unique<SlicedJob>();
      const uint64_t before = cutter.primitives_cut();
      cutter.cut_slice_for(*job);
      job->results = &parts.emplace_back(next);
      take_feedback_room(program, 0, drawn_corner_count(draw.call.primitive), cutter.primitives_cut() - before, next);
      jobs.push_back(std::move(job));
    }
    parallel_for(static_cast<uint32_t>(jobs.size()), [&](uint32_t index) { jobs[index]->run(); });
    for (const pipeline::DrawResults& part : parts) results.counts.add(part.counts);
    results.feedback_next = parts.back().feedback_next;
    results.feedback_room = parts.back().feedback_room;
    size_t largest = 1;
    for (const std::unique_ptr<Job>& job : jobs) largest = std::max(largest, job->bytes());
    if (!is_serial) most_jobs = std::clamp(kBytesInWave / largest, threads, kJobsPerThreadInWave * threads);
    take(std::move(jobs));
  }
}

}  // namespace penumbra::geometry
