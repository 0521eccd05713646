#include "shader/bench.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>

#include "compute/program.hpp"
#include "shading/shader_code.hpp"

namespace penumbra::shader_test {
namespace {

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

uint32_t canonical(int value, uint32_t bits) {
  return value % 2 == 0 && std::isnan(std::bit_cast<float>(bits)) ? 0x7FC00000 : bits;
}

uint32_t texel(int texture, int x, int y, int component) {
  return std::bit_cast<uint32_t>(static_cast<float>(x + 2 * y + 3 * texture - component));
}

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
  for (size_t index = 0; index < kStorageWords; ++index) storage_.push_back(word(1));
}

Outcomes Bench::run(const ir::Shader& shader, Backend backend) const {
  const UsingBackend chosen(backend);
  std::array<uint32_t, kUniformWords + ir::kWordsPastGather> uniforms{};
  std::array<uint32_t, kBlockWords + ir::kWordsPastGather> block{};
  std::ranges::copy(uniforms_, uniforms.begin());
  std::ranges::copy(block_, block.begin());
  const std::array<shading::UniformBlock, 2> blocks{{{}, {block.data(), kBlockWords}}};
  const TestTexture first(0), second(1);
  const std::array textures{first.descriptor.get(), second.descriptor.get()};
  std::vector<uint32_t> storage = storage_;
  storage.resize(kStorageWords + 2 * kLanes);
  const shading::MemoryBlock bound{storage.data(), kStorageWords};
  const shading::Resources resources{uniforms.data(), blocks.data(), textures.data(), {&bound}};
  Outcomes outcomes;
  const auto with_storage = [&] {
    EXPECT_TRUE(std::all_of(storage.begin() + kStorageWords, storage.end(), [](uint32_t word) { return word == 0; }));
    if (shader.writes_memory()) outcomes[kStorage].storage.assign(storage.begin(), storage.begin() + kStorageWords);
    return outcomes;
  };
  if (shader.stage == ir::Stage::kCompute) {
    compute::ComputeKernel(shader).run(resources, {kWorkGroups, 1, 1}, 0, 1);
    return with_storage();
  }

  const shading::ShaderCode code(ir::lower(shader, output_slots(), backend.shortcuts));
  const ir::FlatShader& program = code.flat();
  std::vector<Row> inputs;
  for (int vector = 0; vector < kVectors; ++vector)
    for (uint32_t vertex = 0; vertex < program.vertices_in; ++vertex)
      for (const ir::Slot slot : program.inputs) {
        Row& row = inputs.emplace_back();
        for (int lane = 0; lane < kLanes; ++lane)
          row.bits[lane] = slot == kLaneNumber ? vector * kLanes + lane
                                               : inputs_[(vector * kLanes) + lane][vertex][slot - kFirstInput];
      }
  std::vector<Row> outputs(size_t{kVectors} * code.output_rows());
  std::array<LaneBits, kVectors> lanes = lanes_;
  code.run({resources, inputs.data(), outputs.data(), kVectors, lanes.data()});

  for (size_t vector = 0; vector < kVectors; ++vector)
    for (int lane = 0; lane < kLanes; ++lane)
      if (((lanes_[vector] | lanes[vector]) >> lane) & 1)
        outcomes[static_cast<int>(vector * kLanes) + lane] =
            (lanes[vector] >> lane) & 1 ? outcome_in(program, outputs.data() + (vector * code.output_rows()), lane)
                                        : Outcome{.discarded = true};
  return with_storage();
}

}  // namespace penumbra::shader_test
