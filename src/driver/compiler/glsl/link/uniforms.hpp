// Gives uniforms, uniform blocks and samplers their places, and lists them in the program.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "glsl/link/stage.hpp"
#include "glsl/packing.hpp"
#include "glsl/program.hpp"
#include "ir/resources.hpp"

namespace penumbra::glsl {

class UniformLinker {
 public:
  UniformLinker(LinkedProgram& program, Packing& packing) : program_(program), packing_(packing) {}

  // Each stage's uniforms get the types and places that the stages share.
  void link(std::span<LinkedStage> stages, Arena& arena);

  // For lowering: only the samplers and the built-in state that code reads cost anything at a draw.
  int texture_index(uint32_t unit_word, ValueType type, ir::Stage stage, ir::LookupKind kind);
  void note_read(uint32_t first_word, uint32_t last_word);
  // Holds what that stage has read against its limit.
  void end_stage(ir::Stage stage);

  // After lowering.
  void list_default_block();
  void list_builtin_state();

 private:
  void place_in_default_block(Global& uniform, StageBits stages);
  void place_block(Global& block, StageBits stages);
  void list_parts(const Type& type, std::string_view name, const Uniform& common);
  void check_block_count(const LinkedStage& stage) const;
  [[nodiscard]] uint64_t block_bytes(const Global& block) const;
  // One past the last element that is read.
  [[nodiscard]] uint32_t elements_read(const Uniform& uniform) const;

  LinkedProgram& program_;
  Packing& packing_;
  GlobalTable uniforms_;
  std::vector<std::pair<const Global*, StageBits>> in_default_block_;
  std::vector<bool> words_read_;  // By the stages that have ended.
  std::vector<bool> stage_words_read_;
};

}  // namespace penumbra::glsl
