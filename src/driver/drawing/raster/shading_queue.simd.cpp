#include "raster/shading_queue.hpp"

#include "base/stats.hpp"
#include "format/texel_vector.hpp"
#include "jit/kernel.hpp"
#include "raster/color_writes.hpp"
#include "raster/key_test.hpp"
#include "raster/sample_tests.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

constinit Counter fragment_vectors{"raster: fragment vectors shaded"};
constinit Counter late_tests_left_out{"raster: late depth tests left out"};

VInt samples_for_alpha(VFloat alpha, int samples) {
  return (VInt(1) << simd::round_to_int(format::saturate(alpha) * static_cast<float>(samples))) - 1;
}

}  // namespace

void ShadingQueue::begin(const Run& run) {
  const Setup& setup = *run.setup;
  run_ = &run;
  new_depths_ = kAllLanes;
  staged_shape_ =
      setup.path == Path::kDeferred && !setup.needs_quads ? Fragments::Shape::kPixels : Fragments::Shape::kQuads;
  if (staged_count_) staged_lanes_.fill(0);  // Left over only if memory ran out in the last run.
  staged_count_ = 0;
  batch_count_ = 0;
  interpolator_.begin(run, tile_.place);
  const size_t bytes = sizeof(Row) * kBatchVectors * (setup.program->input_count + setup.program->output_count);
  if (rows_.size() < bytes || !rows_.data()) rows_ = Block(bytes, Block::Contents::kZeros);
  for (int index = 0; index < setup.color_count; ++index) tile_.attachments[setup.colors[index].buffer].use(true);
}

void ShadingQueue::end() {
  if (staged_count_) push_staged();
  if (batch_count_) shade_batch();
  if (samples_passed_) *run_->setup->samples_passed += std::exchange(samples_passed_, 0);
  fragment_vectors.add(std::exchange(vectors_shaded_, 0));
}

void ShadingQueue::stage_quads(int stamp, uint32_t triangle, VInt samples, LaneBits quads) {
  using Quad = simd::Vector<uint32_t, 4>;
  Row places;
  simd::store(&places, (simd::kLaneIndex + stamp * kLanes) | samples << 16);
  for (uint32_t left = quads & 0x1111; left; left &= left - 1) {
    const int lane = __builtin_ctz(left);
    simd::store(&staged_.places[staged_count_], simd::load<Quad>(&places.bits[lane]));
    simd::store(&staged_.triangles[staged_count_], Quad(triangle));
    staged_lanes_[stamp] |= 15 << lane;
    staged_count_ += 4;
    if (staged_count_ == kLanes) push_staged();
  }
}

void ShadingQueue::push_staged() {
  const VInt used = simd::kLaneIndex < staged_count_;
  const VInt places = simd::select(used, simd::load<VInt>(staged_.places), simd::kLaneIndex + kSpareStamp * kLanes);
  const VUint triangles = simd::select(used, simd::load<VUint>(staged_.triangles), VUint(staged_.triangles[0]));
  if (run_->setup->path == Path::kInOrder)
    for (int lane = 0; lane < staged_count_; lane += 4) staged_lanes_[(staged_.places[lane] & 0xFFFF) / kLanes] = 0;
  staged_count_ = std::max(staged_count_ - kLanes, 0);
  simd::store(staged_.places, simd::load<VUint>(staged_.places + kLanes));
  simd::store(staged_.triangles, simd::load<VUint>(staged_.triangles + kLanes));
  push(staged_shape_, places & 0xFFFF, triangles, places >> 16);
}

void ShadingQueue::shade_batch() {
  const Setup& setup = *run_->setup;
  const FragmentProgram& program = *setup.program;
  const uint32_t count = std::exchange(batch_count_, 0);
  Row* const inputs = reinterpret_cast<Row*>(rows_.data());
  Row* const outputs = inputs + size_t{kBatchVectors} * program.input_count;

  LaneBits lanes[kBatchVectors];
  for (uint32_t vector = 0; vector < count; ++vector) {
    const LaneBits covered = simd::lane_bits(simd::load<VInt>(&batch_[vector].samples) != 0);
    lanes[vector] = setup.needs_quads ? whole_quads(covered) : covered;
    interpolator_.fill(batch_[vector], inputs + size_t{vector} * program.input_count);
  }
  const geometry::Draw& draw = *run_->draw;
  program.kernel->run({inputs, outputs, lanes, count, draw.uniforms, draw.blocks, draw.textures});
  vectors_shaded_ += count;

  const bool drops_samples = program.discards || setup.alpha_to_coverage || setup.tests_late;
  if (!new_depths_) late_tests_left_out.add(count);
  for (uint32_t vector = 0; drops_samples && vector < count; ++vector) {
    Fragments& fragments = batch_[vector];
    const Row* own = outputs + size_t{vector} * program.output_count;
    auto samples = simd::load<VInt>(&fragments.samples);
    if (program.discards) samples &= simd::lane_mask(lanes[vector]);
    if (setup.alpha_to_coverage)
      samples &= samples_for_alpha(simd::load<VFloat>(&own[program.colors[0][3]]), setup.samples);
    if (setup.tests_late && new_depths_ && simd::any(samples != 0)) samples = finish_tests(fragments, samples, own);
    simd::store(&fragments.samples, samples);
  }
  for (const ColorOutput& output : std::span(setup.colors).first(setup.color_count))
    write_colors(setup, output, tile_.attachments[output.buffer], {batch_.data(), count}, outputs);
}

template <int kSamples>
VInt ShadingQueue::finish_simple_tests(const Fragments& fragments, VInt samples) {
  const Setup& setup = *run_->setup;
  const DepthPlanes planes = interpolator_.depth_planes_of(fragments);
  const KeyTest test(setup);
  const auto address = simd::load<VInt>(&fragments.addresses);
  const auto test_at = [&](const auto& place) {
    VInt passed = 0;
#pragma unroll
    for (int sample = 0; sample < kSamples; ++sample) {
      const VUint keys = test.keys_of(depth_at(planes, subpixels(address_x(address), setup.positions[sample].x),
                                               subpixels(address_y(address), setup.positions[sample].y)));
      Row* plane = tile_.depth().plane(sample);
      const VInt lanes = ((samples & 1 << sample) != 0) & test.passes(keys, place.load(plane));
      place.store(plane, keys, lanes);
      passed |= lanes & 1 << sample;
    }
    return passed;
  };
  return fragments.shape == Fragments::Shape::kStamp ? test_at(StampPlace{address[0] / kLanes})
                                                     : test_at(QuadsPlace{&fragments.addresses});
}

VInt ShadingQueue::finish_tests(const Fragments& fragments, VInt samples, const Row* outputs) {
  const Setup& setup = *run_->setup;
  if (setup.rejects_early && setup.writes_depth && setup.has_simple_depth() && !run_->tests_stencil()) {
    if (setup.samples == 1) return finish_simple_tests<1>(fragments, samples);
    if (setup.samples == 4) return finish_simple_tests<4>(fragments, samples);
  }
  const RowIndex depth_row = setup.program->depth;
  const DepthPlanes* planes =
      setup.tests_depth && depth_row == kNoRow ? &interpolator_.depth_planes_of(fragments) : nullptr;
  const VInt back_facing = run_->tests_stencil() ? interpolator_.back_facing(fragments) : VInt(0);
  const auto address = simd::load<VInt>(&fragments.addresses);
  VUint keys = 0;
  if (setup.tests_depth && !planes)
    keys = format::depth_to_key(
        *setup.depth_info,
        simd::clamp(simd::load<VFloat>(&outputs[depth_row]), VFloat(setup.lowest_depth), VFloat(setup.highest_depth)));
  VInt passed = 0;
  for (int sample = 0; sample < setup.samples; ++sample) {
    const pipeline::SamplePosition position = setup.positions[sample];
    if (planes)
      keys = format::depth_to_key(*setup.depth_info, depth_at(*planes, subpixels(address_x(address), position.x),
                                                              subpixels(address_y(address), position.y)));
    const auto test = [&](const auto& place) {
      return test_sample(*run_, tile_, place, sample, (samples >> sample & 1) != 0, keys, back_facing);
    };
    const VInt lanes = fragments.shape == Fragments::Shape::kStamp ? test(StampPlace{address[0] / kLanes})
                                                                   : test(QuadsPlace{&fragments.addresses});
    passed |= lanes & 1 << sample;
    if (setup.samples_passed) samples_passed_ += __builtin_popcount(simd::lane_bits(lanes));
  }
  return passed;
}

}  // namespace penumbra::raster::PENUMBRA_ISA
