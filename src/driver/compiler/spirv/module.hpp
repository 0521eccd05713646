// A module of SPIR-V, cut into instructions. Whatever would read outside it throws a glsl::Error instead.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "glsl/diagnostics.hpp"

namespace penumbra::spirv {

using glsl::concat;
using Id = uint32_t;

inline constexpr size_t kHeaderWords = 5;

template <typename... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  glsl::fail({}, parts...);
}

struct Instruction {
  spv::Op op = spv::Op::OpNop;
  Id type = 0;  // Each of these two is 0 if it has none.
  Id result = 0;
  std::span<const uint32_t> operands;  // The words after them.

  uint32_t operator[](size_t index) const;
  template <typename Enumeration>
  [[nodiscard]] Enumeration as(size_t index) const {
    return static_cast<Enumeration>((*this)[index]);
  }
  [[nodiscard]] std::span<const uint32_t> from(size_t index) const;
  [[nodiscard]] std::string_view text(size_t index) const;  // It takes 1 + size / 4 words.
};

class Module {
 public:
  static constexpr uint32_t kWhole = ~0U;  // Stands for no member.

  explicit Module(std::span<const uint32_t> words);

  [[nodiscard]] std::span<const Instruction> instructions() const { return instructions_; }
  [[nodiscard]] const Instruction& definition(Id id) const;
  [[nodiscard]] const Instruction& definition(Id id, spv::Op op) const;
  [[nodiscard]] const Instruction& type_of(Id id) const { return definition(definition(id).type); }
  // From `first` to the end of the module.
  [[nodiscard]] std::span<const Instruction> after(const Instruction& first) const {
    return instructions().subspan(&first - instructions_.data());
  }

  // Its first literal, or 0 for a decoration that has none.
  [[nodiscard]] std::optional<uint32_t> decoration(Id id, spv::Decoration kind, uint32_t member = kWhole) const;
  [[nodiscard]] std::optional<Id> find_decorated(spv::Decoration kind, uint32_t literal) const;

 private:
  void add(const Instruction& instruction);
  void apply_group(Id group, Id target, uint32_t member);

  std::vector<Instruction> instructions_;
  std::unordered_map<Id, size_t> definitions_;
  std::map<std::tuple<Id, uint32_t, spv::Decoration>, uint32_t> decorations_;
};

}  // namespace penumbra::spirv
