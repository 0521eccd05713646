// Our own rounding mode and denormal flags, whatever the host program has set.
#pragma once

namespace penumbra {

// For its lifetime: round to nearest, no traps, and denormals kept, as the depth keys of tiny floats need.
class FloatEnvironment {
 public:
  FloatEnvironment() : host_(read()) {
    if (differs()) write(kOurs);
  }
  ~FloatEnvironment() {
    if (differs()) write(host_);
  }
  FloatEnvironment(const FloatEnvironment&) = delete;
  FloatEnvironment& operator=(const FloatEnvironment&) = delete;

 private:
#ifdef __aarch64__
  static constexpr unsigned kOurs = 0;
  static constexpr unsigned kStickyFlags = 0;  // They have a register of their own.
  static unsigned read() { return static_cast<unsigned>(__builtin_arm_rsr64("fpcr")); }
  static void write(unsigned control) { __builtin_arm_wsr64("fpcr", control); }
#else
  static constexpr unsigned kOurs = 0x1F80;
  static constexpr unsigned kStickyFlags = 0x3F;
  static unsigned read() { return __builtin_ia32_stmxcsr(); }
  static void write(unsigned control) { __builtin_ia32_ldmxcsr(control); }
#endif

  [[nodiscard]] bool differs() const { return (host_ & ~kStickyFlags) != kOurs; }

  unsigned host_;
};

}  // namespace penumbra
