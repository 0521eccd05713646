// The ways in which a kernel can be made and run, all of which must give the same bits.
#pragma once

#include <string>
#include <vector>

#include "base/float_environment.hpp"
#include "base/settings.hpp"
#include "jit/options.hpp"

namespace penumbra::shader_test {

struct Backend {
  Isa isa = best_isa();
  bool compiled = false;
  bool shortcuts = true;

  [[nodiscard]] std::string name() const {
    return std::string(isa_name(isa)) + (compiled ? " compiled" : " interpreted") +
           (shortcuts ? "" : " without shortcuts");
  }
};

// Every combination that this build and this CPU can run.
inline std::vector<Backend> all_backends() {
  std::vector<Backend> backends;
  for (const Isa isa : kIsas)
    for (const bool compiled : {false, true})
      for (const bool shortcuts : {false, true})
        if (isa <= best_isa() && !(compiled && isa == Isa::kSse4)) backends.push_back({isa, compiled, shortcuts});
  return backends;
}

// Kernels that are made and run during its life use that backend.
class UsingBackend {
 public:
  explicit UsingBackend(Backend backend) {
    settings().isa = backend.isa;
    settings().shortcuts = backend.shortcuts;
    jit::options().tier = backend.compiled ? jit::Tier::kMachineCode : jit::Tier::kInterpreter;
  }
  ~UsingBackend() {
    settings() = saved_settings_;
    jit::options() = saved_options_;
  }

 private:
  FloatEnvironment environment_;
  Settings saved_settings_ = settings();
  jit::Options saved_options_ = jit::options();
};

}  // namespace penumbra::shader_test
