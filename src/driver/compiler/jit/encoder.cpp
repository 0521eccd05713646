#include "jit/encoder.hpp"

#include <new>

#include "base/assert.hpp"

namespace penumbra::jit {

Encoder::Encoder(asmjit::Arch architecture) {
  if (holder_.init(asmjit::Environment(architecture)) != asmjit::kErrorOk) throw std::bad_alloc();
  holder_.setErrorHandler(this);
}

void Encoder::attach(asmjit::BaseEmitter& assembler) {
  if (holder_.attach(&assembler) != asmjit::kErrorOk) throw std::bad_alloc();
  if constexpr (kChecksAssertions) assembler.addDiagnosticOptions(asmjit::DiagnosticOptions::kValidateAssembler);
}

void Encoder::handleError(asmjit::Error error, const char* /*message*/, asmjit::BaseEmitter* /*origin*/) {
  PENUMBRA_ASSERT(error == asmjit::kErrorOutOfMemory || has_failed_);
  has_failed_ = true;
}

std::vector<std::byte> Encoder::image() const {
  if (has_failed_) return {};
  const asmjit::CodeBuffer& buffer = holder_.textSection()->buffer();
  const auto* const bytes = reinterpret_cast<const std::byte*>(buffer.data());
  return {bytes, bytes + buffer.size()};
}

}  // namespace penumbra::jit
