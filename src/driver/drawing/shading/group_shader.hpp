// A shader whose vectors work together, in groups, and wait for each other at barriers: a compute shader, or a
// tessellation control shader.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "ir/phases.hpp"
#include "shading/inlining.hpp"
#include "shading/shader_code.hpp"

namespace penumbra::shading {

// Kernels find these fields by their offsets.
struct Group {
  std::array<uint32_t, 3> numbers{};  // What they mean is up to the stage.
  const Row* inputs = nullptr;
  Row* memory = nullptr;  // What its vectors share.
  // Set while it runs.
  uint32_t phase = 0;
  Row* frames = nullptr;
};

// What a stage's code starts from.
struct GroupPlace {
  ir::Pointer group;    // To its Group.
  ir::Pointer numbers;  // To those of the call.
  ir::Uint vector;      // Within the group.
};

class GroupShader {
 public:
  static constexpr uint32_t kMostVectorsInCall = 128;
  // Gives the shader its inputs, its live lanes and the operations of its stage.
  using StageCode = std::function<Surroundings(ir::KernelBuilder& code, const GroupPlace& place)>;

  // `name` is a literal, for profiles.
  GroupShader(const char* name, std::shared_ptr<const ShaderCode> code, uint32_t vectors_in_group,
              StageCode stage_code);

  // The shader with the resources of one draw or dispatch. For one thread at a time.
  class Runner {
   public:
    Runner(const GroupShader& shader, const Resources& resources, std::array<uint32_t, 3> numbers);
    // At most groups_in_call() groups, to their end. Inside a FloatEnvironment; throws as a kernel does.
    void run(std::span<Group> groups);

   private:
    void run_phase(uint32_t number, std::span<Group> groups) const;

    const GroupShader& shader_;
    PaddedBlocks blocks_;
    Resources resources_;
    std::array<uint32_t, 3> numbers_;
    std::shared_ptr<const Variant> kernels_;
  };

  [[nodiscard]] const ShaderCode& code() const { return *code_; }
  [[nodiscard]] bool has_barriers() const { return phases_.list.size() > 1; }
  // So many that a call pays, and so few that their memory stays in the cache.
  [[nodiscard]] uint32_t groups_in_call() const { return static_cast<uint32_t>(group_ends_.size()); }

 private:
  [[nodiscard]] ir::Function make_kernel(uint32_t phase, const TextureKeys& textures) const;

  const char* name_;
  std::shared_ptr<const ShaderCode> code_;
  uint32_t vectors_in_group_;
  StageCode stage_code_;
  ir::Phases phases_;
  uint32_t frame_rows_;  // With the arrays.
  std::vector<uint32_t> group_ends_;
  std::vector<uint32_t> vector_numbers_;  // For each vector of a call, its number within its group.
  mutable Variants variants_;
};

}  // namespace penumbra::shading
