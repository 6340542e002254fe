#include "terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "colour.h"
#include "driver/text.h"

namespace pyxc::cli {
namespace {

// In a log, a line of progress is only worth its space after this long a silence.
constexpr std::chrono::seconds kLogSilence{5};

}  // namespace

Terminal::Terminal(Verbosity verbosity)
    : verbosity_(verbosity),
      is_interactive_(isatty(STDERR_FILENO) != 0 && driver::environment_variable("TERM") != "dumb") {}

Terminal::~Terminal() { clear_progress(); }

driver::Observer Terminal::observer() {
  driver::Observer observer;
  if (verbosity_ >= Verbosity::Quiet)
    observer.finished = [this](const driver::Outcome& outcome) { show_outcome(outcome); };
  if (verbosity_ == Verbosity::Normal) {
    observer.progress = [this](const std::string& activity, size_t done, size_t total) {
      show_progress(activity, done, total);
    };
  }
  if (verbosity_ == Verbosity::Verbose) observer.log = [](const std::string& text) { fputs(text.c_str(), stderr); };
  return observer;
}

void Terminal::say(const std::string& line) {
  if (verbosity_ < Verbosity::Normal) return;
  clear_progress();
  puts(line.c_str());
  fflush(stdout);
  last_output_ = std::chrono::steady_clock::now();
}

void Terminal::show_progress(const std::string& activity, size_t done, size_t total) {
  const std::string line = fmt::format("[{}/{}] {}", done, total, activity);
  if (is_interactive_) {
    winsize size{};
    const size_t width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
    fprintf(stderr, "\r%s\x1b[K", line.substr(0, width - 1).c_str());
    shows_progress_ = true;
  } else if (const auto now = std::chrono::steady_clock::now(); now - last_output_ > kLogSilence) {
    fprintf(stderr, "%s\n", line.c_str());
    last_output_ = now;
  }
}

void Terminal::show_outcome(const driver::Outcome& outcome) {
  clear_progress();
  for (const driver::Message& message : outcome.messages) {
    // A missing compiler, or an error in a shared .pxd, is met by every module.
    if (driver::contains(shown_, message.rendered)) continue;
    shown_.push_back(message.rendered);
    const std::string text = wants_colour(is_interactive_) ? in_colour(message) : message.rendered;
    fwrite(text.data(), 1, text.size(), stderr);
  }
  if (!outcome.output.empty()) say(fmt::format("wrote {}{}", outcome.output, outcome.from_cache ? " (cached)" : ""));
}

void Terminal::clear_progress() {
  if (shows_progress_) fputs("\r\x1b[K", stderr);
  shows_progress_ = false;
}

void print_findings(const std::vector<driver::Finding>& findings) {
  for (const driver::Finding& finding : findings) {
    static constexpr const char* kStates[] = {"ok", "absent", "MISSING"};
    fmt::print("{:8} {:14} {}\n", kStates[static_cast<size_t>(finding.state)], finding.subject, finding.detail);
    if (!finding.cure.empty()) fmt::print("{:23} hint: {}\n", "", finding.cure);
  }
}

}  // namespace pyxc::cli
