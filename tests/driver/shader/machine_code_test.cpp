// The life of a kernel's machine code: how it is earned and given back.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <filesystem>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>
#include <thread>

#include "ir/builder.hpp"
#include "ir/kernel_builder.hpp"
#include "ir/math.hpp"
#include "jit/compiler.hpp"
#include "jit/kernel.hpp"
#include "jit/options.hpp"
#include "shader/bench.hpp"

namespace penumbra::shader_test {
namespace {

namespace fs = std::filesystem;
using ir::Float;
using ir::Int;
using jit::Tier;

constexpr uint32_t kRowsInCall = 8;
struct Rows {
  std::array<Row, kRowsInCall> in, out;
};

ir::Function row_by_row(const std::function<Float(Float)>& function) {
  ir::KernelBuilder code;
  const auto own = [&](size_t rows) { return code.for_vector(code.arguments() + rows, sizeof(Row)); };
  code.write_row(own(offsetof(Rows, out)), function(Float(code.load_row(own(offsetof(Rows, in))))));
  return code.finish();
}

std::unique_ptr<const jit::Kernel> sine_times(float factor) {
  return std::make_unique<jit::Kernel>("sine kernel",
                                       [=] { return row_by_row([=](Float x) { return ir::sin(x) * factor; }); });
}

bool gives_sine_times(const jit::Kernel& kernel, float factor) {
  Rows rows{};
  rows.in.back().bits[9] = Float(0.7F).bits();
  kernel.run(&rows, kRowsInCall);
  return rows.out.back().bits[9] == (ir::sin(0.7F) * factor).bits();
}

bool earns_code_with_right_results(const jit::Kernel& kernel, float factor) {
  for (int call = 0; call < 1'000'000 && !kernel.is_compiled(); ++call)
    if (!gives_sine_times(kernel, factor)) return false;
  return kernel.is_compiled() && gives_sine_times(kernel, factor);
}

std::string contents_of(const fs::path& path) { return (std::stringstream() << std::ifstream(path).rdbuf()).str(); }

// Runs the body in a child process, which ends through exit().
pid_t start_child(const std::function<bool()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    std::exit(body() ? 0 : 1);
  }
  return child;
}

bool has_succeeded(pid_t child) {
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

class MachineCodeTest : public testing::Test {
 protected:
  void SetUp() override {
    if (settings().isa == Isa::kSse4) GTEST_SKIP() << "this CPU has no machine code";
    jit::options() = {};
  }
  void TearDown() override { jit::options() = saved_; }

  jit::Options saved_ = jit::options();
};

TEST_F(MachineCodeTest, IsEarnedByUse) {
  const auto kernel = sine_times(2);
  EXPECT_TRUE(gives_sine_times(*kernel, 2));
  EXPECT_FALSE(kernel->is_compiled());
  EXPECT_TRUE(earns_code_with_right_results(*kernel, 2));
}

TEST_F(MachineCodeTest, CanBeForcedOrForbidden) {
  jit::options().tier = Tier::kMachineCode;
  const auto forced = sine_times(3);
  EXPECT_TRUE(gives_sine_times(*forced, 3) && forced->is_compiled());
  jit::options().tier = Tier::kInterpreter;
  const auto kernel = sine_times(3);
  for (int call = 0; call < 2000; ++call) ASSERT_TRUE(gives_sine_times(*kernel, 3));
  EXPECT_FALSE(kernel->is_compiled());
}

TEST_F(MachineCodeTest, ArrivesWhileOtherThreadsRunTheKernel) {
  const auto kernel = sine_times(4);
  std::vector<std::jthread> threads;
  for (int k = 0; k < 3; ++k) threads.emplace_back([&] { EXPECT_TRUE(earns_code_with_right_results(*kernel, 4)); });
}

TEST_F(MachineCodeTest, GoesWithItsKernel) {
  jit::options().tier = Tier::kMachineCode;
  const auto code_pages = [] {
    std::set<std::string> lines;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);)
      if (line.find("r-xp 00000000 00:00 0") != std::string::npos) lines.insert(line);
    return lines;
  };
  const auto before = code_pages();
  auto kernel = sine_times(5);
  EXPECT_TRUE(gives_sine_times(*kernel, 5));
  EXPECT_NE(code_pages(), before);
  kernel = nullptr;
  EXPECT_EQ(code_pages(), before);
}

TEST_F(MachineCodeTest, SurvivesForkAndExitInTheMiddleOfCompiling) {
  jit::options() = {.tier = Tier::kMachineCode};
  const auto compile_until_stopped = [](const std::stop_token& stop) {
    while (!stop.stop_requested()) gives_sine_times(*sine_times(100), 100);
  };
  const std::jthread busy(compile_until_stopped);
  for (int round = 0; round < 8; ++round) {
    ASSERT_TRUE(has_succeeded(start_child([&] {
      std::thread(compile_until_stopped, std::stop_token()).detach();
      return earns_code_with_right_results(*sine_times(6), 6);
    })));
  }
}

TEST_F(MachineCodeTest, IsNamedInThePerfMapOnRequest) {
  jit::options() = {.tier = Tier::kMachineCode, .perf_map = true};
  EXPECT_TRUE(gives_sine_times(*sine_times(7), 7));
  const fs::path map = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  EXPECT_NE(contents_of(map).find(" sine kernel of "), std::string::npos);
  fs::remove(map);
}

TEST(Kernels, AnEndlessLoopIsStopped) {
  ir::Builder builder(ir::Stage::kVertex);
  builder.begin_loop();
  builder.set_output(kFirstOutput + 1, Int(builder.output(kFirstOutput + 1)) + 1);
  builder.end();
  const ir::Shader shader = builder.finish();
  const int64_t usual = std::exchange(settings().loop_budget, 1000);
  for (const Backend& backend : all_backends())
    EXPECT_THROW(std::ignore = Bench(0).run(shader, backend), ir::EndlessLoop) << backend.name();
  settings().loop_budget = usual;
}

TEST(Kernels, ALoopThatAllLanesShareEndsOnceTheyAreDiscarded) {
  ir::Builder builder(ir::Stage::kFragment);
  builder.discard_if(Int(builder.input(kFirstInput)) == 7);
  builder.begin_loop();
  builder.set_output(kFirstOutput, Int(builder.output(kFirstOutput)) + 1);
  builder.end();
  const ir::Shader shader = builder.finish();
  Bench bench(0);
  for (int lane = 0; lane < kVectors * kLanes; ++lane) bench.input(lane, 0) = 7;
  const int64_t usual = std::exchange(settings().loop_budget, 1000);
  for (const Backend& backend : all_backends()) EXPECT_TRUE(bench.run(shader, backend).at(0).discarded);
  settings().loop_budget = usual;
}

TEST(Kernels, DerivativesAreDifferencesWithinTheQuad) {
  ir::Builder builder(ir::Stage::kFragment);
  builder.set_output(kFirstOutput, ir::ddx(Float(builder.input(kFirstInput))));
  builder.set_output(kFirstOutput + 2, ir::ddy(Float(builder.input(kFirstInput))));
  const ir::Shader shader = builder.finish();
  Bench bench(0);
  const auto value = [](int lane) { return static_cast<float>(lane * lane); };
  for (int lane = 0; lane < kLanes; ++lane) bench.input(lane, 0) = Float(value(lane)).bits();
  for (const Backend& backend : all_backends()) {
    const Outcomes outcomes = bench.run(shader, backend);
    for (int lane = 0; lane < kLanes; ++lane) {
      EXPECT_EQ(outcomes.at(lane).vertices[0][0], Float(value(lane | 1) - value(lane & ~1)).bits());
      EXPECT_EQ(outcomes.at(lane).vertices[0][2], Float(value(lane | 2) - value(lane & ~2)).bits());
    }
  }
}

// These instructions give different bits on CPUs of different makers.
TEST(MachineCode, HasNoApproximateReciprocalOnAnyInstructionSet) {
  const ir::Function kernel = row_by_row([](Float x) { return ir::inverse_sqrt(x) + 1.0F / x; });
  std::string folder = testing::TempDir() + "penumbra-code-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  for (const Isa isa : kIsas) {
    if (isa == Isa::kSse4) continue;
    const bool is_arm = isa == Isa::kNeon;
    const std::vector<std::byte> code = jit::compile(kernel, isa).image;
    std::ofstream(folder + "/code").write(reinterpret_cast<const char*>(code.data()), std::ssize(code));
    const char* const disassemble = is_arm ? "aarch64-linux-gnu-objdump -D -b binary -m aarch64 code > listing"
                                           : "objdump -D -b binary -m i386:x86-64 code > listing";
    ASSERT_TRUE(
        has_succeeded(start_child([&] { return chdir(folder.c_str()) == 0 && std::system(disassemble) == 0; })));
    const std::string listing = contents_of(folder + "/listing");
    EXPECT_NE(listing.find(is_arm ? "fdiv" : "divps"), std::string::npos);
    EXPECT_EQ(listing.find(is_arm ? "frecp" : "rcp"), std::string::npos);
    EXPECT_EQ(listing.find("rsqrt"), std::string::npos);
    EXPECT_EQ(listing.find("zmm") != std::string::npos, isa == Isa::kAvx512);
  }
  fs::remove_all(folder);
}

}  // namespace
}  // namespace penumbra::shader_test
