// The life of a kernel's machine code: how it is earned, kept on disk and given back.
#include <gtest/gtest.h>
#include <sys/stat.h>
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
#include "ir/math.hpp"
#include "jit/compiler.hpp"
#include "jit/disk_cache.hpp"
#include "jit/options.hpp"
#include "jit/tiered_kernel.hpp"
#include "shader/bench.hpp"

namespace penumbra::shader_test {
namespace {

namespace fs = std::filesystem;
using ir::Float;
using ir::Int;
using jit::DiskCache;
using jit::Tier;

ir::Shader sine_times(float factor) {
  ir::Builder builder(ir::Stage::kVertex);
  builder.set_output(kFirstOutput, ir::sin(Float(builder.input(kFirstInput))) * factor);
  return builder.finish();
}

std::shared_ptr<const jit::TieredKernel> kernel_of(const ir::Shader& shader) {
  return std::static_pointer_cast<const jit::TieredKernel>(jit::make_kernel(shader, output_slots()));
}

bool gives_sine_times(const jit::Kernel& kernel, float factor) {
  constexpr uint32_t kCount = 64;
  std::array<Row, kCount> inputs{};
  std::array<Row, kCount> outputs{};
  std::array<LaneBits, kCount> lanes{};
  lanes.fill(kAllLanes);
  inputs.back().bits[9] = Float(0.7F).bits();
  kernel.run({inputs.data(), outputs.data(), lanes.data(), kCount});
  return outputs.back().bits[9] == (ir::sin(0.7F) * factor).bits();
}

bool earns_code_with_right_results(const jit::TieredKernel& kernel, float factor) {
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
    std::string name = testing::TempDir() + "penumbra-cache-XXXXXX";
    folder_ = mkdtemp(name.data());
    jit::options() = {.cache_folder = folder_};
  }
  void TearDown() override {
    jit::options() = saved_;
    fs::remove_all(folder_);
  }

  [[nodiscard]] std::vector<fs::path> files() const {
    std::vector<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator(folder_))
      if (entry.is_regular_file()) found.push_back(entry);
    return found;
  }

  fs::path folder_;
  jit::Options saved_ = jit::options();
};

TEST_F(MachineCodeTest, IsEarnedByUse) {
  const auto kernel = kernel_of(sine_times(2));
  EXPECT_TRUE(gives_sine_times(*kernel, 2));
  EXPECT_FALSE(kernel->is_compiled());
  EXPECT_TRUE(earns_code_with_right_results(*kernel, 2));
}

TEST_F(MachineCodeTest, CanBeForcedOrForbidden) {
  jit::options().tier = Tier::kMachineCode;
  EXPECT_TRUE(kernel_of(sine_times(3))->is_compiled());
  jit::options().tier = Tier::kInterpreter;
  const auto kernel = kernel_of(sine_times(3));
  for (int call = 0; call < 2000; ++call) ASSERT_TRUE(gives_sine_times(*kernel, 3));
  EXPECT_FALSE(kernel->is_compiled());
}

TEST_F(MachineCodeTest, ArrivesWhileOtherThreadsRunTheKernel) {
  const auto kernel = kernel_of(sine_times(4));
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
  auto kernel = kernel_of(sine_times(5));
  EXPECT_NE(code_pages(), before);
  kernel = nullptr;
  EXPECT_EQ(code_pages(), before);
}

TEST_F(MachineCodeTest, SurvivesForkAndExitInTheMiddleOfCompiling) {
  jit::options() = {.tier = Tier::kMachineCode};
  const auto compile_until_stopped = [](const std::stop_token& stop) {
    for (int factor = 100; !stop.stop_requested(); ++factor) kernel_of(sine_times(static_cast<float>(factor)));
  };
  const std::jthread busy(compile_until_stopped);
  for (int round = 0; round < 8; ++round) {
    ASSERT_TRUE(has_succeeded(start_child([&] {
      std::thread(compile_until_stopped, std::stop_token()).detach();
      return earns_code_with_right_results(*kernel_of(sine_times(6)), 6);
    })));
  }
}

TEST_F(MachineCodeTest, IsNamedInThePerfMapOnRequest) {
  jit::options() = {.tier = Tier::kMachineCode, .perf_map = true};
  kernel_of(sine_times(7));
  const fs::path map = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  EXPECT_NE(contents_of(map).find(" vertex kernel of "), std::string::npos);
  fs::remove(map);
}

TEST_F(MachineCodeTest, ComesFromDiskTheSecondTimeUnlessItIsDamaged) {
  jit::options().tier = Tier::kMachineCode;
  const auto entry_after_use = [&] {
    EXPECT_TRUE(earns_code_with_right_results(*kernel_of(sine_times(8)), 8));
    struct stat status{};
    stat(files().at(0).c_str(), &status);
    return status.st_ino;
  };
  const ino_t written = entry_after_use();
  EXPECT_EQ(entry_after_use(), written);  // Compiling would have replaced the file.
  const std::string whole = contents_of(files()[0]);
  fs::resize_file(files()[0], whole.size() / 2);
  entry_after_use();
  EXPECT_EQ(contents_of(files()[0]), whole);
}

TEST_F(MachineCodeTest, NeedsNoFolderThatCanBeWritten) {
  std::ofstream(folder_ / "file") << "kept";
  jit::options() = {.tier = Tier::kMachineCode, .cache_folder = folder_ / "file" / "cache"};
  EXPECT_TRUE(earns_code_with_right_results(*kernel_of(sine_times(9)), 9));
  EXPECT_EQ(contents_of(folder_ / "file"), "kept");
}

using DiskCacheTest = MachineCodeTest;

std::vector<std::byte> code_for(uint64_t number) { return {3000 + number, static_cast<std::byte>(number)}; }

TEST_F(DiskCacheTest, RefusesEveryDamagedEntry) {
  const std::vector<std::byte> code(40, std::byte{0xC3});
  const std::vector<std::byte> entry = jit::encode_cache_entry({1, 2}, code);
  EXPECT_TRUE(std::ranges::equal(jit::decode_cache_entry({1, 2}, entry), code));
  EXPECT_TRUE(jit::decode_cache_entry({1, 3}, entry).empty());
  for (size_t at = 0; at < entry.size(); ++at) {
    std::vector<std::byte> damaged = entry;
    damaged[at] ^= std::byte{4};
    EXPECT_TRUE(jit::decode_cache_entry({1, 2}, damaged).empty()) << at;
    EXPECT_TRUE(jit::decode_cache_entry({1, 2}, std::span(entry).first(at)).empty()) << at;
  }
}

TEST_F(DiskCacheTest, KeysDifferByProgramAndInstructionSet) {
  ASSERT_TRUE(jit::cache_key({1, 2}, Isa::kAvx2).has_value());
  EXPECT_TRUE(jit::cache_key({1, 2}, Isa::kAvx2) != jit::cache_key({1, 2}, Isa::kSse4));
  EXPECT_TRUE(jit::cache_key({1, 2}, Isa::kAvx2) != jit::cache_key({1, 3}, Isa::kAvx2));
}

TEST_F(DiskCacheTest, IgnoresWhatOthersCanWriteAndWhatIsNoFile) {
  const DiskCache cache(folder_);
  cache.add({1, 2}, code_for(1));
  EXPECT_EQ(cache.find({1, 2}), code_for(1));
  fs::permissions(cache.path_of({1, 2}), fs::perms::others_write, fs::perm_options::add);
  EXPECT_TRUE(cache.find({1, 2}).empty());
  ASSERT_EQ(mkfifo(cache.path_of({1, 3}).c_str(), 0600), 0);
  EXPECT_TRUE(cache.find({1, 3}).empty());
}

TEST_F(DiskCacheTest, KeepsToItsLimitByDroppingTheLeastRecentlyUsed) {
  const DiskCache cache(folder_, DiskCache::kShelves * 3 * 4096);
  const fs::path stranger = cache.path_of({0, 0}).replace_filename("notes.txt");
  fs::create_directories(stranger.parent_path());
  std::ofstream(stranger) << "kept";
  for (uint64_t number = 0; number < 10; ++number) {
    for (const fs::path& file : files()) fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    cache.add({0, number}, code_for(number));
    EXPECT_EQ(cache.find({0, 0}), code_for(0));
  }
  EXPECT_EQ(files().size(), 4U);
  EXPECT_EQ(cache.find({0, 9}), code_for(9));
  EXPECT_EQ(contents_of(stranger), "kept");
}

TEST_F(DiskCacheTest, GivesWholeEntriesToProcessesThatShareIt) {
  const auto churn = [&] {
    const DiskCache cache(folder_, DiskCache::kShelves * 4 * 4096);
    int hits = 0;
    for (uint64_t round = 0; round < 200; ++round) {
      cache.add({0, round % 7}, code_for(round % 7));
      const std::vector<std::byte> found = cache.find({0, round % 5});
      if (!found.empty() && found != code_for(round % 5)) return false;
      hits += found.empty() ? 0 : 1;
    }
    return hits > 0;
  };
  for (const pid_t child : {start_child(churn), start_child(churn), start_child(churn)})
    EXPECT_TRUE(has_succeeded(child));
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
TEST_F(MachineCodeTest, HasNoApproximateReciprocalOnAnyInstructionSet) {
  ir::Builder builder(ir::Stage::kVertex);
  const Float x(builder.input(kFirstInput));
  builder.set_output(kFirstOutput, ir::inverse_sqrt(x) + 1.0F / x);
  const ir::Program program = lowered(builder.finish());
  for (const Isa isa : {Isa::kSse4, Isa::kAvx2, Isa::kAvx512}) {
    const std::vector<std::byte> code = jit::compile(program, isa);
    std::ofstream(folder_ / "code").write(reinterpret_cast<const char*>(code.data()), std::ssize(code));
    ASSERT_TRUE(has_succeeded(start_child([&] {
      return chdir(folder_.c_str()) == 0 && std::system("objdump -D -b binary -m i386:x86-64 code > listing") == 0;
    })));
    const std::string listing = contents_of(folder_ / "listing");
    EXPECT_NE(listing.find("divps"), std::string::npos);
    EXPECT_EQ(listing.find("rcp"), std::string::npos);
    EXPECT_EQ(listing.find("rsqrt"), std::string::npos);
    EXPECT_EQ(listing.find("zmm") != std::string::npos, isa == Isa::kAvx512);
  }
}

}  // namespace
}  // namespace penumbra::shader_test
