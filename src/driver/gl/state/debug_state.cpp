// Filters debug messages and delivers them.
#include "state/debug_state.hpp"

#include <cstdio>
#include <utility>

#include "base/assert.hpp"
#include "base/settings.hpp"
#include "state/limits.hpp"

namespace penumbra::state {
namespace {

std::string_view gl_error_name(GLenum code) {
  switch (code) {
    case GL_INVALID_ENUM:
      return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE:
      return "GL_INVALID_VALUE";
    case GL_STACK_OVERFLOW:
      return "GL_STACK_OVERFLOW";
    case GL_STACK_UNDERFLOW:
      return "GL_STACK_UNDERFLOW";
    case GL_CONTEXT_LOST:
      return "GL_CONTEXT_LOST";
    case GL_OUT_OF_MEMORY:
      return "GL_OUT_OF_MEMORY";
    case GL_INVALID_FRAMEBUFFER_OPERATION:
      return "GL_INVALID_FRAMEBUFFER_OPERATION";
    default:
      return "GL_INVALID_OPERATION";
  }
}

}  // namespace

bool DebugRule::covers(const DebugRule& other) const {
  const auto matches = [](GLenum mine, GLenum theirs) { return mine == GL_DONT_CARE || mine == theirs; };
  return matches(source, other.source) && matches(type, other.type) && matches(severity, other.severity) &&
         (!id || id == other.id);
}

DebugState::DebugState() : groups_(1) { add_rule({.severity = GL_DEBUG_SEVERITY_LOW, .enabled = false}); }

bool DebugState::wants(const DebugMessage& message) const {
  const DebugRule exact{message.source, message.type, message.severity, message.id};
  bool wanted = true;
  for (const DebugRule& rule : groups_.back().rules) {
    if (rule.covers(exact)) wanted = rule.enabled;
  }
  return wanted;
}

void DebugState::send(DebugMessage message) {
  if (!output_enabled || !wants(message)) return;
  if (message.text.size() >= kMaxDebugMessageLength) message.text.resize(kMaxDebugMessageLength - 1);
  if (callback) {
    callback(message.source, message.type, message.id, message.severity, static_cast<GLsizei>(message.text.size()),
             message.text.c_str(), callback_argument);
  } else if (log.size() < kMaxDebugLoggedMessages) {
    log.push_back(std::move(message));
  }
}

void DebugState::report_error(GLenum code, std::string_view entry_point, std::string_view cause) noexcept {
  if (!output_enabled && !settings().debug) return;
  try {
    std::string text(gl_error_name(code));
    text.append(" in ").append(entry_point).append(": ").append(cause);
    if (settings().debug) std::fprintf(stderr, "Penumbra: %s\n", text.c_str());
    if (output_enabled) send({GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DEBUG_SEVERITY_HIGH, code, std::move(text)});
  } catch (...) {  // NOLINT(bugprone-empty-catch): the error flag is set, and there is no one else to tell.
  }
}

void DebugState::add_rule(const DebugRule& rule) {
  std::vector<DebugRule>& rules = groups_.back().rules;
  std::erase_if(rules, [&](const DebugRule& earlier) { return rule.covers(earlier); });
  rules.push_back(rule);
}

void DebugState::push_group(DebugMessage message) {
  groups_.push_back({message, groups_.back().rules});
  message.type = GL_DEBUG_TYPE_PUSH_GROUP;
  send(std::move(message));
}

void DebugState::pop_group() {
  PENUMBRA_ASSERT(groups_.size() > 1);
  DebugMessage message = std::move(groups_.back().message);
  groups_.pop_back();
  message.type = GL_DEBUG_TYPE_POP_GROUP;
  send(std::move(message));
}

}  // namespace penumbra::state
