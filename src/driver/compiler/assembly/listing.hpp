// A program of ARB_vertex_program or ARB_fragment_program, with its names resolved.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "fixedfn/key.hpp"
#include "glsl/builtin_state.hpp"

namespace penumbra::assembly {

// clang-format off
enum class Opcode : uint8_t {
  kAbs, kAdd, kArl, kCmp, kCos, kDp3, kDp4, kDph, kDst, kEx2, kExp, kFlr, kFrc, kKil, kLg2, kLit, kLog, kLrp,
  kMad, kMax, kMin, kMov, kMul, kPow, kRcp, kRsq, kScs, kSge, kSin, kSlt, kSub, kSwz, kTex, kTxb, kTxp, kXpd,
};
// clang-format on

constexpr bool looks_up(Opcode opcode) { return opcode >= Opcode::kTex && opcode <= Opcode::kTxp; }

// One word of the context's state, or a constant.
struct Term {
  std::optional<glsl::BuiltinState> state;
  uint16_t index = 0;
  uint8_t word = 0;
  float constant = 0;

  bool operator==(const Term&) const = default;
};

using Parameter = std::array<Term, 4>;

enum class File : uint8_t { kTemporary, kAddress, kInput, kOutput, kParameter };

struct Register {
  File file = File::kTemporary;
  int index = 0;  // Of an input or an output, its first ir::Slot.
  int count = 0;  // Of an array of parameters; otherwise 0.
};

// The two choices of a swizzle that are not components.
inline constexpr uint8_t kZero = 4, kOne = 5;

struct Source {
  Register from;  // An array is subscripted by the address register plus `offset`.
  int offset = 0;
  std::array<uint8_t, 4> swizzle{0, 1, 2, 3};
  std::array<bool, 4> negated{};
};

struct TextureUse {
  glsl::SamplerShape shape = glsl::SamplerShape::kNone;
  bool shadow = false;

  bool operator==(const TextureUse&) const = default;
};

struct Instruction {
  Opcode opcode = Opcode::kMov;
  bool saturates = false;
  uint8_t mask = 15;  // Bit 0 is x.
  int unit = 0;
  Register destination;
  std::array<Source, 3> sources;
};

// What the limits of glGetProgramivARB count.
struct Usage {
  int instructions = 0, temporaries = 0, parameters = 0, attributes = 0, address_registers = 0;
  int arithmetic_instructions = 0, texture_instructions = 0, texture_indirections = 0;
};

struct Listing {
  ir::Stage stage = ir::Stage::kVertex;
  std::vector<Instruction> instructions;
  std::vector<Parameter> parameters;
  std::array<TextureUse, kMaxTextureImageUnits> textures;
  Usage usage;

  bool is_position_invariant = false;
  fixedfn::Fog fog = fixedfn::Fog::kOff;
  bool has_draw_buffers = false;
  bool origin_upper_left = false, pixel_center_integer = false;
};

}  // namespace penumbra::assembly
