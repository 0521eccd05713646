// The table of macros, and their expansion.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "glsl/arena.hpp"
#include "glsl/preprocess/token.hpp"

namespace penumbra::glsl {

struct Macro {
  bool takes_arguments = false;
  std::vector<std::string_view> parameters;
  std::vector<Token> body;
  std::vector<int> parameter_of;  // For each token of the body, the parameter that it names, or -1.
  bool expanding = false;
};

class Macros {
 public:
  // The text of tokens that expansion makes is kept in `arena`.
  explicit Macros(Arena& arena) : arena_(arena) {}

  void predefine(std::string_view name, int64_t value);
  // `line` is what follows "#define", and starts with an identifier.
  void define(std::span<const Token> line);
  void undefine(std::string_view name) { macros_.erase(name); }
  [[nodiscard]] bool is_defined(std::string_view name) const;

  // Appends to `output`. In a condition, `defined X` becomes 0 or 1.
  void expand(std::span<const Token> input, std::vector<Token>& output, bool in_condition = false);

  // Counts tokens against kMaxTokens.
  void charge(size_t tokens, Location where);

 private:
  class Reader;
  using Arguments = std::vector<std::vector<Token>>;

  Token number_token(int64_t value, Location where);
  Token evaluate_defined(Reader& reader, Location where);
  Arguments read_arguments(Reader& reader, const Macro& macro, const Token& name);
  std::vector<Token> substitute(const Macro& macro, const Arguments& arguments, Location where, bool in_condition);
  Token paste(const Token& left, const Token& right, Location where);

  Arena& arena_;
  std::unordered_map<std::string_view, Macro> macros_;
  size_t tokens_ = 0;
  int depth_ = 0;
};

}  // namespace penumbra::glsl
