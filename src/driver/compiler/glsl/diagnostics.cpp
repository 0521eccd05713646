// Formats the lines of a log.
#include "glsl/diagnostics.hpp"

namespace penumbra::glsl {

void append_text(std::string& text, std::string_view part) { text += part; }

void append_text(std::string& text, int64_t part) { text += std::to_string(part); }

void Log::warn(Location where, std::string_view message) {
  constexpr int kMaxWarnings = 100;
  if (warnings_ == kMaxWarnings) return;
  ++warnings_;
  append(where, "warning", message);
}

void Log::append(Location where, std::string_view severity, std::string_view message) {
  if (where.column != 0) text_ += concat(where.file, ":", where.line, "(", where.column, "): ");
  text_ += concat(severity, ": ", message, "\n");
}

}  // namespace penumbra::glsl
