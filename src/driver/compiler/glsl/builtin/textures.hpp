// The texture look-up functions. Their names spell out what they do, so they are decoded rather than listed.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "glsl/builtin/signature.hpp"
#include "glsl/evaluate.hpp"
#include "glsl/language.hpp"
#include "ir/resources.hpp"

namespace penumbra::ir {
class Builder;
}

namespace penumbra::glsl {

struct TextureFunction {
  ir::LookupKind kind = ir::LookupKind::kImplicitLod;  // Never kBiasedLod: a bias is an optional argument.
  bool projects = false;
  bool has_offset = false;
  bool has_four_offsets = false;  // Of textureGatherOffsets, which has_offset too.
  // The names from before GLSL 1.30 each serve one sampler type.
  SamplerShape only_shape = SamplerShape::kNone;
  bool only_shadow = false;
};

// Empty if `language` has no texture function of this name.
std::optional<TextureFunction> find_texture_function(std::string_view name, const Language& language);

// The overloads whose first parameter is `sampler`.
BuiltinSignatures texture_signatures(const TextureFunction& function, const Type& sampler, const Language& language);

// Which argument is the offset, for a function that has one.
size_t offset_argument(const TextureFunction& function, ValueType sampler);

// Which argument of a gather is its component, if the call has that many.
size_t component_argument(const TextureFunction& function, ValueType sampler);

// The first argument is not read.
std::array<ir::Value, 4> look_up(ir::Builder& builder, const TextureFunction& function, ValueType sampler, int texture,
                                 std::span<const Values> arguments);

}  // namespace penumbra::glsl
