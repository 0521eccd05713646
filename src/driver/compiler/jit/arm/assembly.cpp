#include "jit/arm/assembly.hpp"

#include <utility>

#include "base/assert.hpp"

namespace penumbra::jit::arm {
namespace {

using Place = Location::Kind;

// An instruction has no room for a base, an index and an offset, so the sum of the first two is kept here.
constexpr Gp kRowStart = a64::x17;
constexpr int64_t kImmediateEnd = 1 << 12;

int32_t offset_of(const Location& location) { return static_cast<int32_t>(location.number); }

}  // namespace

Assembly::Assembly() {
  encoder.attach(code);
  before_pool_ = code.newLabel();
  pool_is_found_ = code.newLabel();
}

Mem Assembly::memory(const Gp& base, int64_t offset, uint32_t bytes) {
  const bool fits_scaled = offset >= 0 && offset % bytes == 0 && offset / bytes < kImmediateEnd;
  if (fits_scaled || (offset >= -256 && offset < 256)) return a64::ptr(base, static_cast<int32_t>(offset));
  code.mov(kFleeting, offset);
  return a64::ptr(base, kFleeting);
}

Mem Assembly::row(const Gp& base, int32_t offset) {
  if (offset == 0) return a64::ptr(base, kQuadOffset);
  if (std::exchange(row_base_, base.id()) != base.id()) code.add(kRowStart, base, kQuadOffset);
  return memory(kRowStart, offset, 16);
}

void Assembly::add(const Gp& to, const Gp& from, int64_t offset) {
  if (offset >= 0 && offset < kImmediateEnd) {
    code.add(to, from, offset);
    return;
  }
  code.mov(kFleeting, offset);
  code.add(to, from, kFleeting);
}

Vec Assembly::load_constants(const Vec& to, const QuadBits& bits) {
  if (bits == QuadBits{}) {
    code.movi(to.b16(), 0);
    return to;
  }
  const auto [entry, is_new] = places_in_pool_.try_emplace(bits, pool_.size());
  if (is_new) pool_.push_back(bits);
  code.ldr(to.q(), memory(kPool, static_cast<int64_t>(entry->second * sizeof bits), 16));
  return to;
}

void Assembly::load_lane(const Gp& to, Id value, uint32_t lane) {
  const Location from = allocator->locate(value);
  const int64_t offset = offset_of(from), within = int64_t{4} * lane;
  switch (from.kind) {
      // clang-format off
    case Place::kRegister: code.umov(to.w(), a64::v(from.number).s(lane)); return;
    case Place::kSlot: code.ldr(to.w(), memory(kSlots, offset + within, 4)); return;
    case Place::kConstant: code.mov(to.x(), from.number); return;
    case Place::kByte: code.ldrb(to.w(), memory(a64::x(from.base), offset, 1)); return;
    case Place::kWord: code.ldr(to.w(), memory(a64::x(from.base), offset, 4)); return;
    case Place::kRow: code.umov(to.w(), use(value).s(lane)); return;
      // clang-format on
  }
}

Gp Assembly::define_pointer() {
  const Gp pointer = a64::x(allocator->define());
  if (pointer.id() == row_base_) forget_row_base();
  return pointer;
}

void Assembly::load_vector(const Vec& to, const Location& from) {
  const Gp base = a64::x(from.base);
  switch (from.kind) {
    case Place::kRegister:
      code.mov(to.b16(), a64::v(from.number).b16());
      return;
    case Place::kSlot:
      code.ldr(to.q(), memory(kSlots, offset_of(from), 16));
      return;
    case Place::kConstant:
      load_constant(to, from.number);
      return;
    case Place::kByte:
      code.ldr(to.b(), memory(base, offset_of(from), 1));
      code.dup(to.s4(), to.s(0));
      return;
    case Place::kWord:
      if (from.number) add(kFleeting, base, offset_of(from));
      code.ld1r(to.s4(), a64::ptr(from.number ? kFleeting : base));
      return;
    case Place::kRow:
      code.ldr(to.q(), row(base, offset_of(from)));
      return;
  }
}

void Assembly::move_pointer(const Location& to, const Location& from) {
  if (to.kind != Place::kRegister) {
    PENUMBRA_ASSERT(from.kind == Place::kRegister);
    code.str(a64::x(from.number), memory(kSlots, offset_of(to), 8));
    return;
  }
  if (to.number == row_base_) forget_row_base();
  if (from.kind == Place::kRegister)
    code.mov(a64::x(to.number), a64::x(from.number));
  else
    code.ldr(a64::x(to.number), memory(kSlots, offset_of(from), 8));
}

void Assembly::move(const Move& move) {
  const auto& [register_class, to, from] = move;
  if (register_class == RegisterClass::kPointer) return move_pointer(to, from);
  if (to.kind == Place::kRegister) return load_vector(a64::v(to.number), from);
  const Vec held = from.kind == Place::kRegister ? Vec(a64::v(from.number)) : kScratchVectors[0];
  if (from.kind != Place::kRegister) load_vector(held, from);
  code.str(held.q(), memory(kSlots, offset_of(to), 16));
}

void Assembly::bind(const asmjit::Label& label) {
  code.bind(label);
  forget_row_base();
}

// An address relative to the code reaches only a megabyte, and a jump much farther. So the code next to the pool does
// it.
void Assembly::find_pool() {
  code.b(before_pool_);
  bind(pool_is_found_);
}

std::vector<std::byte> Assembly::finish() {
  const asmjit::Label pool = code.newLabel();
  bind(before_pool_);
  code.adr(kPool, pool);
  code.b(pool_is_found_);
  code.align(asmjit::AlignMode::kData, sizeof(QuadBits));
  code.bind(pool);
  code.embed(pool_.data(), pool_.size() * sizeof(QuadBits));
  return encoder.image();
}

}  // namespace penumbra::jit::arm
