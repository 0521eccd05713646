// Errors and warnings. The first error ends a compilation or a link, so no stage ever sees a faulty tree.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace penumbra::glsl {

struct Location {
  uint32_t file = 0;  // The source string number, as #line sets it.
  uint32_t line = 0;
  uint32_t column = 0;  // From 1; 0 where a message has no place in the source.
};

struct Type;

void append_text(std::string& text, std::string_view part);
void append_text(std::string& text, int64_t part);
void append_text(std::string& text, const Type& part);

template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append_text(text, parts), ...);
  return text;
}

// Caught by compile() and link(), which put it in the log.
struct Error {
  Location where;
  std::string message;
};

// Not inlined: the strings would swell the frames of recursive callers.
template <typename... Parts>
[[noreturn, gnu::noinline, gnu::cold]] void fail(Location where, const Parts&... parts) {
  throw Error{where, concat(parts...)};
}

template <typename... Parts>
[[noreturn]] void fail_link(const Parts&... parts) {
  fail({}, parts...);
}

class Log {
 public:
  void warn(Location where, std::string_view message);
  void add(const Error& error) { append(error.where, "error", error.message); }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void append(Location where, std::string_view severity, std::string_view message);

  std::string text_;
  int warnings_ = 0;
};

// Counts one level of recursion for as long as it lives.
class NestingGuard {
 public:
  NestingGuard(int& depth, int limit, Location where, std::string_view what) : depth_(depth) {
    if (depth_ >= limit) fail(where, what, " nested deeper than the limit of ", limit);
    ++depth_;
  }
  ~NestingGuard() { --depth_; }
  NestingGuard(const NestingGuard&) = delete;
  NestingGuard& operator=(const NestingGuard&) = delete;

 private:
  int& depth_;
};

}  // namespace penumbra::glsl
