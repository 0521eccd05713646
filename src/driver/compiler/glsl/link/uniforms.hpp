// Gives uniforms, blocks, samplers, images and counters their places, and lists them in the program.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "glsl/link/stage.hpp"
#include "glsl/packing.hpp"
#include "glsl/program.hpp"
#include "ir/resources.hpp"

namespace penumbra::glsl {

// A variable that the stages share, and those of them that use it.
struct SharedGlobal {
  Global* global;
  StageBits users;
};

class UniformLinker {
 public:
  UniformLinker(LinkedProgram& program, Packing& packing) : program_(program), packing_(packing) {}

  // Each stage's uniforms and storage blocks get the types and places that the stages share.
  void link(std::span<LinkedStage> stages, Arena& arena);

  // For lowering: only the samplers, images and built-in state that code reads cost anything at a draw.
  int unit_index(uint32_t unit_word, ValueType type, ir::Stage stage, bool fetches = false);
  void note_read(uint32_t first_word, uint32_t last_word);
  // Holds what that stage has read against its limit.
  void end_stage(ir::Stage stage);

  // After lowering.
  void list_default_block();
  void list_builtin_state();

 private:
  void place_in_default_block(Global& uniform, StageBits stages);
  void place_subroutine_uniforms(LinkedStage& stage);
  // One past the last element that is read.
  [[nodiscard]] uint32_t elements_read(const Uniform& uniform) const;

  LinkedProgram& program_;
  Packing& packing_;
  GlobalTable uniforms_;
  std::vector<SharedGlobal> in_default_block_;
  std::vector<bool> words_read_;  // By the stages that have ended.
  std::vector<bool> stage_words_read_;
};

// buffers.cpp. Each places and lists those that are in use.
void link_blocks(std::span<const SharedGlobal> blocks, Storage storage, Packing& packing, LinkedProgram& program);
void link_counters(std::span<const SharedGlobal> counters, Packing& packing, LinkedProgram& program);

}  // namespace penumbra::glsl
