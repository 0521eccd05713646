// Finds the variable behind a name of glPixelStore or glPixelTransfer.
#pragma once

#include "state/context.hpp"
#include "state/gl.hpp"
#include "state/state_value.hpp"

namespace penumbra::state {

// At most one member is set.
struct PixelParameter {
  bool* flag = nullptr;
  GLint* integer = nullptr;
  float* real = nullptr;

  explicit operator bool() const { return flag || integer || real; }
  bool get(StateValue& value) const {
    return flag ? value.set(*flag) : integer ? value.set(*integer) : value.set(*real);
  }
  void set(double value) const;
};

PixelParameter find_store_parameter(Context& ctx, GLenum pname);
PixelParameter find_transfer_parameter(Context& ctx, GLenum pname);

}  // namespace penumbra::state
