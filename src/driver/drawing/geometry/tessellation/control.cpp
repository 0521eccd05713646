#include "geometry/tessellation/control.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/stats.hpp"
#include "base/thread_scratch.hpp"

namespace penumbra::geometry {
namespace {

constinit Counter patches_shaded{"geometry: patches"};

bool is_level(ir::Slot slot) { return slot >= ir::slot::kTessLevelOuter && slot < ir::slot::kBoundingBox; }

std::optional<uint32_t> position_in(std::span<const ir::Slot> slots, ir::Slot slot) {
  const auto found = std::ranges::find(slots, slot);
  return found == slots.end() ? std::nullopt : std::optional(static_cast<uint32_t>(found - slots.begin()));
}

std::span<const ir::Slot> outputs_of_feeder(const VertexKernel& feeder) {
  return feeder.code ? feeder.code->outputs() : std::span<const ir::Slot>();
}

}  // namespace

ControlStage::ControlStage(const pipeline::Shaders& shaders, const MakeFeeder& make_feeder)
    : layout(shaders.evaluation->layout) {
  std::vector<ir::Slot> wanted;
  for (ir::Slot slot = ir::slot::kPosition; slot < ir::slot::kPatchEnd; ++slot)
    if (shaders.evaluation->reads[slot] || is_level(slot)) wanted.push_back(slot);
  if (!shaders.control) {
    feeder = make_feeder(wanted);
    outputs_ = outputs_of_feeder(feeder);
    return;
  }
  shader.emplace("control kernel", shading::make_code(*shaders.control, wanted), shaders.control->vertices_out,
                 [this](ir::KernelBuilder& code, const shading::GroupPlace& place) { return surround(code, place); });
  feeder = make_feeder(shader->code().inputs());
  outputs_ = shader->code().outputs();
}

std::optional<uint32_t> ControlStage::row_of(ir::Slot slot) const {
  if (slot == ir::slot::kPrimitiveId) return kPrimitiveIdRow;
  if (is_level(slot)) return kFirstLevelRow + slot - ir::slot::kTessLevelOuter;
  const std::optional<uint32_t> output = position_in(outputs_, slot);
  return output ? std::optional(kPatchHeadRows + *output) : std::nullopt;
}

// A group's number is that of its patches, and the call's is that of the vertices which each has at first.
shading::Surroundings ControlStage::surround(ir::KernelBuilder& code, const shading::GroupPlace& place) const {
  const ir::Pointer inputs = code.load_pointer(place.group + offsetof(shading::Group, inputs));
  const ir::Pointer patches = code.load_pointer(place.group + offsetof(shading::Group, memory));
  const ir::Uint vertices_in(code.load_word(place.numbers));
  const auto read = [&code](ir::Pointer rows, ir::Uint vertex, uint32_t stride) {
    if (code.uniformity_of(vertex) <= ir::Uniformity::kPerVector)
      return code.read_row(code.advance(rows, vertex, stride * sizeof(Row)));
    return code.read_lanes(rows, vertex * (stride * kLanes) + ir::Uint(code.lane_index()));
  };
  const auto input_of = [=, this](uint32_t row, ir::Uint vertex) {
    const std::optional<uint32_t> source = position_in(outputs_of_feeder(feeder), shader->code().inputs()[row]);
    return source ? read(inputs.row(*source), min(vertex, vertices_in - 1U), feeder.outputs) : ir::Value();
  };
  const auto operate = [=, this, &code](ir::Op op, uint32_t detail,
                                        const std::array<ir::Value, 3>& operands) -> ir::Value {
    const auto [vertex, value, lanes] = operands;
    if (op == ir::Op::kUniformInput) return detail == ir::slot::kInvocationId ? place.vector : vertices_in;
    if (op == ir::Op::kVertexInput) return input_of(detail, ir::Uint(vertex));
    const ir::Pointer output = patches.row(kPatchHeadRows + detail);
    if (op == ir::Op::kReadOutput) return read(output, ir::Uint(vertex), rows_in_vertex());
    code.write_row(code.advance(output, vertex, rows_in_vertex() * sizeof(Row)), value, ir::Bool(lanes));
    return {};
  };
  return {.live = code.lane_index() < code.load_int(place.group + offsetof(shading::Group, numbers)),
          .input =
              [=, this, &code](uint32_t row) {
                return shader->code().inputs()[row] == ir::slot::kPrimitiveId
                           ? code.load_row(patches.row(kPrimitiveIdRow))
                           : input_of(row, 0U);
              },
          .stage_operation = operate};
}

Patches& Patches::of_thread() { return thread_scratch<Patches>(); }

void Patches::shade(const Slice& slice, uint64_t first, uint32_t count) {
  const Draw& draw = *slice.draw;
  stage_ = draw.setup->program->tessellation.get();
  count_ = count;
  patches_shaded.add(count);
  vertices_ = stage_->shader ? stage_->shader->code().flat().vertices_out : draw.call.patch_vertices;
  const size_t output_rows = size_t{vertices_} * stage_->rows_in_vertex();
  rows_in_group_ = static_cast<uint32_t>(kPatchHeadRows + output_rows);
  Row* group = rows_.reserve(size_t{(count + kLanes - 1) / kLanes} * rows_in_group_);
  std::optional<shading::GroupShader::Runner> runner;
  if (stage_->shader)
    runner.emplace(*stage_->shader, draw.resources, std::array<uint32_t, 3>{draw.call.patch_vertices});
  for (uint32_t done = 0; done < count; done += kLanes, group += rows_in_group_) {
    const uint32_t patches = std::min<uint32_t>(count - done, kLanes);
    const Row* const vertices = shade_vertices(slice, first + done, patches, group[kPrimitiveIdRow]);
    if (runner) {
      std::fill_n(group + kPatchHeadRows, output_rows, Row());
      shading::Group sixteen{.numbers = {patches}, .inputs = vertices, .memory = group};
      runner->run({&sixteen, 1});
    } else {
      std::copy_n(vertices, output_rows, group + kPatchHeadRows);
    }
    fill_levels(draw, group);
  }
}

const Row* Patches::shade_vertices(const Slice& slice, uint64_t first, uint32_t count, Row& primitive_ids) {
  const Draw& draw = *slice.draw;
  const pipeline::DrawCall& call = draw.call;
  std::array<uint32_t, size_t{ir::kMaxPatchVertices} * kLanes> vertices, instances;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    const uint64_t number = first + std::min(lane, count - 1);
    primitive_ids.bits[lane] = slice.first_primitive + static_cast<uint32_t>(number % slice.primitive_count);
    for (uint32_t vertex = 0; vertex < call.patch_vertices; ++vertex) {
      const size_t position = size_t{primitive_ids.bits[lane]} * call.patch_vertices + vertex;
      auto index = static_cast<uint32_t>(draw.indices ? 0 : position);
      if (draw.indices)
        std::memcpy(&index, draw.indices->data() + call.index_offset + position * call.index_size, call.index_size);
      vertices[vertex * kLanes + lane] = index + static_cast<uint32_t>(call.base_vertex);
      instances[vertex * kLanes + lane] = slice.first_instance + static_cast<uint32_t>(number / slice.primitive_count);
    }
  }
  const VertexIds ids{vertices.data(), instances.data(), uint32_t{call.patch_vertices} * kLanes};
  return shading_.run(stage_->feeder, draw, ids, first_lanes(static_cast<int>(count))).rows;
}

void Patches::fill_levels(const Draw& draw, Row* group) const {
  for (uint32_t level = 0; level < std::tuple_size_v<TessLevels>; ++level) {
    Row& row = group[kFirstLevelRow + level];
    if (!stage_->shader) {
      std::ranges::fill(row.bits, std::bit_cast<uint32_t>(draw.setup->state->primitive.tess_levels[level]));
      continue;
    }
    const auto output =
        position_in(stage_->shader->code().outputs(), static_cast<ir::Slot>(ir::slot::kTessLevelOuter + level));
    row = output ? group[kPatchHeadRows + *output] : Row();
  }
}

void Patches::tessellate(Chunk& chunk, std::function<void()> take) const {
  Tessellator tessellator(stage_->layout, chunk, std::move(take));
  for (uint32_t patch = 0; patch < count_; ++patch) {
    const Row* const group = rows() + size_t{patch / kLanes} * rows_in_group_;
    TessLevels levels;
    for (size_t level = 0; level < levels.size(); ++level)
      levels[level] = std::bit_cast<float>(group[kFirstLevelRow + level].bits[patch % kLanes]);
    tessellator.add_patch(patch, group[kPrimitiveIdRow].bits[patch % kLanes], levels);
  }
  tessellator.finish();
}

}  // namespace penumbra::geometry
