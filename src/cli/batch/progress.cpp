// Rate and time left are averages over this run.
#include "cli/batch/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands.hpp"

namespace penumbra::cli {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

}  // namespace

Progress::Progress(size_t total, std::string_view unit)
    : total_(total), unit_(unit), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_) print_aside(kClearLine);
}

void Progress::advance(size_t count) {
  using namespace std::chrono_literals;
  done_ += count;
  if (done_ < total_ && Clock::now() - shown_ < (on_terminal_ ? 100ms : 5s)) return;
  shown_ = Clock::now();
  show();
}

void Progress::print(std::string_view line) const {
  print_aside(fmt::format("{}penumbra: {}\n", on_terminal_ ? kClearLine : "", line));
}

void Progress::show() const {
  constexpr size_t kBarWidth = 24;
  const double rate = static_cast<double>(done_) / std::chrono::duration<double>(Clock::now() - start_).count();
  const auto left = static_cast<long>(static_cast<double>(total_ - done_) / rate);
  const std::string text = fmt::format("{}/{} {}, {:.1f}/s, {}:{:02}:{:02} left", done_, total_, unit_, rate,
                                       left / 3600, left / 60 % 60, left % 60);
  if (on_terminal_) {
    print_aside(
        fmt::format("{}[{:<{}}] {}", kClearLine, std::string(done_ * kBarWidth / total_, '#'), kBarWidth, text));
  } else {
    print_aside(fmt::format("{}\n", text));
  }
}

}  // namespace penumbra::cli
