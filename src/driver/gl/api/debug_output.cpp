// The messages and groups of KHR_debug and ARB_debug_output.
#include <cstring>
#include <span>
#include <string>

#include "api/strings.hpp"
#include "state/debug_state.hpp"
#include "state/enumerants.hpp"
#include "state/limits.hpp"

namespace penumbra::api {
namespace {

bool is_debug_source(GLenum source) { return source >= GL_DEBUG_SOURCE_API && source <= GL_DEBUG_SOURCE_OTHER; }

bool is_debug_type(GLenum type) {
  return (type >= GL_DEBUG_TYPE_ERROR && type <= GL_DEBUG_TYPE_OTHER) ||
         is_among(type, {GL_DEBUG_TYPE_MARKER, GL_DEBUG_TYPE_PUSH_GROUP, GL_DEBUG_TYPE_POP_GROUP});
}

bool is_debug_severity(GLenum severity) {
  return is_among(severity, {GL_DEBUG_SEVERITY_HIGH, GL_DEBUG_SEVERITY_MEDIUM, GL_DEBUG_SEVERITY_LOW,
                             GL_DEBUG_SEVERITY_NOTIFICATION});
}

bool check_program_message(Context& ctx, GLenum source, const GLchar* text, GLsizei length) {
  if (!is_among(source, {GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_SOURCE_THIRD_PARTY})) {
    return ctx.fail(GL_INVALID_ENUM, "source is not the application or a third party");
  }
  return given_string(text, length).size() < kMaxDebugMessageLength ||
         ctx.fail(GL_INVALID_VALUE, "the message is not shorter than GL_MAX_DEBUG_MESSAGE_LENGTH");
}

}  // namespace

void debug_message_callback(Context& ctx, GLDEBUGPROC callback, const void* argument) {
  ctx.debug().callback = callback;
  ctx.debug().callback_argument = argument;
}

void debug_message_control(Context& ctx, GLenum source, GLenum type, GLenum severity, GLsizei count, const GLuint* ids,
                           GLboolean enabled) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "count is negative");
  if ((source != GL_DONT_CARE && !is_debug_source(source)) || (type != GL_DONT_CARE && !is_debug_type(type)) ||
      (severity != GL_DONT_CARE && !is_debug_severity(severity))) {
    return ctx.error(GL_INVALID_ENUM, "source, type or severity is not one of debug messages");
  }
  if (count == 0) return ctx.debug().add_rule({source, type, severity, std::nullopt, enabled != GL_FALSE});
  if (source == GL_DONT_CARE || type == GL_DONT_CARE || severity != GL_DONT_CARE) {
    return ctx.error(GL_INVALID_OPERATION, "ids need a source and a type, and no severity");
  }
  for (const GLuint id : std::span(ids, count)) ctx.debug().add_rule({source, type, severity, id, enabled != GL_FALSE});
}

void debug_message_insert(Context& ctx, GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const GLchar* text) {
  if (!is_debug_type(type) || !is_debug_severity(severity))
    return ctx.error(GL_INVALID_ENUM, "type or severity is not one of debug messages");
  if (!check_program_message(ctx, source, text, length)) return;
  ctx.debug().send({source, type, severity, id, std::string(given_string(text, length))});
}

GLuint get_debug_message_log(Context& ctx, GLuint count, GLsizei capacity, GLenum* sources, GLenum* types, GLuint* ids,
                             GLenum* severities, GLsizei* lengths, GLchar* texts) {
  if (texts && capacity < 0) {
    ctx.error(GL_INVALID_VALUE, "bufSize is negative");
    return 0;
  }
  std::deque<DebugMessage>& log = ctx.debug().log;
  GLuint taken = 0;
  for (; taken < count && !log.empty(); ++taken, log.pop_front()) {
    const DebugMessage& message = log.front();
    const auto length = static_cast<GLsizei>(message.text.size() + 1);
    if (texts) {
      if (length > capacity) break;
      std::memcpy(texts, message.text.c_str(), length);
      texts += length;
      capacity -= length;
    }
    if (sources) sources[taken] = message.source;
    if (types) types[taken] = message.type;
    if (ids) ids[taken] = message.id;
    if (severities) severities[taken] = message.severity;
    if (lengths) lengths[taken] = length;
  }
  return taken;
}

void push_debug_group(Context& ctx, GLenum source, GLuint id, GLsizei length, const GLchar* text) {
  if (!check_program_message(ctx, source, text, length)) return;
  if (ctx.debug().group_depth() >= kMaxDebugGroupStackDepth)
    return ctx.error(GL_STACK_OVERFLOW, "the stack of debug groups is full");
  ctx.debug().push_group({.source = source, .id = id, .text = std::string(given_string(text, length))});
}

void pop_debug_group(Context& ctx) {
  if (ctx.debug().group_depth() == 1) return ctx.error(GL_STACK_UNDERFLOW, "no debug group has been pushed");
  ctx.debug().pop_group();
}

}  // namespace penumbra::api
