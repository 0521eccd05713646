// Cuts draws into jobs.
#include <algorithm>
#include <utility>

#include "base/float_environment.hpp"
#include "base/tasks.hpp"
#include "geometry/feedback.hpp"
#include "geometry/stage.hpp"
#include "geometry/worker.hpp"

namespace penumbra::geometry {
namespace {

// Work is counted in plain triangles.
constexpr uint64_t kWorkInJob = 8192;
constexpr uint64_t kWorkOfSlice = 48;

uint32_t work_of_primitive(const Draw& draw) {
  if (draw.setup->program->geometry.code) return 8;
  return drawn_corner_count(draw.call.primitive) == 3 || draw.setup->state->primitive.discard ? 1 : 4;
}

class SlicedJob final : public Job {
 public:
  void run() override { run_slices(slices, results, output_); }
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
};

// What is left of a draw.
class DrawCutter {
 public:
  DrawCutter() = default;
  explicit DrawCutter(const Draw& draw)
      : draw_(&draw),
        topology_(find_restarts(draw)),
        primitives_(topology_ ? topology_->primitive_count : primitive_count(draw.call.primitive, draw.call.count)),
        instances_(primitives_ ? draw.call.instances : 0),
        work_of_primitive_(work_of_primitive(draw)) {}

  [[nodiscard]] bool is_done() const { return instance_ == instances_; }
  [[nodiscard]] uint64_t primitives_cut() const { return uint64_t{instance_} * primitives_ + primitive_; }

  // The job must have room.
  void cut_slice_for(SlicedJob& job) {
    const uint64_t room = (kWorkInJob - job.work + work_of_primitive_ - 1) / work_of_primitive_;
    Slice slice{draw_, topology_.get(), instance_, 1, primitive_, primitives_ - primitive_};
    // The stipple's counter runs along a whole strip.
    if (!draw_->setup->state->primitive.line_stipple) {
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
    if (job->work >= kWorkInJob) return std::move(job);
  }
  return nullptr;
}

std::unique_ptr<Job> Planner::take_partial_job() {
  progress_->cutter = {};
  return std::move(progress_->job);
}

std::vector<std::unique_ptr<Job>> run_now(const Draw& draw, pipeline::DrawResults& results) {
  const Program& program = *draw.setup->program;
  std::vector<std::unique_ptr<Job>> jobs;
  std::vector<uint64_t> primitives_before;
  for (DrawCutter cutter(draw); !cutter.is_done();) {
    primitives_before.push_back(cutter.primitives_cut());
    auto job = std::make_unique<SlicedJob>();
    cutter.cut_slice_for(*job);
    job->results = &results;
    jobs.push_back(std::move(job));
  }
  // Where a geometry shader's output goes depends on all that came before it.
  if (jobs.size() < 2 || results.captured || (program.geometry.code && has_feedback(results))) {
    const FloatEnvironment environment;
    for (const std::unique_ptr<Job>& job : jobs) job->run();
    return jobs;
  }

  const int corners = drawn_corner_count(draw.call.primitive);
  std::vector<pipeline::DrawResults> parts(jobs.size(), {results.feedback_next, results.feedback_room});
  parallel_for(static_cast<uint32_t>(jobs.size()), [&](uint32_t index) {
    take_feedback_room(program, corners, primitives_before[index], parts[index]);
    static_cast<SlicedJob&>(*jobs[index]).results = &parts[index];
    jobs[index]->run();
  });
  for (const pipeline::DrawResults& part : parts) {
    results.primitives_generated += part.primitives_generated;
    results.primitives_written += part.primitives_written;
  }
  results.feedback_next = parts.back().feedback_next;
  results.feedback_room = parts.back().feedback_room;
  return jobs;
}

}  // namespace penumbra::geometry
