#include "base/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <optional>

#include "base/cores.hpp"

namespace penumbra {
namespace {

constexpr int kMaxThreads = 256;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::optional<int> threads_in(const char* name) {
  const char* text = std::getenv(name);
  if (!text) return std::nullopt;
  char* end = nullptr;
  const long count = std::strtol(text, &end, 10);
  if (end == text || *end != '\0') return std::nullopt;
  return static_cast<int>(std::clamp<long>(count, 1, kMaxThreads));
}

int chosen_threads() {
  for (const char* name : {"PENUMBRA_THREADS", "LP_NUM_THREADS"})
    if (const std::optional<int> count = threads_in(name)) return *count;
  return std::min(usable_cores(), kMaxThreads);
}

Settings read_settings() {
  Settings read{.isa = best_isa(), .threads = chosen_threads()};
  read.planned_threads = threads_in("PENUMBRA_PLANNED_THREADS").value_or(read.threads);
  for (const Isa isa : kIsas)
    if (environment("PENUMBRA_ISA") == isa_name(isa)) read.isa = std::min(read.isa, isa);
  read.shortcuts = environment("PENUMBRA_SHORTCUTS") != "off";
  read.stats = environment("PENUMBRA_STATS") == "1";
  read.debug = environment("PENUMBRA_DEBUG") == "1";
  read.dumps_ir = environment("PENUMBRA_DUMP_IR") == "1";
  const std::string_view budget = environment("PENUMBRA_LOOP_BUDGET");
  std::from_chars(budget.begin(), budget.end(), read.loop_budget);
  return read;
}

}  // namespace

Settings& settings() {
  static Settings current = read_settings();
  return current;
}

Isa best_isa() {
#ifdef __aarch64__
  return Isa::kNeon;
#else
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4")) return Isa::kAvx512;
  return __builtin_cpu_supports("x86-64-v3") ? Isa::kAvx2 : Isa::kSse4;
#endif
}

std::string_view isa_name(Isa isa) { return std::array{"sse4", "avx2", "avx512", "neon"}[static_cast<size_t>(isa)]; }

std::string_view version() { return PENUMBRA_VERSION; }

}  // namespace penumbra
