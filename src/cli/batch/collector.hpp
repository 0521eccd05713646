// Takes in what the tasks report, and moves their files to their places.
#pragma once

#include <chrono>
#include <set>
#include <vector>

#include "cli/batch/folder.hpp"
#include "cli/batch/progress.hpp"

namespace penumbra::cli {

class Collector {
 public:
  Collector(const BatchFolder& folder, Manifest& manifest, Progress& progress);

  void take(const TaskEvent& event);
  // Records and places what has come since the last time. Call it at the end.
  void flush();

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::string input_among_views(const BatchModel& model, const LoadReport& report) const;
  void report(BatchModel& model, const std::string& error) const;

  const BatchFolder& folder_;
  Manifest& manifest_;
  Progress& progress_;
  std::string real_folder_;
  std::set<std::string> file_names_;
  std::set<size_t> stopped_;  // Models whose further views are dropped.
  std::set<size_t> warned_;
  std::vector<TaskEvent> unrecorded_;
  std::vector<std::pair<size_t, size_t>> unplaced_;  // Models and slots.
  Clock::time_point flushed_;
};

}  // namespace penumbra::cli
