// The functions on images: GLSL 4.60, section 8.12.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "glsl/builtin/signature.hpp"
#include "glsl/language.hpp"
#include "glsl/values.hpp"
#include "ir/resources.hpp"

namespace penumbra::ir {
class Builder;
}

namespace penumbra::glsl {

struct ImageFunction {
  enum class Kind : uint8_t { kLoad, kStore, kAtomic, kSize, kSamples };

  std::string_view name;
  Kind kind;
  Since since;
  ir::Atomic atomic = ir::Atomic::kAdd;  // The unsigned one, where there are two.

  [[nodiscard]] bool reads() const { return kind == Kind::kLoad || kind == Kind::kAtomic; }
  [[nodiscard]] bool writes() const { return kind == Kind::kStore || kind == Kind::kAtomic; }
};

// Null if `language` has no image function of this name.
const ImageFunction* find_image_function(std::string_view name, const Language& language);

// The overload whose first parameter is `image`, if there is one.
BuiltinSignatures image_signatures(const ImageFunction& function, const Type& image, const Language& language);

// The first argument is not read.
std::array<ir::Value, 4> access_image(ir::Builder& builder, const ImageFunction& function, ValueType type, int image,
                                      std::span<const Values> arguments);

}  // namespace penumbra::glsl
