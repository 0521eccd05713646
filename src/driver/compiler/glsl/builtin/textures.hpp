// The texture look-up functions. Their names spell out what they do, so they are decoded rather than listed.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "glsl/builtin/signature.hpp"
#include "glsl/evaluate.hpp"
#include "glsl/language.hpp"
#include "ir/resources.hpp"

namespace penumbra::ir {
struct LookupRequest;
}

namespace penumbra::glsl {

struct TextureFunction {
  ir::LookupKind kind = ir::LookupKind::kImplicitLod;  // Never kBiasedLod: a bias is an optional argument.
  bool projects = false;
  bool has_offset = false;
  // The names from before GLSL 1.30 each serve one sampler type.
  SamplerShape only_shape = SamplerShape::kNone;
  bool only_shadow = false;
};

// Empty if `language` has no texture function of this name.
std::optional<TextureFunction> find_texture_function(std::string_view name, const Language& language);

// The overloads whose first parameter is `sampler`.
std::vector<BuiltinSignature> texture_signatures(const TextureFunction& function, const Type& sampler,
                                                 const Language& language);

// Which argument is the offset, for a function that has one.
size_t offset_argument(const TextureFunction& function, ValueType sampler);

// Fills all but the request's texture index.
ir::LookupRequest make_lookup_request(const TextureFunction& function, ValueType sampler,
                                      std::span<const Values> arguments);

}  // namespace penumbra::glsl
