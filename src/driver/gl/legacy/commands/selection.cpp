// The render mode, and the buffers and names of selection and feedback: GL 3.3 compatibility, sections 5.2 and 5.3.
#include "legacy/commands/parameters.hpp"

namespace penumbra::api {
namespace {

template <typename Value>
bool give_result_buffer(Context& ctx, GLenum mode, legacy::ResultBuffer<Value>& result, GLsizei size, Value* values) {
  if (size < 0 || (size > 0 && !values)) return ctx.fail(GL_INVALID_VALUE, "size is negative, or the buffer is null");
  if (legacy::state_of(ctx).render_mode.mode == mode) return ctx.fail(GL_INVALID_OPERATION, "the buffer is in use");
  result = {values, size, true};
  return true;
}

// Gives what glRenderMode returns, and starts afresh.
GLint finish_render_mode(legacy::RenderModeState& state) {
  GLint result = 0;
  if (state.mode == GL_SELECT) {
    legacy::flush_hits(state);
    result = state.selection.overflowed() ? -1 : state.hits;
  } else if (state.mode == GL_FEEDBACK) {
    result = state.feedback.overflowed() ? -1 : static_cast<GLint>(state.feedback.count);
  }
  state.selection.count = state.feedback.count = 0;
  state.hits = 0;
  state.names.clear();
  return result;
}

// Null outside selection mode, where the commands of the name stack are ignored.
std::vector<GLuint>* name_stack(Context& ctx) {
  legacy::RenderModeState& state = legacy::state_of(ctx).render_mode;
  if (state.mode != GL_SELECT) return nullptr;
  legacy::flush_hits(state);
  return &state.names;
}

}  // namespace

GLint render_mode(Context& ctx, GLenum mode) {
  legacy::RenderModeState& state = legacy::state_of(ctx).render_mode;
  if (!is_among(mode, {GL_RENDER, GL_SELECT, GL_FEEDBACK})) {
    ctx.error(GL_INVALID_ENUM, "mode is not a render mode");
    return 0;
  }
  if ((mode == GL_SELECT && !state.selection.is_given) || (mode == GL_FEEDBACK && !state.feedback.is_given)) {
    ctx.error(GL_INVALID_OPERATION, "no buffer has been given for that mode");
    return 0;
  }
  const GLint result = finish_render_mode(state);
  set_key_state(ctx, state.mode, mode);
  return result;
}

void select_buffer(Context& ctx, GLsizei size, GLuint* buffer) {
  give_result_buffer(ctx, GL_SELECT, legacy::state_of(ctx).render_mode.selection, size, buffer);
}

void feedback_buffer(Context& ctx, GLsizei size, GLenum type, GLfloat* buffer) {
  if (type < GL_2D || type > GL_4D_COLOR_TEXTURE) return ctx.error(GL_INVALID_ENUM, "type is not a feedback type");
  legacy::RenderModeState& state = legacy::state_of(ctx).render_mode;
  if (give_result_buffer(ctx, GL_FEEDBACK, state.feedback, size, buffer)) state.feedback_type = type;
}

void pass_through(Context& ctx, GLfloat token) {
  legacy::RenderModeState& state = legacy::state_of(ctx).render_mode;
  if (state.mode != GL_FEEDBACK) return;
  state.feedback.push(GL_PASS_THROUGH_TOKEN);
  state.feedback.push(token);
}

void init_names(Context& ctx) {
  if (std::vector<GLuint>* names = name_stack(ctx)) names->clear();
}

void load_name(Context& ctx, GLuint name) {
  std::vector<GLuint>* names = name_stack(ctx);
  if (!names) return;
  if (names->empty()) return ctx.error(GL_INVALID_OPERATION, "the name stack is empty");
  names->back() = name;
}

void push_name(Context& ctx, GLuint name) {
  std::vector<GLuint>* names = name_stack(ctx);
  if (!names) return;
  if (names->size() == kMaxNameStackDepth) return ctx.error(GL_STACK_OVERFLOW, "the name stack is full");
  names->push_back(name);
}

void pop_name(Context& ctx) {
  std::vector<GLuint>* names = name_stack(ctx);
  if (!names) return;
  if (names->empty()) return ctx.error(GL_STACK_UNDERFLOW, "the name stack is empty");
  names->pop_back();
}

}  // namespace penumbra::api
