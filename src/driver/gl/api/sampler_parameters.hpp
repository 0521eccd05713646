// The parameters that textures and sampler objects share.
#pragma once

#include <array>
#include <cstdint>

#include "api/common.hpp"
#include "state/sampler.hpp"
#include "state/state_value.hpp"

namespace penumbra::api {

// The argument of any variant of glTexParameter or glSamplerParameter.
class ParameterValues {
 public:
  // Only the border colour tells kIntegers, which are normalised, from kRawIntegers.
  enum class Form : uint8_t { kInteger, kReal, kIntegers, kReals, kRawIntegers };

  ParameterValues(Form form, const void* data) : form_(form), data_(data) {}

  [[nodiscard]] bool is_vector() const { return form_ != Form::kInteger && form_ != Form::kReal; }
  [[nodiscard]] GLint integer(int index = 0) const;
  [[nodiscard]] GLenum enumerant(int index = 0) const { return static_cast<GLenum>(integer(index)); }
  [[nodiscard]] float real() const;
  [[nodiscard]] std::array<uint32_t, 4> color_bits() const;

 private:
  [[nodiscard]] bool is_real() const { return form_ == Form::kReal || form_ == Form::kReals; }

  Form form_;
  const void* data_;
};

// These raise GL_INVALID_ENUM for any other name, and change nothing after an error.
bool set_sampling(Context& ctx, SamplerParameters& sampler, GLenum pname, const ParameterValues& values);
// `raw` is for the queries that end in Iiv and Iuiv.
bool get_sampling(Context& ctx, const SamplerParameters& sampler, GLenum pname, bool raw, StateValue& value);

}  // namespace penumbra::api
