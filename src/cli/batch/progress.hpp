// A progress bar on the standard error stream; plain lines, now and then, if that is not a terminal.
#pragma once

#include <chrono>
#include <string_view>

namespace penumbra::cli {

class Progress {
 public:
  Progress(size_t total, std::string_view unit);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(size_t count);
  // Above the bar.
  void print(std::string_view line) const;

 private:
  using Clock = std::chrono::steady_clock;

  void show() const;

  size_t total_;
  std::string_view unit_;
  size_t done_ = 0;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_;
};

}  // namespace penumbra::cli
