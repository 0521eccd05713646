#include "shader/bench.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>

#include "shading/shader_code.hpp"

namespace penumbra::shader_test {
namespace {

using ir::Op;

uint32_t canonical(int value, uint32_t bits) {
  return value % 2 == 0 && std::isnan(std::bit_cast<float>(bits)) ? 0x7FC00000 : bits;
}

constexpr int kTextureSize = 4;

// A small whole number, as a float, that depends on all that was asked.
uint32_t texel(int texture, int x, int y, int component) {
  return std::bit_cast<uint32_t>(static_cast<float>(x + 2 * y + 3 * texture - component));
}

// As a nearest filter that clamps finds it.
int texel_index(uint32_t coordinate, int offset) {
  const float position = std::bit_cast<float>(coordinate) * kTextureSize;
  return std::clamp(static_cast<int>(std::floor(position > -99 ? std::min(position, 99.0F) : -99)) + offset, 0,
                    kTextureSize - 1);
}

class TestTexture {
 public:
  explicit TestTexture(int number) {
    const auto image = std::make_shared<resource::Image>(format::Format::kRgba32F, kTextureSize, kTextureSize);
    for (int y = 0; y < kTextureSize; ++y)
      for (int x = 0; x < kTextureSize; ++x)
        for (int component = 0; component < 4; ++component)
          reinterpret_cast<uint32_t*>(image->texel(x, y))[component] = texel(number, x, y, component);
    texture_ = {.levels = {image}, .format = image->format()};
    texture_.sampling = {pipeline::Filter::kNearest, pipeline::Filter::kNearest, pipeline::MipFilter::kNone};
    texture_.sampling.wrap.fill(pipeline::Wrap::kClampToEdge);
    descriptor = sample::describe(texture_);
  }

  std::shared_ptr<const sample::Descriptor> descriptor;

 private:
  pipeline::Texture texture_;
};

Outcome outcome_in(const ir::FlatShader& program, const Row* rows, int lane) {
  const bool geometry = program.stage == ir::Stage::kGeometry;
  Outcome outcome;
  outcome.vertices.resize(geometry ? (rows++)->bits[lane] : 1);
  for (Outcome::Vertex& vertex : outcome.vertices) {
    for (const ir::Slot slot : program.outputs)
      vertex[slot - kFirstOutput] = canonical(slot - kFirstOutput, (rows++)->bits[lane]);
    if (geometry) vertex[kValues] = (rows++)->bits[lane] != 0 ? 1 : 0;
  }
  return outcome;
}

}  // namespace

uint32_t effort() {
  const char* text = std::getenv("PENUMBRA_TEST_EFFORT");
  return text ? std::strtoul(text, nullptr, 10) : 1;
}

std::vector<ir::Slot> output_slots() {
  std::vector<ir::Slot> slots;
  for (int value = kValues; value-- > 0;) slots.push_back(static_cast<ir::Slot>(kFirstOutput + value));
  return slots;
}

Bench::Bench(uint32_t seed) {
  std::mt19937 random(seed);
  const auto word = [&](size_t index) -> uint32_t {
    if (random() % 16 == 0) return random();
    const int small = static_cast<int>(random() % 12) - 3;
    return index % 2 ? static_cast<uint32_t>(small) : std::bit_cast<uint32_t>(static_cast<float>(small) * 0.37F);
  };
  for (auto& lane : inputs_)
    for (auto& vertex : lane)
      for (size_t value = 0; value < kValues; ++value) vertex[value] = word(value);
  for (size_t index = 0; index < kUniformWords; ++index) uniforms_[index] = word(index);
  for (size_t index = 0; index < kBlockWords; ++index) block_[index] = word(index);
  lanes_ = {kAllLanes, static_cast<LaneBits>(random()), static_cast<LaneBits>(1U << (random() % kLanes))};
}

Outcomes Bench::run(const ir::Shader& shader, Backend backend) const {
  const UsingBackend chosen(backend);
  const shading::ShaderCode code(ir::lower(shader, output_slots(), backend.shortcuts));
  const ir::FlatShader& program = code.flat();
  std::vector<Row> inputs;
  for (int vector = 0; vector < kVectors; ++vector)
    for (uint32_t vertex = 0; vertex < program.vertices_in; ++vertex)
      for (const ir::Slot slot : program.inputs) {
        Row& row = inputs.emplace_back();
        for (int lane = 0; lane < kLanes; ++lane)
          row.bits[lane] = inputs_[(vector * kLanes) + lane][vertex][slot - kFirstInput];
      }
  std::vector<Row> outputs(size_t{kVectors} * code.output_rows());
  std::array<LaneBits, kVectors> lanes = lanes_;
  std::array<uint32_t, kUniformWords + ir::kWordsPastGather> uniforms{};
  std::array<uint32_t, kBlockWords + ir::kWordsPastGather> block{};
  std::ranges::copy(uniforms_, uniforms.begin());
  std::ranges::copy(block_, block.begin());
  const std::array<shading::UniformBlock, 2> blocks{{{}, {block.data(), kBlockWords}}};
  const TestTexture first(0), second(1);
  const std::array textures{first.descriptor.get(), second.descriptor.get()};
  code.run({{uniforms.data(), blocks.data(), textures.data()}, inputs.data(), outputs.data(), kVectors, lanes.data()});

  Outcomes outcomes;
  for (size_t vector = 0; vector < kVectors; ++vector)
    for (int lane = 0; lane < kLanes; ++lane)
      if (((lanes_[vector] | lanes[vector]) >> lane) & 1)
        outcomes[static_cast<int>(vector * kLanes) + lane] =
            (lanes[vector] >> lane) & 1 ? outcome_in(program, outputs.data() + (vector * code.output_rows()), lane)
                                        : Outcome{.discarded = true};
  return outcomes;
}

Outcomes Bench::run_reference(const ir::Shader& shader) const {
  Outcomes outcomes;
  for (int lane = 0; lane < kVectors * kLanes; ++lane)
    if ((lanes_[lane / kLanes] >> (lane % kLanes)) & 1) outcomes[lane] = run_lane(shader, lane);
  return outcomes;
}

Outcome Bench::run_lane(const ir::Shader& shader, int lane) const {
  std::vector<uint32_t> values;
  std::map<ir::Id, ir::Id> loop_starts;
  for (const auto& [op, operands, detail] : shader.code) {
    if (op == Op::kLoop) loop_starts[detail] = static_cast<ir::Id>(values.size());
    values.push_back(op == Op::kConstant ? detail : 0);
  }
  std::vector<uint32_t> variables(shader.variable_count);
  std::vector<std::vector<uint32_t>> arrays;
  for (const uint32_t size : shader.array_sizes) arrays.emplace_back(size);

  Outcome outcome;
  bool starts_strip = shader.stage == ir::Stage::kGeometry;
  const auto emit = [&] {
    Outcome::Vertex& vertex = outcome.vertices.emplace_back();
    for (int value = 0; value < kValues; ++value) vertex[value] = canonical(value, variables[kFirstOutput + value]);
    vertex[kValues] = std::exchange(starts_strip, false) ? 1 : 0;
  };
  for (ir::Id id = 0; id < shader.code.size(); ++id) {
    const auto& [op, operands, detail] = shader.code[id];
    const uint32_t a = values[operands[0]];
    const uint32_t b = values[operands[1]];
    uint32_t& value = values[id];
    switch (op) {
      case Op::kInput:
        value = inputs_[lane][detail / ir::slot::kCount][(detail % ir::slot::kCount) - kFirstInput];
        break;
      case Op::kUniform:
        value = uniforms_.at(detail + a);
        break;
      case Op::kBlockWord:
        value = b == 1 && uint64_t{detail} + a < kBlockWords ? block_[detail + a] : 0;
        break;
      case Op::kTableWord:
        value = shader.tables.at(detail + a);
        break;
      case Op::kResult: {
        const ir::LookupSite& site = shader.lookups[shader.code[operands[0]].detail];
        value = texel(site.texture, texel_index(values[site.arguments[0]], 0),
                      texel_index(values[site.arguments[1]], site.offset[1]), static_cast<int>(detail));
        break;
      }
      case Op::kLoadElement:
        value = arrays[detail].at(a);
        break;
      case Op::kStoreElement:
        arrays[detail].at(a) = b;
        break;
      case Op::kLoad:
        value = variables[detail];
        break;
      case Op::kStore:
        variables[detail] = a;
        break;
      case Op::kIf:
        id = a ? id : detail;
        break;
      case Op::kElse:
        id = detail;
        break;
      case Op::kEnd:
        id = loop_starts.contains(id) ? loop_starts[id] : id;
        break;
      case Op::kBreak:
        id = shader.code[detail].detail;
        break;
      case Op::kDiscard:
        return {.discarded = true};
      case Op::kEmitVertex:
        if (outcome.vertices.size() < shader.vertices_out) emit();
        break;
      case Op::kEndPrimitive:
        starts_strip = true;
        break;
      default:
        if (ir::is_arithmetic(op)) value = ir::evaluate(op, a, b, values[operands[2]]);
    }
  }
  if (shader.stage != ir::Stage::kGeometry) emit();
  return outcome;
}

}  // namespace penumbra::shader_test
