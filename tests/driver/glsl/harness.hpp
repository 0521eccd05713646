// Builds programs from source, and runs a vertex shader once in the interpreter.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/compiler.hpp"
#include "glsl/program.hpp"

namespace penumbra::glsl_test {

using Words = std::vector<uint32_t>;

struct Source {
  ir::Stage stage;
  std::string text;
  glsl::Origin origin = glsl::Origin::kSource;
};

// A text that does not start with '#' gets "#version 330" on a line before it.
Source vertex(std::string_view text);
Source geometry(std::string_view text);
Source fragment(std::string_view text);
// With "#version 460" instead.
Source modern(ir::Stage stage, std::string_view text);

// The log is that of the first step that failed.
glsl::LinkResult build(const std::vector<Source>& sources, const glsl::LinkOptions& options = {.api = Api::kCompat});
void expect_refusal(const std::vector<Source>& sources, std::string_view cause,
                    const glsl::LinkOptions& options = {.api = Api::kCompat});
inline void expect_refusal(const Source& source, std::string_view cause) { expect_refusal(std::vector{source}, cause); }
// Throws the log if it fails.
glsl::LinkedProgram built(const std::vector<Source>& sources, const glsl::LinkOptions& options = {.api = Api::kCompat});

// Throws if it is not active.
const glsl::Uniform& uniform(const glsl::LinkedProgram& program, std::string_view name);

template <typename Scalar>
Words words_of(const std::vector<Scalar>& scalars) {
  Words words;
  for (const Scalar scalar : scalars) words.push_back(std::bit_cast<uint32_t>(scalar));
  return words;
}

// A vertex shader with an output named `result`.
class Runner {
 public:
  explicit Runner(std::string_view text) : Runner({vertex(text)}) {}
  explicit Runner(const std::vector<Source>& sources);

  // Does nothing if the uniform is not active.
  Runner& set(std::string_view name, const Words& words);
  Runner& set(std::string_view name, int32_t value) { return set(name, Words{static_cast<uint32_t>(value)}); }
  Runner& set(int location, const Words& words);
  Runner& bind_block(Words words);  // To every uniform block.

  [[nodiscard]] Words run() const;
  template <typename Scalar>
  [[nodiscard]] std::vector<Scalar> result() const {
    std::vector<Scalar> scalars;
    for (const uint32_t word : run()) scalars.push_back(std::bit_cast<Scalar>(word));
    return scalars;
  }

  [[nodiscard]] const glsl::LinkedProgram& program() const { return program_; }

 private:
  glsl::LinkedProgram program_;
  Words block_;
};

}  // namespace penumbra::glsl_test
