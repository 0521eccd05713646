#include "glsl/harness.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/float_environment.hpp"
#include "shading/shader_code.hpp"

namespace penumbra::glsl_test {
namespace {

Source source_of(ir::Stage stage, std::string_view text) {
  return {stage, (text.starts_with('#') ? "" : "#version 330\n") + std::string(text)};
}

}  // namespace

Source vertex(std::string_view text) { return source_of(ir::Stage::kVertex, text); }
Source geometry(std::string_view text) { return source_of(ir::Stage::kGeometry, text); }
Source fragment(std::string_view text) { return source_of(ir::Stage::kFragment, text); }

Source modern(ir::Stage stage, std::string_view text) {
  return {stage, (text.starts_with('#') ? "" : "#version 460\n") + std::string(text)};
}

glsl::LinkResult build(const std::vector<Source>& sources, const glsl::LinkOptions& options) {
  std::vector<std::shared_ptr<const glsl::CompiledShader>> shaders;
  for (const auto& [stage, text, origin] : sources) {
    const glsl::CompileResult compiled = glsl::compile(text, stage, options.api, origin);
    if (!compiled.shader) return {nullptr, compiled.log};
    shaders.push_back(compiled.shader);
  }
  return glsl::link(shaders, options);
}

void expect_refusal(const std::vector<Source>& sources, std::string_view cause, const glsl::LinkOptions& options) {
  const glsl::LinkResult result = build(sources, options);
  EXPECT_EQ(result.program, nullptr) << cause;
  EXPECT_THAT(result.log, testing::HasSubstr(cause));
}

glsl::LinkedProgram built(const std::vector<Source>& sources, const glsl::LinkOptions& options) {
  const glsl::LinkResult linked = build(sources, options);
  if (!linked.program) throw std::runtime_error(linked.log + sources[0].text.substr(0, 2000));
  return *linked.program;
}

const glsl::Uniform& uniform(const glsl::LinkedProgram& program, std::string_view name) {
  const auto found = std::ranges::find(program.uniforms, name, &glsl::Uniform::name);
  if (found == program.uniforms.end()) throw std::runtime_error("no uniform " + std::string(name));
  return *found;
}

Runner::Runner(const std::vector<Source>& sources) : program_(built(sources, {.feedback_varyings = {"result"}})) {}

Runner& Runner::set(std::string_view name, const Words& words) {
  for (const glsl::Uniform& active : program_.uniforms) {
    if (active.name == name) std::ranges::copy(words, program_.default_block.begin() + active.word_offset);
  }
  return *this;
}

Runner& Runner::set(int location, const Words& words) {
  for (const glsl::Uniform& active : program_.uniforms) {
    if (active.location == location) std::ranges::copy(words, program_.default_block.begin() + active.word_offset);
  }
  return *this;
}

Runner& Runner::bind_block(Words words) {
  block_ = std::move(words);
  return *this;
}

Words Runner::run() const {
  const shading::ShaderCode code(ir::lower(*program_.shader(ir::Stage::kVertex), program_.feedback[0].slots, true));
  const std::vector<Row> inputs(code.input_rows());
  std::vector<Row> outputs(code.output_rows());
  const auto padded = [](Words words) {
    words.resize(words.size() + ir::kWordsPastGather);
    return words;
  };
  const Words uniforms = padded(program_.default_block), block = padded(block_);
  const std::vector<shading::UniformBlock> blocks(kMaxCombinedUniformBlocks,
                                                  {block.data(), static_cast<uint32_t>(block_.size())});
  LaneBits lanes = 1;
  const FloatEnvironment environment;
  code.run({{uniforms.data(), blocks.data()}, inputs.data(), outputs.data(), 1, &lanes});
  Words words;
  for (const Row& row : outputs) words.push_back(row.bits[0]);
  return words;
}

}  // namespace penumbra::glsl_test
