// A context's framebuffer bindings and clear values, and the target that its draws go to.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "base/rect.hpp"
#include "pipeline/target.hpp"
#include "state/context.hpp"
#include "state/framebuffer.hpp"
#include "state/name_table.hpp"

namespace penumbra::state {

struct ClearValues {
  std::array<uint32_t, 4> color{};  // Float bits, or an integer's after glClearColorIiEXT.
  double depth = 1;
  GLint stencil = 0;
};

// glClampColor's: GL_TRUE, GL_FALSE or GL_FIXED_ONLY.
struct ColorClamping {
  GLenum vertex = GL_TRUE;
  GLenum fragment = GL_FIXED_ONLY;
  GLenum read = GL_FIXED_ONLY;
};

// The draw framebuffer, as draws and clears need it.
struct DrawTarget {
  Completeness completeness;
  // Null if incomplete. The same pointer as before while a framebuffer's images are the same.
  std::shared_ptr<const pipeline::Target> target;
  uint8_t intensity_buffers = 0;  // A bit for each draw buffer whose alpha, in blending, is its red.
  bool is_fixed_point = true;     // Every colour attachment is normalised.
};

struct FramebufferState {
  FramebufferState();

  NameTable<Framebuffer> names;
  std::shared_ptr<Framebuffer> default_draw;
  std::shared_ptr<Framebuffer> default_read;
  std::shared_ptr<Framebuffer> draw;  // Never null.
  std::shared_ptr<Framebuffer> read;  // Never null.
  std::shared_ptr<Renderbuffer> renderbuffer;
  ClearValues clear;
  ColorClamping clamping;  // A change sets kDirtyFixedFunction. Only `read` has an effect outside compatibility.
  std::shared_ptr<const pipeline::Target> last_target;
  // The first drawable decides these for the default framebuffer.
  bool has_draw_buffer = false;
  bool has_read_buffer = false;
};

// Works it out afresh, and raises no error. The answer holds until kDirtyFramebuffer is set.
DrawTarget draw_target(Context& ctx);

// For a texture or renderbuffer whose name is deleted: it leaves the bound framebuffers, and stays in any other.
void detach_from_bound_framebuffers(Context& ctx, const Object& image_owner);

// Whether GL_CLAMP_VERTEX_COLOR or GL_CLAMP_FRAGMENT_COLOR, set to `setting`, now clamps.
bool clamps_color(Context& ctx, GLenum setting);

// Raise GL_INVALID_FRAMEBUFFER_OPERATION if it is incomplete.
bool check_complete(Context& ctx, const Completeness& completeness);
// The same for the read framebuffer, and GL_INVALID_OPERATION if it is a multisampled framebuffer object.
bool check_readable(Context& ctx);

// The scissor box if the test is on, else everywhere.
Rect scissor_rect(Context& ctx);

}  // namespace penumbra::state
