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

// The storage block. Its first words are only read.
constexpr ir::Buffer kStorageBlock;
constexpr uint32_t kMostLanes = 160, kCounterWords = 200, kOutputWords = 256;
constexpr int kRecordWords = 1600, kScatteredWords = 2304, kPlaneWords = 2501;

// Floats and integers are kept apart, since the bits of a NaN are not defined. Pairs below are a float's and an
// integer's.
class RandomShader {
 public:
  RandomShader(uint32_t seed, ir::Stage stage)
      : random_(seed), b_(stage, stage == ir::Stage::kGeometry ? 3 : 1, 5), has_effects_(computes() || seed % 3 == 0) {}
  explicit RandomShader(uint32_t seed)
      : RandomShader(seed, seed % 4 == 0 ? ir::Stage::kGeometry : ir::Stage::kFragment) {}

  ir::Shader make() {
    find_place();
    for (int value = 0; value < kValues; ++value)
      variables_[value % 2].push_back(ir::Builder::output_variable(static_cast<ir::Slot>(kFirstOutput + value)));
    arrays_ = {b_.array(3), b_.array(5)};
    table_ = b_.table(std::array{7U, 0U, ~0U, 3U});
    // Read only by the statements, so that some die early.
    for (int type = 0; type < 4; ++type) variables_[type % 2].push_back(b_.variable(number(type % 2, 1)));
    statements(4);
    statements(4);
    for (uint32_t value = 0; computes() && value < kValues; ++value) {
      const Value output = b_.output(static_cast<ir::Slot>(kFirstOutput + value));
      const Value bits = value % 2 ? output : select(Float(output) == Float(output), output, Value());
      b_.store(kStorageBlock, kOutputWords + value * kMostLanes, lane_, std::array{bits});
    }
    return b_.finish();
  }

 private:
  uint32_t below(size_t limit) { return static_cast<uint32_t>(random_() % limit); }
  template <class List>
  auto one_of(const List& list) {
    return list[below(list.size())];
  }

  [[nodiscard]] bool computes() const { return b_.stage() == ir::Stage::kCompute; }

  void find_place() {
    if (!computes()) {
      lane_ = Int(b_.input(kLaneNumber));
      return;
    }
    using Size = std::array<uint32_t, 3>;
    const auto [width, height, depth] = b_.layout().group_size = one_of(std::array<Size, 9>{
        Size{1, 1, 1}, {3, 2, 1}, {8, 1, 1}, {32, 1, 1}, {37, 1, 1}, {8, 4, 1}, {16, 3, 1}, {12, 2, 2}, {5, 3, 3}});
    const auto id = [&](int axis) { return Uint(b_.input(static_cast<ir::Slot>(ir::slot::kLocalId + axis))); };
    group_size_ = static_cast<int>(width * height * depth);
    index_ = Int(below(2) ? b_.input(ir::slot::kLocalIndex) : (id(2) * height + id(1)) * width + id(0));
    lane_ = Int(b_.input(ir::slot::kWorkGroupId)) * group_size_ + index_;
  }

  // Memory. No two invocations race: each has words of its own, and of the others reads only those that nobody writes.

  // The first word of the invocation's own, and how many there are: side by side across the lanes, or not.
  std::pair<Int, uint32_t> own_words() {
    const uint32_t way = below(4);
    if (way == 0) return {lane_ * 4 + kRecordWords, 1 + below(4)};
    if (way == 1) return {(lane_ ^ 5) + kScatteredWords, 1};
    if (way == 2) return {lane_ + (static_cast<int>(kStorageWords) - 21), 1};  // Some lie outside.
    return {lane_ + (min(Int(Uint(leaf(1)) & 3U), 1) * static_cast<int>(kMostLanes) + kPlaneWords), 1};
  }

  Value loaded_word() {
    const auto [own, count] = own_words();
    const Int near = lane_ + (static_cast<int>(below(9)) - 4);
    const Int first = one_of(std::array{own, own, near, min(max(near, 2), 40), Int(leaf(1)) % 100});
    return one_of(b_.load(kStorageBlock, 0, first, count));
  }

  void effect() {
    const auto [own, count] = own_words();
    const std::array<Value, 4> words{number(1, 1), leaf(1), leaf(1), leaf(1)};
    const auto kind = static_cast<ir::Atomic>(below(10));
    const uint32_t choice = below(4);
    if (choice < 2) return b_.store(kStorageBlock, 0, own, std::span(words).first(count));
    if (choice == 2) return values_[1].push_back(b_.atomic(kind, kStorageBlock, 0, own, words[0], words[1]));
    // Atomics of one kind give the same in any order.
    if (kind < ir::Atomic::kExchange)
      b_.atomic(kind, kStorageBlock, kCounterWords + 2 * static_cast<uint32_t>(kind),
                below(2) ? Int(words[1]) & 1 : Int(), words[0]);
  }

  // Invocations read what others have put into shared memory.
  void exchange() {
    const auto stride = static_cast<int>(1 + below(3));
    const ir::Buffer shared = b_.shared(group_size_ * stride);
    const std::array<Value, 3> words{number(1, 1), leaf(1), leaf(1)};
    b_.store(shared, 0, index_ * stride, std::span(words).first(stride));
    b_.barrier();
    const int step = static_cast<int>(below(5)) - 2;
    const Int other = one_of(std::array{index_ + step, min(max(index_ + step, 0), group_size_ - 1), Int(leaf(1))});
    const ir::Variable taken = b_.variable();
    b_.begin_if(Uint(other) < Uint(Int(group_size_)));
    b_.store(taken, one_of(b_.load(shared, 0, other * stride, stride)));
    b_.end();
    b_.barrier();
    if (below(2)) {
      b_.begin_if(truth(1));
      if (below(2))
        b_.atomic(ir::Atomic::kAdd, shared, 0, 0, words[0]);
      else
        b_.store(shared, 0, index_ * stride, std::array{leaf(1)});
      b_.end();
      b_.barrier();
      b_.store(taken, Int(b_.load(taken)) + Int(b_.load(shared, 0, index_ * stride, 1)[0]));
      b_.barrier();
    }
    b_.store(one_of(variables_[1]), b_.load(taken));
    variables_[1].push_back(taken);
  }

  // A branch or a loop that a whole group takes together, so that it may hold barriers.
  void group_control(int depth) {
    const Int same =
        one_of(std::array{Int(b_.uniform(1)), Int(b_.input(ir::slot::kWorkGroupId)), Int(2), lane_ / group_size_});
    const bool loops = below(2);
    const ir::Variable counter = b_.variable();
    if (loops) {
      const ir::Label loop = b_.begin_loop();
      b_.break_if(Int(b_.load(counter)) >= min(same, 3), loop);
    } else {
      b_.begin_if(same > 0);
    }
    const size_t variables = variables_[1].size();
    exchange();
    statements(depth);
    variables_[1].resize(variables);
    b_.store(counter, Int(b_.load(counter)) + 1);
    b_.end();
  }

  Value through_doubles(Value a, Value b) {
    const ir::Double x = to_double(Int(a)) / 3.0, y = to_double(Float(leaf(0))), z = to_double(Uint(b));
    const ir::Double result =
        one_of(std::array{x + y, fma(x, y, z), sqrt(z), floor(x) * y, min(x, y), trunc(x - y), round_even(x)});
    return one_of(std::array<Value, 4>{result.low, result.high, to_int(result), to_int(to_float(result))});
  }

  Value leaf(int type) {
    const int small = static_cast<int>(below(7)) - 2;
    switch (below(8)) {
      case 0:
        return type ? Value(Int(small)) : Float(static_cast<float>(small) * 0.5F);
      case 1:
        return b_.uniform((2 * below(kUniformWords / 2)) + type);
      case 2:
        if (computes()) return type ? Value(one_of(std::array{lane_ % 7, index_ - 3})) : to_float(lane_ % 5) * 0.37F;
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
      case 6:
        if (type && has_effects_) return below(4) ? loaded_word() : through_doubles(a, b);
        [[fallthrough]];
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
    if (has_effects_ && below(5) == 0) return effect();
    if (computes() && divergent_depth_ == 0 && below(3) == 0)
      return depth > 2 && below(2) ? group_control(depth - 1) : exchange();
    ++divergent_depth_;
    plain_statement(depth);
    --divergent_depth_;
  }

  void plain_statement(int depth) {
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
        if (!computes() && below(6) == 0) return b_.discard_if(truth(1));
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
  bool has_effects_;
  int group_size_ = 1, divergent_depth_ = 0;
  Int lane_, index_;  // Among all, and within the work group.
  std::array<std::vector<ir::Variable>, 2> variables_;
  std::array<std::vector<Value>, 2> values_;
  std::array<ir::Array, 2> arrays_;
  ir::Table table_;
  std::vector<ir::Variable> counters_;
  std::vector<ir::Label> labels_;
};

void expect_reference_results(uint32_t shaders, bool compiled, bool computes = false) {
  for (uint32_t seed = 0; seed < shaders * effort(); ++seed) {
    const ir::Shader shader = computes ? RandomShader(seed, ir::Stage::kCompute).make() : RandomShader(seed).make();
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

TEST(RandomShaders, WorkGroupsMatchReference) {
  expect_reference_results(40, false, true);
  expect_reference_results(120, true, true);
}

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
