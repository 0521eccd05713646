#include "exec/draw_recorder.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "exec/stages.hpp"
#include "raster/setup.hpp"
#include "raster/tile.hpp"

namespace penumbra::exec {
namespace {

uint32_t attachments_written_by(const raster::Setup& setup) {
  return setup.written_colors | uint32_t{setup.writes_depth} << raster::kDepthAttachment |
         uint32_t{setup.writes_stencil} << raster::kStencilAttachment;
}

}  // namespace

const geometry::Draw* DrawRecorder::record(const DrawDescription& state, const DrawArguments& arguments) {
  resources_.update(state.bindings);
  update_setup(state);
  const bool reaches_samples =
      !state.state->primitive.discard && (!setup_->bounds.empty() || !viewport_setups_.empty());
  if (!arguments.results && !(reaches_samples && (written_attachments_ || state.samples_passed)) &&
      !state.bindings->has_writes())
    return nullptr;

  pipeline::DrawCall call = arguments.call;
  if (call.index_size && !arguments.indices) return nullptr;
  resource::BufferStorage* indices = call.index_size ? read_indices(*arguments.indices, call) : nullptr;
  if (!call.count || !call.instances) return nullptr;
  update_streams(state.arrays);
  geometry::Draw* draw = arena_.copy(geometry::Draw{
      .setup = setup_,
      .streams = call.base_instance ? streams_from_instance(streams_, call.base_instance, arena_) : streams_,
      .attribute_values = constant_attributes(arguments.attribute_values),
      .indices = indices,
      .call = call,
      .resources = resources_.with_uniforms(share_or_copy(arguments.uniforms, uniforms_))});
  if (!viewport_setups_.empty()) draw->by_viewport = copy_for_viewports(*draw);
  if (!arguments.indirect) note_vertex_reads(*draw);
  return draw;
}

IndirectDraws& DrawRecorder::record_indirect(const geometry::Draw& pattern, const IndirectCommands& commands) {
  for (BufferReads::Held* held : std::span(stream_buffers_).first(streams_.size()))
    held->by_geometry.include({0, INT64_MAX});
  return indirect_draws_.emplace_back(pattern, commands, buffers_);
}

const geometry::Draw* DrawRecorder::copy_for_viewports(const geometry::Draw& draw) {
  auto* const copies = arena_.allocate_array<geometry::Draw>(viewport_setups_.size());
  for (size_t index = 0; index < viewport_setups_.size(); ++index)
    std::construct_at(copies + index, draw)->setup = viewport_setups_[index];
  return copies;
}

const raster::DrawSetup& DrawRecorder::add_setup(const DrawDescription& draw, const pipeline::State& state) {
  const pipeline::Target& target = *target_;
  const raster::Setup raster(draw.program->fragment, state, target, resources_.textures(), draw.samples_passed.get());
  const geometry::Setup geometry{
      .program = draw.program->vertices.get(),
      .state = &state,
      .bounds = raster.bounds,
      .tiles_x = resource::tiles_across(target.width),
      .tiles_y = resource::tiles_across(target.height),
      .layers = target.layers,
      .samples = raster.is_multisampled ? target.samples : 1,
      .depth_format = target.depth.image ? target.depth.image->format() : format::Format::kNone,
      .needs_varyings = raster.path != raster::Path::kNoShading};
  return setups_.emplace_back(raster::DrawSetup{geometry, raster});
}

void DrawRecorder::update_setup(const DrawDescription& state) {
  const DrawKernels& program = *state.program;
  if (&program == program_ && state.state.get() == setup_->state &&
      state.samples_passed.get() == setup_->raster.samples_passed && resources_.keys_version() == texture_keys_version_)
    return;
  if (&program != program_) kept_.push_back(state.program);
  if (!setup_ || state.state.get() != setup_->state) kept_.push_back(state.state);
  if (state.samples_passed) kept_.push_back(state.samples_passed);

  viewport_setups_.clear();
  if (geometry::chooses_viewports(*program.vertices)) {
    for (const pipeline::Region& region : state.state->regions) {
      const auto own = std::make_shared<pipeline::State>(*state.state);
      own->viewport = region.viewport;
      own->coverage.scissor = region.scissor;
      kept_.push_back(own);
      viewport_setups_.push_back(&add_setup(state, *own));
    }
  }
  setup_ = &add_setup(state, *state.state);
  program_ = &program;
  texture_keys_version_ = resources_.keys_version();
  written_attachments_ = attachments_written_by(setup_->raster);
  attributes_read_ = geometry::attributes_read(*program.vertices);
  geometry_reads_textures_ = geometry::reads_textures(*program.vertices);
}

void DrawRecorder::update_streams(const std::shared_ptr<const pipeline::VertexArrays>& arrays) {
  const size_t count = arrays->arrays.size();
  bool is_unchanged = arrays == arrays_;
  for (size_t index = 0; is_unchanged && index < count; ++index) {
    buffers_.follow_writer(*streams_[index].storage);
    is_unchanged = arrays->arrays[index].buffer->has_storage(streams_[index].storage);
  }
  if (is_unchanged) return;

  arrays_ = nullptr;
  auto* streams = arena_.allocate_array<geometry::Stream>(count);
  streamed_attributes_ = 0;
  for (size_t index = 0; index < count; ++index) {
    const pipeline::AttributeArray& array = arrays->arrays[index];
    const bool shares_buffer = index > 0 && array.buffer == arrays->arrays[index - 1].buffer;
    BufferReads::Held* held = shares_buffer ? stream_buffers_[index - 1] : &buffers_.hold(*array.buffer);
    stream_buffers_[index] = held;
    streams[index] = {held->storage.get(), array.offset, array.stride, array.divisor, array.format, array.attribute};
    streamed_attributes_ |= uint64_t{1} << array.attribute;
  }
  streams_ = {streams, count};
  arrays_ = arrays;
}

const uint32_t* DrawRecorder::share_or_copy(std::span<const uint32_t> words, std::span<const uint32_t>& last) {
  if (!std::equal(words.begin(), words.end(), last.begin(), last.end())) {
    uint32_t* copy = arena_.allocate_array<uint32_t>(words.size());
    std::copy(words.begin(), words.end(), copy);
    last = {copy, words.size()};
  }
  return last.data();
}

const uint32_t* DrawRecorder::constant_attributes(const pipeline::AttributeValues* values) {
  uint64_t left = attributes_read_ & ~streamed_attributes_;
  if (!left) return nullptr;
  pipeline::AttributeValues chosen;
  size_t count = 0;
  for (; left; left &= left - 1)
    chosen[count++] = values ? (*values)[std::countr_zero(left)] : std::array<uint32_t, 4>{};
  return share_or_copy({reinterpret_cast<const uint32_t*>(chosen.data()), 4 * count}, attribute_values_);
}

resource::BufferStorage* DrawRecorder::read_indices(const resource::Buffer& buffer, pipeline::DrawCall& call) {
  if (!index_buffer_ || !buffer.has_storage(index_buffer_->storage.get())) index_buffer_ = &buffers_.hold(buffer);
  resource::BufferStorage& storage = *index_buffer_->storage;
  if (call.restart) storage.wait_for_writer();  // The planner looks for restarts on this thread.
  buffers_.follow_writer(storage);
  keep_within(storage, call);
  const auto offset = static_cast<int64_t>(call.index_offset);
  index_buffer_->by_geometry.include({offset, offset + int64_t{call.count} * call.index_size});
  return &storage;
}

void DrawRecorder::note_vertex_reads(const geometry::Draw& draw) {
  const pipeline::DrawCall& call = draw.call;
  for (size_t index = 0; index < streams_.size(); ++index) {
    const geometry::Stream& stream = draw.streams[index];
    BufferReads::Held& held = *stream_buffers_[index];
    if (stream.divisor)
      held.by_geometry.include(stream_bytes(stream, 0, (call.instances - 1) / stream.divisor));
    else if (!draw.indices)
      held.by_geometry.include(stream_bytes(stream, call.base_vertex, int64_t{call.base_vertex} + call.count - 1));
    else if (held.indexed_draws.empty() || held.indexed_draws.back() != &draw)
      held.indexed_draws.push_back(&draw);
  }
}

}  // namespace penumbra::exec
