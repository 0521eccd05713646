#include "jit/options.hpp"

#include <cstdlib>
#include <string_view>

namespace penumbra::jit {
namespace {

// A program that runs with more rights than its user must not write files that the user asks for.
std::string_view trusted_variable(const char* name) {
  const char* value = secure_getenv(name);
  return value ? value : "";
}

Options read_options() {
  Options read{.perf_map = trusted_variable("PENUMBRA_PERF_MAP") == "1"};
  const std::string_view tier = trusted_variable("PENUMBRA_JIT");
  if (tier == "off") read.tier = Tier::kInterpreter;
  if (tier == "always") read.tier = Tier::kMachineCode;
  return read;
}

}  // namespace

Options& options() {
  static Options current = read_options();
  return current;
}

}  // namespace penumbra::jit
