// Makes the text of a shader from a module of SPIR-V: ARB_gl_spirv. Safe on any thread; only std::bad_alloc is ever
// thrown.
//
// The entry point is written out as GLSL and compiled as such. So the checker guards all later stages against a
// malformed module, and this layer need only stay within the words that it was given.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/slots.hpp"

namespace penumbra::spirv {

inline constexpr auto kExtensions =
    std::to_array<const char*>({"SPV_KHR_shader_atomic_counter_ops", "SPV_KHR_shader_draw_parameters",
                                "SPV_KHR_storage_buffer_storage_class", "SPV_KHR_subgroup_vote"});

// In this machine's order of bytes. Empty unless they are whole words that start with a module's header.
std::vector<uint32_t> module_words(std::span<const std::byte> bytes);

struct Specialization {
  ir::Stage stage = ir::Stage::kVertex;
  std::string_view entry_point;
  std::map<uint32_t, uint32_t> constants;  // By SpecId.
};

struct Translation {
  std::string text;  // For glsl::compile, with Origin::kSpirv. Empty if translating failed.
  std::string log;
  bool lacks_what_was_named = false;  // The module has no such entry point, or no such constant.
};

Translation translate(std::span<const uint32_t> words, const Specialization& specialization);

}  // namespace penumbra::spirv
