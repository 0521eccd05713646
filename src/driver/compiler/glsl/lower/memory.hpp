// The storage of variables while a stage is lowered, and the reading and writing of their parts.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "glsl/evaluate.hpp"
#include "glsl/link/uniforms.hpp"
#include "glsl/packing.hpp"
#include "ir/builder.hpp"

namespace penumbra::glsl {

// What holds the scalars of one variable or intermediate value.
struct Home {
  enum class Kind : uint8_t { kValues, kInputs, kDefaultBlock, kUniformBlock, kVariables, kArray };

  Kind kind = Kind::kValues;
  bool is_constant = false;  // All of `values` are.
  Values values;
  std::optional<ir::Table> table;   // The same constants, once they are indexed at run time.
  std::span<const ir::Slot> slots;  // Of one vertex. With none, inputs read as 0.
  std::vector<ir::Variable> variables;
  ir::Array array;

  [[nodiscard]] bool is_read_only() const { return kind < Kind::kVariables; }
};

// A subscript that is known only at run time. It is already below `count`.
struct Subscript {
  ir::Uint index;
  uint32_t count = 0;
  uint32_t stride = 0;
};

// A variable or a part of one.
struct Place {
  Home* home = nullptr;
  const Type* type = nullptr;  // With the sizes that linking gave it, which an expression's type may lack.
  Form form = Form::kTight;
  int block = 0;
  uint32_t offset = 0;
  std::vector<Subscript> subscripts;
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
  // Of a uniform, an input, or an output that has slots.
  Place interface(const Global& global);

  Place member(Place whole, uint32_t member);
  // A subscript out of range counts as the last.
  Place element(Place whole, ir::Uint index);
  static Place swizzle(Place whole, const Type& type, std::array<uint8_t, 4> letters);

  Values load(const Place& place);
  void store(const Place& place, const Values& values);

  // One of the offsets that a place's subscripts may lead to, and whether they do.
  struct Choice {
    uint32_t offset;
    ir::Bool chosen;
  };
  std::vector<Choice> choices(const Place& place);

 private:
  Place make_home(const Type& type, Home home);
  std::vector<uint32_t> scalar_offsets(const Place& place);
  Values load_words(const Place& place, std::span<const uint32_t> offsets);
  Values load_by_selecting(const Place& place, std::span<const uint32_t> offsets);
  ir::Value load_scalar(const Home& home, uint32_t offset);

  ir::Builder& builder_;
  UniformLinker& uniforms_;
  Packing& packing_;
  std::deque<Home> homes_;
  std::map<std::pair<const uint32_t*, size_t>, Home*> constants_;
  size_t steps_ = 0;
};

}  // namespace penumbra::glsl
