// Writes one entry point of a module as GLSL. Types, constants and globals are declared when they are first needed.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "glsl/value_type.hpp"
#include "spirv/module.hpp"
#include "spirv/translate.hpp"

namespace penumbra::spirv {

// A type as GLSL spells it: "vec4" and "[2][3]".
struct TypeName {
  std::string base;
  std::string dimensions;

  [[nodiscard]] std::string whole() const { return base + dimensions; }
};

// What an id stands for in the text. Pointers and opaque values are spelled out wherever they are used.
struct Term {
  // How the next index of an access chain is spelled, where built-in variables have other shapes in GLSL.
  enum class Step : uint8_t { kPlain, kVertexThenBuiltin, kVertexThenBlock, kBuiltinMember };

  std::string text;
  Id pointee = 0;  // The type that it points to, if it is a pointer.
  Step step = Step::kPlain;
  std::string_view builtin;  // The name of the one that it is a part of, or will be.
  bool is_counter = false;
  bool is_texel = false;  // `text` is the arguments that name a texel of an image.
  int scope = 0;          // The braces that it is declared in; 0 outside functions.
  std::vector<Id> parts;  // The values that `text` names.
};

class Translator {
 public:
  Translator(const Module& module, const Specialization& specialization, const Instruction& entry_point)
      : module_(module), specialization_(specialization), entry_point_(entry_point) {}

  std::string run();

 private:
  // translator.cpp
  void charge(size_t bytes);
  void declare(std::string_view text);
  void write(std::string_view text);
  void declare_modes();
  [[nodiscard]] glsl::NestingGuard descend();
  const Term& term(Id id);
  const std::string& text(Id id) { return term(id).text; }

  // types.cpp
  const TypeName& type_name(Id type);
  TypeName make_type_name(const Instruction& type);
  std::string dimension(const Instruction& array);
  std::string dimensions(Id type);
  std::string members(const Instruction& structure, std::string (Translator::*qualifiers)(Id, uint32_t, Id),
                      Id variable = 0);
  std::string memory_layout(Id structure, uint32_t member, Id variable);
  [[nodiscard]] std::optional<glsl::ValueType> basic_type(Id type) const;
  [[nodiscard]] glsl::ValueType basic_type_of(Id value) const;
  [[nodiscard]] const Instruction& without_arrays(Id type) const;
  [[nodiscard]] Id part_type(Id type, uint32_t index) const;
  [[nodiscard]] bool is_block(Id type) const;

  // constants.cpp
  std::string constant(const Instruction& definition);
  [[nodiscard]] std::string scalar_constant(const Instruction& definition) const;
  [[nodiscard]] std::optional<uint32_t> specialized_word(const Instruction& definition) const;
  std::string zero(Id type);
  [[nodiscard]] uint32_t literal_value(Id constant) const;

  // globals.cpp
  Term global(const Instruction& variable);
  std::string uniform(const Instruction& variable, Id type);
  std::string buffer_block(const Instruction& variable, Id type);
  std::string interface_variable(const Instruction& variable, Id type);
  std::string interface_qualifiers(Id target, uint32_t member, Id variable);
  std::string unique_name(const std::string& wanted, Id id);

  // builtins.cpp
  std::optional<Term> builtin_variable(const Instruction& variable, Id type);
  void declare_per_vertex(spv::StorageClass storage, std::span<const Id> interface);
  [[nodiscard]] std::string_view builtin_name(uint32_t builtin, bool is_input) const;
  [[nodiscard]] bool is_for_each_vertex(spv::StorageClass storage) const;

  // functions.cpp
  std::string function_name(Id function);
  std::string signature(const Instruction& function);
  void define_function(const Instruction& function);
  void write_body(const Instruction& function);
  void open_scope(std::string_view text);
  void close_scope();
  void define(const Instruction& instruction, std::string_view value);
  void forward(Id result, Term term);

  // control_flow.cpp
  void write_path(Id label, Id stop);
  Id write_block(Id label, Id stop);
  std::string phi_variable(const Instruction& phi);
  Id write_terminator(const Instruction& terminator, Id merge, Id stop);
  void write_loop(Id header, const Instruction& merge);
  void write_switch(const Instruction& terminator, Id merge);
  void write_branch(std::string_view head, Id label, Id stop);
  void feed_phis(Id from, Id to);
  [[nodiscard]] size_t breaks_to(Id label) const;

  // values.cpp
  void write_instruction(const Instruction& instruction);
  std::string value(const Instruction& instruction);
  std::string converted(Id value, glsl::ScalarType scalar, int rows = 0);
  std::string list(std::span<const Id> values);
  std::string fill(std::string_view pattern, std::span<const Id> operands, Id result = 0);
  std::string selection(Id type, std::span<const uint32_t> indices);
  std::string as_type(Id type, const std::string& value);
  std::string each_component(const Instruction& instruction, const std::function<std::string(uint32_t)>& component);
  std::string bit_cast(const Instruction& instruction);
  void write_pattern(const Instruction& instruction, std::string_view pattern, std::span<const Id> operands);

  // memory.cpp. Here and below, those that give a boolean say whether the instruction was theirs.
  bool write_memory_access(const Instruction& instruction);
  Term access_chain(const Instruction& instruction);
  const Term& pointer(Id id);
  std::string load(Id pointer);
  void store(Id pointer, const std::string& value);
  bool write_atomic(const Instruction& instruction);

  // images.cpp
  bool write_image_access(const Instruction& instruction);
  [[nodiscard]] std::string image_type_name(const Instruction& image) const;
  [[nodiscard]] const Instruction& image_of(Id value) const;
  std::string sample(const Instruction& instruction);
  std::string texel_place(Id image, Id coordinate, Id sample);

  const Module& module_;
  const Specialization& specialization_;
  const Instruction& entry_point_;
  std::string declarations_;
  std::string functions_;
  std::string start_;  // What main does before it calls the entry point.
  size_t bytes_ = 0;
  int depth_ = 0;
  bool captures_ = false;  // The entry point has transform feedback.
  std::unordered_map<Id, TypeName> types_;
  std::unordered_map<Id, std::string> zeros_;
  std::unordered_map<Id, Term> terms_;  // Of constants and globals.
  std::unordered_set<std::string> names_;
  std::vector<Id> called_;
  std::unordered_set<Id> is_called_;

  // An open construct that `break` can leave.
  struct Exit {
    Id label = 0;                 // What control then reaches.
    std::span<const Id> choices;  // Of a case: those that it may fall into, sorted. `label` is the one that it does.
  };

  // Of the function that is being written.
  struct Body {
    std::string text;
    std::string variables;  // Declared at its top.
    std::unordered_map<Id, Term> terms;
    std::unordered_set<Id> labels;  // Written so far.
    std::unordered_set<Id> phis;    // Declared so far.
    std::vector<int> open_scopes;
    int scopes = 0;
    std::vector<Exit> exits;
    bool returns = false;
  };
  Body body_;
  std::unordered_set<Id> hoisted_;  // Values that are used outside the braces that they are made in.
};

// "ivec3"
std::string_view spelling(glsl::ScalarType scalar, int rows, int columns = 1);

}  // namespace penumbra::spirv
