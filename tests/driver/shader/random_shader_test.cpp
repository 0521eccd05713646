// Random shaders give the same bits as a scalar reference, however they are run.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <random>
#include <vector>

#include "ir/builder.hpp"
#include "shader/bench.hpp"

namespace penumbra::shader_test {
namespace {

using ir::Bool;
using ir::Float;
using ir::Int;
using ir::Op;
using ir::Uint;
using ir::Value;

// Floats and integers are kept apart, since the bits of a NaN are not defined. Pairs below are a float's and an
// integer's.
class RandomShader {
 public:
  explicit RandomShader(uint32_t seed)
      : random_(seed), b_(seed % 4 == 0 ? ir::Stage::kGeometry : ir::Stage::kFragment, seed % 4 == 0 ? 3 : 1, 5) {}

  ir::Shader make() {
    for (int value = 0; value < kValues; ++value)
      variables_[value % 2].push_back(ir::Builder::output_variable(static_cast<ir::Slot>(kFirstOutput + value)));
    arrays_ = {b_.array(3), b_.array(5)};
    table_ = b_.table(std::array{7U, 0U, ~0U, 3U});
    // Read only by the statements, so that some die early.
    for (int type = 0; type < 4; ++type) variables_[type % 2].push_back(b_.variable(number(type % 2, 1)));
    statements(4);
    statements(4);
    return b_.finish();
  }

 private:
  uint32_t below(size_t limit) { return static_cast<uint32_t>(random_() % limit); }
  template <class List>
  auto one_of(const List& list) {
    return list[below(list.size())];
  }

  Value leaf(int type) {
    const int small = static_cast<int>(below(7)) - 2;
    switch (below(8)) {
      case 0:
        return type ? Value(Int(small)) : Float(static_cast<float>(small) * 0.5F);
      case 1:
        return b_.uniform((2 * below(kUniformWords / 2)) + type);
      case 2:
        return b_.input(static_cast<ir::Slot>(kFirstInput + (2 * below(kValues / 2)) + type),
                        static_cast<int>(below(3)));
      case 3:
        if (!values_[type].empty()) return one_of(values_[type]);
        [[fallthrough]];
      case 4:
        if (type && !counters_.empty()) return b_.load(one_of(counters_));
        [[fallthrough]];
      default:
        return b_.load(one_of(variables_[type]));
    }
  }

  Value number(int type, int depth) {
    if (depth == 0 || below(5) == 0) return leaf(type);
    const Value a = number(type, depth - 1);
    const Value b = number(type, depth - 1);
    const auto index = [&] { return Int(number(1, static_cast<int>(below(2)))); };
    switch (below(16)) {
      case 0:
        return select(truth(depth - 1), a, b);
      case 1:
        return b_.load(arrays_[type], index());
      case 2:
        return b_.uniform((2 * below(4)) + type, index() * 2, 16);
      case 3:
        return b_.block_word(below(4) ? 1 : 0, (2 * below(8)) + type, index() * 2);
      case 4:
        return type ? Value(to_int(Float(number(0, depth - 1)))) : to_float(index());
      case 5:
        if (type) return b_.load(table_, index());
        return b_.lookup({.kind = ir::LookupKind::kExplicitLod,
                          .texture = static_cast<int>(below(2)),
                          .coords = {a, b},
                          .offset = {0, -static_cast<int>(below(3))}})[below(4)];
      default: {
        const auto first = static_cast<uint32_t>(type ? Op::kIntAdd : Op::kAdd);
        const auto end = static_cast<uint32_t>(type ? Op::kShuffleBytes : Op::kIntAdd);
        const auto op = static_cast<Op>(first + below(below(2) ? 3 : end - first));
        const int count = ir::operand_count(op);
        return apply(op, a, count > 1 ? b : Value(), count > 2 ? leaf(type) : Value());
      }
    }
  }

  Bool truth(int depth) {
    if (depth > 0 && below(3) == 0) {
      const Bool a = truth(depth - 1);
      const Bool b = truth(depth - 1);
      return one_of(std::array{a & b, a | b, a ^ b, !a});
    }
    const uint32_t comparison = below(6);
    const int type = comparison < 3 ? 0 : 1;
    const Value a = number(type, depth);
    return Bool(apply(static_cast<Op>(static_cast<uint32_t>(Op::kLess) + comparison), a, leaf(type)));
  }

  void statements(int depth) {
    const std::array sizes{variables_[0].size(), variables_[1].size(), values_[0].size(), values_[1].size()};
    for (uint32_t count = 1 + below(4); count > 0; --count) statement(depth);
    for (size_t type = 0; type < 2; ++type) {
      variables_[type].resize(sizes[type]);
      values_[type].resize(sizes[2 + type]);
    }
  }

  void statement(int depth) {
    const int type = static_cast<int>(below(2));
    const Value value = number(type, 2);
    switch (below(depth > 0 ? 14 : 8)) {
      case 0:
        return variables_[type].push_back(b_.variable(value));
      case 1:
        return values_[type].push_back(value);
      case 2:
        return b_.store(arrays_[type], below(2) ? Int(static_cast<int>(below(5))) : Int(leaf(1)), value);
      case 3:
        if (b_.stage() == ir::Stage::kGeometry) return below(3) ? b_.emit_vertex() : b_.end_primitive();
        if (below(6) == 0) return b_.discard_if(truth(1));
        [[fallthrough]];
      case 4:
        if (!labels_.empty() && below(4))
          return below(5) ? b_.break_if(truth(1), one_of(labels_)) : b_.break_from(one_of(labels_));
        [[fallthrough]];
      default:
        return b_.store(one_of(variables_[type]), value);
      case 8:
      case 9:
      case 10:
        return branch(depth - 1);
      case 11:
        return block(depth - 1);
      case 12:
      case 13:
        return loop(depth - 1);
    }
  }

  void branch(int depth) {
    b_.begin_if(below(4) ? truth(1) : Int(b_.uniform((2 * below(4)) + 1)) > 2);
    statements(depth);
    if (below(2)) {
      b_.begin_else();
      statements(depth);
    }
    b_.end();
  }

  void block(int depth) {
    labels_.push_back(b_.begin_block());
    const Value outlives_block = number(0, 1);
    statements(depth);
    labels_.pop_back();
    b_.end();
    values_[0].push_back(outlives_block);
  }

  void loop(int depth) {
    const Int limit = below(2) ? Int(static_cast<int>(below(4))) : min(Int(leaf(1)), 4);
    const ir::Variable counter = b_.variable();
    counters_.push_back(counter);
    labels_.push_back(b_.begin_loop());
    b_.break_if(Int(b_.load(counter)) >= limit, labels_.back());
    const size_t floats = values_[0].size();
    block(depth);
    values_[0].resize(floats);
    b_.store(counter, Int(b_.load(counter)) + 1);
    labels_.pop_back();
    counters_.pop_back();
    b_.end();
    if (below(3) == 0) variables_[1].push_back(counter);
  }

  std::mt19937 random_;
  ir::Builder b_;
  std::array<std::vector<ir::Variable>, 2> variables_;
  std::array<std::vector<Value>, 2> values_;
  std::array<ir::Array, 2> arrays_;
  ir::Table table_;
  std::vector<ir::Variable> counters_;
  std::vector<ir::Label> labels_;
};

void expect_reference_results(uint32_t shaders, bool compiled) {
  for (uint32_t seed = 0; seed < shaders * effort(); ++seed) {
    const ir::Shader shader = RandomShader(seed).make();
    const Bench bench(seed);
    const Outcomes expected = bench.run_reference(shader);
    for (const Backend& backend : all_backends())
      if (backend.compiled == compiled)
        ASSERT_EQ(bench.run(shader, backend), expected)
            << "seed " << seed << ", " << shader.code.size() << " instructions, " << backend.name();
  }
}

TEST(RandomShaders, InterpreterMatchesReference) { expect_reference_results(200, false); }

TEST(RandomShaders, MachineCodeMatchesReference) { expect_reference_results(300, true); }

TEST(RandomShaders, IncludedCopyBehavesAsTheOriginal) {
  for (uint32_t seed = 0; seed < 50; ++seed) {
    const ir::Shader shader = RandomShader(seed).make();
    ir::Builder wrapper(shader.stage, static_cast<int>(shader.vertices_in), static_cast<int>(shader.vertices_out));
    wrapper.variable(Uint(1U));
    wrapper.array(2);
    wrapper.table(std::array{9U});
    wrapper.include(shader);
    const Bench bench(seed);
    ASSERT_TRUE(bench.run_reference(wrapper.finish()) == bench.run_reference(shader)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace penumbra::shader_test
