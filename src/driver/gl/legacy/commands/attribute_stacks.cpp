// The stacks of server and client state: GL 3.3 compatibility, section 6.1.21.
#include "legacy/attribute_stack.hpp"
#include "legacy/commands/parameters.hpp"

namespace penumbra::api {
namespace {

using AttributeStack = std::vector<legacy::SavedAttributes>;

bool has_room(Context& ctx, const AttributeStack& stack) {
  return stack.size() < kMaxAttribStackDepth || ctx.fail(GL_STACK_OVERFLOW, "the attribute stack is full");
}

void restore_top(Context& ctx, AttributeStack& stack) {
  if (stack.empty()) return ctx.error(GL_STACK_UNDERFLOW, "the attribute stack is empty");
  for (const auto& restore : stack.back()) restore(ctx);
  stack.pop_back();
  legacy::track_color(ctx);
  ctx.touch(kDirtyAll);
}

}  // namespace

void push_attrib(Context& ctx, GLbitfield mask) {
  AttributeStack& stack = legacy::state_of(ctx).attribute_stack;
  if (has_room(ctx, stack)) stack.push_back(legacy::save_attributes(ctx, mask));
}

void push_client_attrib(Context& ctx, GLbitfield mask) {
  AttributeStack& stack = legacy::state_of(ctx).client_attribute_stack;
  if (has_room(ctx, stack)) stack.push_back(legacy::save_client_attributes(ctx, mask));
}

void pop_attrib(Context& ctx) { restore_top(ctx, legacy::state_of(ctx).attribute_stack); }
void pop_client_attrib(Context& ctx) { restore_top(ctx, legacy::state_of(ctx).client_attribute_stack); }

}  // namespace penumbra::api
