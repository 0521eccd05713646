// Debug output (KHR_debug): which messages are wanted, and where they go.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "state/gl.hpp"

namespace penumbra::state {

struct DebugMessage {
  GLenum source = GL_DEBUG_SOURCE_API;
  GLenum type = GL_DEBUG_TYPE_OTHER;
  GLenum severity = GL_DEBUG_SEVERITY_NOTIFICATION;
  GLuint id = 0;
  std::string text;
};

// Turns on or off the messages that match. GL_DONT_CARE, or no id, matches any.
struct DebugRule {
  GLenum source = GL_DONT_CARE;
  GLenum type = GL_DONT_CARE;
  GLenum severity = GL_DONT_CARE;
  std::optional<GLuint> id;
  bool enabled = true;

  [[nodiscard]] bool covers(const DebugRule& other) const;
};

class DebugState {
 public:
  DebugState();

  void send(DebugMessage message);
  void report_error(GLenum code, std::string_view entry_point, std::string_view cause) noexcept;
  void add_rule(const DebugRule& rule);

  [[nodiscard]] size_t group_depth() const { return groups_.size(); }
  void push_group(DebugMessage message);
  void pop_group();

  bool output_enabled = false;
  bool synchronous = false;  // Only reported: messages always come from the call that causes them.
  GLDEBUGPROC callback = nullptr;
  const void* callback_argument = nullptr;
  std::deque<DebugMessage> log;

 private:
  struct Group {
    DebugMessage message;
    std::vector<DebugRule> rules;  // The last that matches decides.
  };

  [[nodiscard]] bool wants(const DebugMessage& message) const;

  std::vector<Group> groups_;
};

}  // namespace penumbra::state
