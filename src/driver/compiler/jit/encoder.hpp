// AsmJit's state while one kernel is encoded, for any architecture.
#pragma once

#include <asmjit/core.h>

#include <cstddef>
#include <vector>

namespace penumbra::jit {

class Encoder : private asmjit::ErrorHandler {
 public:
  explicit Encoder(asmjit::Arch architecture);

  void attach(asmjit::BaseEmitter& assembler);
  // All that has been encoded. Empty if memory ran out.
  [[nodiscard]] std::vector<std::byte> image() const;

 private:
  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) override;

  asmjit::CodeHolder holder_;
  bool has_failed_ = false;
};

}  // namespace penumbra::jit
