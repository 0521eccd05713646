// Our own rounding mode and denormal flags, whatever the host program has set.
#pragma once

namespace penumbra {

// For its lifetime: round to nearest, no traps, and denormals kept, as the depth keys of tiny floats need.
class FloatEnvironment {
 public:
  FloatEnvironment() : host_(__builtin_ia32_stmxcsr()) {
    if (differs()) __builtin_ia32_ldmxcsr(kOurs);
  }
  ~FloatEnvironment() {
    if (differs()) __builtin_ia32_ldmxcsr(host_);
  }
  FloatEnvironment(const FloatEnvironment&) = delete;
  FloatEnvironment& operator=(const FloatEnvironment&) = delete;

 private:
  static constexpr unsigned kOurs = 0x1F80;
  static constexpr unsigned kStickyFlags = 0x3F;

  [[nodiscard]] bool differs() const { return (host_ & ~kStickyFlags) != kOurs; }

  unsigned host_;
};

}  // namespace penumbra
