// The storage of variables while a stage is lowered, and the reading and writing of their parts.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "glsl/evaluate.hpp"
#include "glsl/link/uniforms.hpp"
#include "glsl/packing.hpp"
#include "ir/builder.hpp"

namespace penumbra::glsl {

// What holds the words of one variable or intermediate value.
struct Backing {
  enum class Kind : uint8_t {
    kValues,
    kInputs,
    kDefaultBlock,
    kUniformBlock,
    kVariables,
    kArray,
    kPatchOutputs,
    kMemory
  };

  Kind kind = Kind::kValues;
  bool is_constant = false;  // All of `values` are.
  Values values;
  std::optional<ir::Table> table;   // The same constants, once they are indexed at run time.
  std::span<const ir::Slot> slots;  // Of one vertex. With none, inputs read as 0.
  std::vector<ir::Variable> variables;
  ir::Array array;
  ir::Space space = ir::Space::kStorageBlocks;  // Of kMemory.
  const Type* vertices = nullptr;               // The whole type, if its outermost subscript chooses a vertex.

  [[nodiscard]] bool is_read_only() const { return kind < Kind::kVariables; }
};

// A subscript that is known only at run time. It is already below `count`, unless it leads into kMemory.
struct Subscript {
  ir::Uint index;
  uint32_t count = 0;
  uint32_t stride = 0;
};

// A variable or a part of one.
struct Place {
  Backing* backing = nullptr;
  const Type* type = nullptr;  // With the sizes that linking gave it, which an expression's type may lack.
  Form form;
  int block = 0;  // Or the buffer of counters, or the shared variable.
  uint32_t offset = 0;
  std::vector<Subscript> subscripts;
  std::vector<Subscript> block_subscripts;
  std::optional<ir::Int> vertex;  // If it is chosen at run time.
  // Where a vector's components lie after `offset`, if not in a row.
  std::optional<std::array<uint32_t, 4>> components;
};

class Memory {
 public:
  Memory(ir::Builder& builder, UniformLinker& uniforms, Packing& packing)
      : builder_(builder), uniforms_(uniforms), packing_(packing) {}

  // Counts work against kMaxLoweringSteps, and fails past that or a limit of the IR.
  void charge(size_t steps);

  Place hold(const Type& type, Values values);
  Place hold_constant(const Type& type, std::span<const uint32_t> words);
  // Scalars that start at 0 each time that control passes here.
  Place make_variables(const Type& type);
  // Storage that is quick to index at run time. It keeps its contents.
  Place make_array(const Type& type);
  // Of any global but a plain one, or an output that has no slots.
  Place interface(const Global& global);

  Place member(Place whole, uint32_t member);
  // A subscript out of range counts as the last.
  Place element(Place whole, ir::Uint index);
  static Place swizzle(Place whole, const Type& type, std::array<uint8_t, 4> letters);

  Values load(const Place& place);
  void store(const Place& place, const Values& values);

  // Of an input of a fragment shader, with `read` giving each word.
  Values interpolate(const Place& place, const std::function<ir::Value(ir::Slot)>& read);
  ir::Value atomic(ir::Atomic kind, const Place& place, ir::Value word, ir::Value compared = {});
  ir::Int length(const Place& array);

  // Runs `action` in a branch for each sum that the subscripts may have, and gives its result, of `type`.
  Values for_each_choice(std::span<const Subscript> subscripts, const Type& type,
                         const std::function<Values(uint32_t)>& action);

 private:
  // One of the offsets that subscripts may lead to, and whether they do.
  struct Choice {
    uint32_t offset;
    ir::Bool chosen;
  };

  Place make_backing(const Type& type, Backing backing);
  std::vector<Choice> choices(std::span<const Subscript> subscripts, uint32_t words);
  std::vector<uint32_t> word_offsets(const Place& place);
  Values load_words(const Place& place, std::span<const uint32_t> offsets);
  template <typename Read>
  Values load_by_selecting(const Place& place, std::span<const uint32_t> offsets, const Read& read);
  ir::Value load_word(const Place& place, uint32_t offset);
  ir::Value load_input(const Place& place, ir::Slot slot, uint32_t vertex);

  // buffer_access.cpp
  Values in_each_block(const Place& place, const Type& type, const std::function<Values(ir::Buffer)>& action);
  Values load_from_buffer(const Place& place, std::span<const uint32_t> offsets);
  void store_to_buffer(const Place& place, std::span<const uint32_t> offsets, Values values);

  ir::Builder& builder_;
  UniformLinker& uniforms_;
  Packing& packing_;
  std::deque<Backing> backings_;
  std::map<std::pair<const uint32_t*, size_t>, Backing*> constants_;
  size_t steps_ = 0;
};

ir::Uint run_time_offset(const Place& place);

// Memory that the API sees holds true as any word but 0.
void normalize_booleans(const Type& type, Values& words);

}  // namespace penumbra::glsl
