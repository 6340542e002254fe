// What the commands show a person: diagnostics, the files written, and a progress line during long builds.
#pragma once

#include <chrono>

#include "driver/doctor.h"
#include "driver/options.h"

namespace pyxc::cli {

enum class Verbosity : uint8_t { Silent, Quiet, Normal, Verbose };

class Terminal {
 public:
  explicit Terminal(Verbosity verbosity);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  // Refers to this terminal.
  driver::Observer observer();
  void say(const std::string& line);

 private:
  void show_progress(const std::string& activity, size_t done, size_t total);
  void show_outcome(const driver::Outcome& outcome);
  void clear_progress();

  Verbosity verbosity_;
  bool is_interactive_;
  bool shows_progress_ = false;
  std::chrono::steady_clock::time_point last_output_ = std::chrono::steady_clock::now();
  std::vector<std::string> shown_;
};

void print_findings(const std::vector<driver::Finding>& findings);

}  // namespace pyxc::cli
