// Lanes: one fragment each.
#include "raster/kernels/fragment_kernel.hpp"

#include <algorithm>
#include <optional>

#include "base/settings.hpp"
#include "ir/math.hpp"
#include "raster/kernels/blend.hpp"
#include "raster/kernels/interpolation.hpp"

namespace penumbra::raster {
namespace {

// Below this, to test whether a part of a stamp is empty costs more than it saves.
constexpr uint32_t kCostWorthSkipping = 60;

class FragmentKernel {
 public:
  FragmentKernel(const FragmentRecipe& recipe, Shape shape, LateTests late_tests)
      : recipe_(recipe), shape_(shape), key_(recipe.shading), tests_(recipe.tests), covered_(tests_.samples) {
    tests_.tests_stencil &= late_tests == LateTests::kAll;
    tests_.tests_late &= late_tests != LateTests::kNone;
    shape == Shape::kStamp ? place_stamp() : place_packed();
    // Where a register holds only a part of a stamp, the rest is often all that is covered.
    skips_empty_parts_ =
        shape == Shape::kStamp && settings().isa != Isa::kAvx512 && recipe.shader.facts.cost >= kCostWorthSkipping;
  }

  ir::Function make() {
    if (tests_.tests_late && tests_.counts_samples)
      for (int sample = 0; sample < tests_.samples; ++sample) report_passed(sample, false);
    if (key_.by_sample)
      shade_each_sample();
    else
      code_.if_any(skips_empty_parts_ ? any_covered() : Bool(true), [&] { shade(); });
    ir::Function kernel = code_.finish();
    kernel.has_independent_vectors = shape_ == Shape::kStamp && !recipe_.shader.facts.has_effects;
    return kernel;
  }

 private:
  Pointer field(size_t offset) { return code_.load_pointer(call_ + offset); }

  void place_stamp() {
    const Pointer item =
        code_.for_vector(field(offsetof(FragmentCall, items)), (1 + tests_.samples) * sizeof(LaneBits));
    const Int stamp = code_.load_byte(item);
    for (int sample = 0; sample < tests_.samples; ++sample)
      covered_[sample] = code_.load_mask(item + (1 + sample) * sizeof(LaneBits));
    access_.emplace(code_, TileAccess::Unit::kStamp, stamp);
    const Pointer group = code_.for_group(field(offsetof(FragmentCall, groups)), sizeof(StampGroup));
    const Pointer corner = code_.advance(code_.address_of(kStampCorners.data()), stamp, sizeof kStampCorners[0]);
    const LanePositions lanes(code_);
    place_ = {code_.load_int(group + offsetof(StampGroup, triangle)),
              code_.load_int(group + offsetof(StampGroup, number)), lanes.x + code_.load_float(corner),
              lanes.y + code_.load_float(corner + sizeof(float))};
  }

  void place_packed() {
    const Pointer item = code_.for_vector(field(offsetof(FragmentCall, items)), sizeof(PackedFragments));
    const Int places(code_.load_row(item + offsetof(PackedFragments, places))),
        triangles(code_.load_row(item + offsetof(PackedFragments, triangles)));
    for (int sample = 0; sample < tests_.samples; ++sample)
      covered_[sample] = (places & 1 << (PackedFragments::kSamplesShift + sample)) != 0;
    const bool by_pixels = packs_pixels(tests_, key_);
    const Int address = places & ((1 << PackedFragments::kSamplesShift) - 1);
    access_.emplace(code_, by_pixels ? TileAccess::Unit::kPixel : TileAccess::Unit::kQuad, address);
    const Int numbers =
        code_.lane_index() + code_.load_int(code_.for_vector(code_.address_of(kFirstLanes.data()), sizeof(int32_t)));
    place_ = {by_pixels ? triangles : Int(code_.from_quad_lane(triangles, 0)),
              by_pixels ? numbers : Int(code_.from_quad_lane(numbers >> 2, 0)),
              to_float((address_x(address) << pipeline::kSubpixelBits) + kCentre.x),
              to_float((address_y(address) << pipeline::kSubpixelBits) + kCentre.y)};
  }

  Bool any_covered() {
    Bool any = false;
    for (const Bool sample : covered_) any = any | sample;
    return any;
  }

  Bool all_covered() {
    Bool all = true;
    for (const Bool sample : covered_) all = all & sample;
    return all;
  }

  Bool with_helpers(Bool lanes) {
    const Int own = select(lanes, Int(1), Int(0)), in_row = own | Int(code_.shuffle_quads(own, {1, 0, 3, 2}));
    return (in_row | Int(code_.shuffle_quads(in_row, {2, 3, 0, 1}))) != 0;
  }

  // Each as if its triangle covered no other.
  void shade_each_sample() {
    const std::vector<Bool> covered = covered_;
    for (int sample = 0; sample < tests_.samples; ++sample) {
      std::ranges::fill(covered_, Bool(false));
      covered_[sample] = covered[sample];
      place_.sample = sample;
      code_.if_any(covered[sample], [&] { shade(); });
    }
  }

  Value input(Interpolator& interpolator, uint32_t row) {
    const ir::Slot slot = recipe_.shader.inputs[row];
    if (slot == ir::slot::kHelperInvocation) return !any_covered();
    if (slot != ir::slot::kSampleMaskIn) return interpolator.input(row, slot);
    Int mask;
    for (int sample = 0; sample < (tests_.is_multisampled ? tests_.samples : 1); ++sample)
      mask = mask | select(covered_[sample], Int(1 << sample), Int(0));
    return mask;
  }

  void shade() {
    Interpolator interpolator(code_, call_, recipe_.interface, tests_, key_.needs_quads, place_);
    const bool has_live_helpers = key_.needs_quads && recipe_.shader.facts.needs_live_helpers;
    const shading::ShaderResults results = shading::inline_shader(
        code_, recipe_.shader, recipe_.textures,
        {.resources = call_ + offsetof(FragmentCall, resources),
         .live = has_live_helpers ? with_helpers(any_covered()) : any_covered(),
         .input = [&](uint32_t row) { return input(interpolator, row); },
         .stage_operation = [&](ir::Op op, uint32_t row, const std::array<Value, 3>& operands) -> Value {
           if (op == ir::Op::kUniformInput) return Int(tests_.samples);
           return interpolator.input_at(row, static_cast<ir::InputPlace>(operands[2].bits()), operands[0], operands[1]);
         },
         .helpers = has_live_helpers ? !any_covered() : Bool(false)});
    outputs_ = results.outputs;
    for (int sample = 0; sample < tests_.samples; ++sample) {
      covered_[sample] = covered_[sample] & results.kept;
      if (const RowIndex mask = recipe_.interface.sample_mask; mask != kNoRow && tests_.is_multisampled)
        covered_[sample] = covered_[sample] & ((Int(outputs_[mask]) & 1 << sample) != 0);
      if (!key_.alpha_to_coverage) continue;
      const Float alpha(outputs_[recipe_.interface.colors[0][3]]);
      covered_[sample] =
          covered_[sample] & (round_to_int(ir::saturate(alpha) * static_cast<float>(tests_.samples)) > sample);
    }
    if (tests_.tests_late) test(interpolator);
    for (int buffer = 0; buffer < ir::kDrawBuffers; ++buffer)
      if (key_.colors[buffer].format != format::Format::kNone) write_color(buffer);
  }

  void report_passed(int sample, Bool lanes) {
    code_.write_mask(code_.for_vector(field(offsetof(FragmentCall, passed)), tests_.samples * sizeof(LaneBits)) +
                         sample * sizeof(LaneBits),
                     lanes);
  }

  void test(const Interpolator& interpolator) {
    const Pointer state = field(offsetof(FragmentCall, state));
    const SampleTests tests{code_,
                            tests_,
                            state,
                            *access_,
                            field(offsetof(FragmentCall, depth)),
                            field(offsetof(FragmentCall, stencil)),
                            interpolator.back_facing()};
    const RowIndex row = recipe_.interface.depth;
    for (int sample = 0; sample < tests_.samples; ++sample) {
      if (place_.sample.value_or(sample) != sample) continue;
      const Float depth =
          row == kNoRow
              ? depth_at_sample(interpolator.depth_plane(), place_.x, place_.y, tests_.position(sample))
              : ir::clamp(Float(outputs_[row]), code_.load_float(state + offsetof(RuntimeState, lowest_depth)),
                          code_.load_float(state + offsetof(RuntimeState, highest_depth)));
      covered_[sample] = tests.run(sample, covered_[sample], depth);
      if (tests_.counts_samples) report_passed(sample, covered_[sample]);
    }
  }

  [[nodiscard]] Words color_in(const ColorRows& rows, const format::Info& info) const {
    Words rgba{Value(), Value(), Value(), sample::one_of(info)};
    for (size_t channel = 0; channel < (key_.alpha_to_one && !info.is_integer() ? 3 : 4); ++channel)
      if (rows[channel] != kNoRow) rgba[channel] = outputs_[rows[channel]];
    return rgba;
  }

  void write_color(int buffer) {
    const ColorKey& key = key_.colors[buffer];
    const format::Info& info = format::info(key.format);
    ColorMerger::Sources sources{color_in(recipe_.interface.colors[buffer], info),
                                 color_in(recipe_.interface.second_color, info)};
    for (size_t channel = 0; channel < 4; ++channel)
      sources.constant[channel] = code_.load_word(field(offsetof(FragmentCall, state)) +
                                                  offsetof(RuntimeState, blend_constant) + channel * sizeof(float));
    const ColorMerger merger(key, sources);
    const Pointer planes = field(offsetof(FragmentCall, colors) + buffer * sizeof(Row*));
    tests_.path == Path::kDeferred ? overwrite(merger, planes) : merge(merger, planes, key.overwrites());
  }

  // Visibility has already split the pixels that several triangles share, and joined the others.
  void overwrite(const ColorMerger& merger, Pointer planes) {
    const Words texel = merger.merge({});
    const auto write_sample = [&](int sample) {
      for (int word = 0; word < merger.word_count(); ++word)
        access_->write(plane_at(planes, sample * merger.word_count() + word), texel[word], covered_[sample]);
    };
    write_sample(0);
    if (tests_.samples == 1) return;
    code_.if_any(any_covered() & !all_covered(), [&] {
      for (int sample = 1; sample < tests_.samples; ++sample) write_sample(sample);
    });
  }

  // A pixel keeps one colour, in its first sample, until it is partly covered. See Attachment::split_plane.
  void merge(const ColorMerger& merger, Pointer planes, bool overwrites) {
    const auto read_sample = [&](int sample) {
      Words texel;
      for (int word = 0; word < merger.word_count(); ++word)
        texel[word] = access_->read(plane_at(planes, sample * merger.word_count() + word));
      return texel;
    };
    const auto update_sample = [&](int sample, const Words& old, const Words& texel, Bool lanes) {
      for (int word = 0; word < merger.word_count(); ++word)
        access_->update(plane_at(planes, sample * merger.word_count() + word), old[word], texel[word], lanes);
    };
    const Words first = read_sample(0);
    update_sample(0, first, merger.merge(first), covered_[0]);
    if (tests_.samples == 1) return;

    const Pointer split_plane = plane_at(planes, tests_.samples * merger.word_count());
    const Value split = access_->read(split_plane);
    const Bool was_split = Int(split) != 0, is_whole = key_.compresses ? all_covered() : Bool(false);
    const Bool is_apart = any_covered() & (overwrites ? !is_whole : was_split | !is_whole);
    if (overwrites) access_->update(split_plane, split, Int(0), is_whole);
    code_.if_any(is_apart, [&] {
      for (int sample = 1; sample < tests_.samples; ++sample) {
        const Words stored = read_sample(sample);
        Words old;
        for (size_t word = 0; word < 4; ++word) old[word] = select(was_split, stored[word], first[word]);
        Words texel = merger.merge(old);
        for (size_t word = 0; word < 4; ++word) texel[word] = select(covered_[sample], texel[word], old[word]);
        update_sample(sample, stored, texel, is_apart);
      }
      access_->write(split_plane, Int(-1), is_apart);
    });
  }

  static constexpr auto kStampCorners = [] {
    std::array<std::array<float, 2>, kStamps> corners{};
    for (int stamp = 0; stamp < kStamps; ++stamp)
      corners[stamp] = {static_cast<float>(stamp_x(stamp) * pipeline::kSubpixels),
                        static_cast<float>(stamp_y(stamp) * pipeline::kSubpixels)};
    return corners;
  }();
  // The number of each vector's first lane within a call.
  static constexpr auto kFirstLanes = [] {
    std::array<int32_t, kMostPackedVectors> numbers{};
    for (size_t vector = 0; vector < numbers.size(); ++vector) numbers[vector] = static_cast<int32_t>(vector * kLanes);
    return numbers;
  }();

  const FragmentRecipe& recipe_;
  Shape shape_;
  const ShadingKey& key_;
  TestKey tests_;
  ir::KernelBuilder code_;
  Pointer call_ = code_.arguments();
  std::vector<Bool> covered_;  // By sample.
  std::optional<TileAccess> access_;
  FragmentPlace place_;
  ir::Values outputs_;
  bool skips_empty_parts_ = false;
};

}  // namespace

ir::Function make_fragment_kernel(const FragmentRecipe& recipe, Shape shape, LateTests late_tests) {
  return FragmentKernel(recipe, shape, late_tests).make();
}

}  // namespace penumbra::raster
