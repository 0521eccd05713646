#include "jit/x86/assembly.hpp"

#include <algorithm>
#include <cstring>

#include "base/assert.hpp"

namespace penumbra::jit::x86 {

using namespace asmjit::x86;  // NOLINT(google-build-using-namespace): the names of registers.
using Place = Location::Kind;

Assembly::Assembly(bool avx512) : avx512(avx512) {
  encoder.attach(code);
  pool_ = code.newLabel();
}

Mem Assembly::row(const Gp& base, uint32_t offset) const {
  const auto displacement = static_cast<int32_t>(offset);
  return avx512 ? ptr(base, displacement) : ptr(base, kHalfOffset, 0, displacement);
}

Mem Assembly::constants(const std::function<uint32_t(uint32_t lane)>& bits) {
  std::array<uint32_t, 16> words{};
  for (uint32_t lane = 0; lane < lanes(); ++lane) words[lane] = bits(lane);
  size_t at = 0;
  while (at < vectors_.size() && !std::equal(words.begin(), words.begin() + lanes(), &vectors_[at])) at += lanes();
  if (at == vectors_.size()) vectors_.insert(vectors_.end(), words.begin(), words.begin() + lanes());
  return ptr(pool_, static_cast<int32_t>(4 * at));
}

Mem Assembly::pooled(uint32_t bits) {
  const auto [entry, is_new] = offsets_by_bits_.try_emplace(bits);
  if (is_new && avx512) {
    words_.push_back(bits);
    entry->second = -4 * static_cast<int32_t>(words_.size());
  } else if (is_new) {
    entry->second = 4 * static_cast<int32_t>(vectors_.size());
    vectors_.insert(vectors_.end(), lanes(), bits);
  }
  return ptr(pool_, entry->second);
}

Mem Assembly::everywhere(uint32_t bits) { return avx512 ? pooled(bits)._1to16() : pooled(bits); }

Mem Assembly::memory(const Location& location) {
  const auto offset = static_cast<int32_t>(location.number);
  if (location.kind == Place::kSlot) return ptr(kSlots, offset);
  if (location.kind == Place::kConstant) return pooled(location.number);
  return location.kind == Place::kRow ? row(gpq(location.base), location.number) : ptr(gpq(location.base), offset);
}

Operand Assembly::use_or_read(Id value, bool has_word_lanes) {
  const Location location = allocator->locate(value);
  const bool is_one_word = location.kind == Place::kWord || (avx512 && location.kind == Place::kConstant);
  if (location.kind == Place::kRegister || location.kind == Place::kByte ||
      (is_one_word && !(avx512 && has_word_lanes)))
    return use(value);
  return is_one_word ? memory(location)._1to16() : memory(location);
}

void Assembly::load_vector(const Vec& to, const Location& from) {
  if (from.kind == Place::kRegister) {
    code.vmovaps(to, vector(static_cast<int>(from.number)));
  } else if (from.kind == Place::kConstant && from.number == 0) {
    code.vxorps(to.xmm(), to.xmm(), to.xmm());
  } else if (from.kind == Place::kConstant || from.kind == Place::kWord) {
    code.vpbroadcastd(to, memory(from));
  } else if (from.kind == Place::kByte) {
    code.vpbroadcastb(to, memory(from));
    code.vpsrld(to, to, 24);
  } else {
    code.vmovups(to, memory(from));
  }
}

void Assembly::move_mask(const Location& to, const Location& from) {
  KReg held = k(to.kind == Place::kRegister ? to.number : 0);
  if (from.kind == Place::kConstant)
    code.emit(from.number ? Inst::kIdKxnorw : Inst::kIdKxorw, held, k0, k0);
  else if (from.kind == Place::kSlot)
    code.kmovw(held, memory(from));
  else if (to.kind == Place::kRegister)
    code.kmovw(held, k(from.number));
  else
    held = k(from.number);
  if (to.kind == Place::kSlot) code.kmovw(memory(to), held);
}

void Assembly::move(const Move& move) {
  const auto& [register_class, to, from] = move;
  const bool from_register = from.kind == Place::kRegister, to_register = to.kind == Place::kRegister;
  if (register_class == RegisterClass::kMask) return move_mask(to, from);
  if (register_class == RegisterClass::kPointer) {
    PENUMBRA_ASSERT(from_register || to_register);
    code.emit(Inst::kIdMov, to_register ? Operand(gpq(to.number)) : memory(to),
              from_register ? Operand(gpq(from.number)) : memory(from));
    return;
  }
  if (to_register) return load_vector(vector(static_cast<int>(to.number)), from);
  if (stores_by_halves) {
    code.vmovups(memory(to), ymm(from.number));
    code.vextracti64x4(memory(to).cloneAdjusted(32), zmm(from.number), 1);
    return;
  }
  if (!from_register) load_vector(scratch(), from);
  code.vmovups(memory(to), from_register ? vector(static_cast<int>(from.number)) : scratch());
}

std::vector<std::byte> Assembly::finish() {
  words_.resize((words_.size() + 15) / 16 * 16);
  std::ranges::reverse(words_);
  code.align(asmjit::AlignMode::kData, 64);
  code.embed(words_.data(), 4 * words_.size());
  code.bind(pool_);
  code.embed(vectors_.data(), 4 * vectors_.size());
  return encoder.image();
}

}  // namespace penumbra::jit::x86
