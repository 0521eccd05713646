#include "jit/options.hpp"

#include <cstdlib>

namespace penumbra::jit {
namespace {

// A program that runs with more rights than its user must not take code from a folder that the user names.
std::string trusted_variable(const char* name) {
  const char* value = secure_getenv(name);
  return value ? value : "";
}

std::string chosen_cache_folder() {
  if (const std::string own = trusted_variable("PENUMBRA_CACHE_DIR"); !own.empty()) return own == "off" ? "" : own;
  if (const std::string all = trusted_variable("XDG_CACHE_HOME"); all.starts_with('/')) return all + "/penumbra";
  const std::string home = trusted_variable("HOME");
  return home.starts_with('/') ? home + "/.cache/penumbra" : "";
}

Options read_options() {
  Options read{.cache_folder = chosen_cache_folder(), .perf_map = trusted_variable("PENUMBRA_PERF_MAP") == "1"};
  const std::string tier = trusted_variable("PENUMBRA_JIT");
  if (tier == "off") read.tier = Tier::kInterpreter;
  if (tier == "always") read.tier = Tier::kMachineCode;
  return read;
}

}  // namespace

Options& options() {
  static Options& current = *new Options(read_options());  // Never destroyed: threads may be drawing at exit.
  return current;
}

}  // namespace penumbra::jit
