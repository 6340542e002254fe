#include "colour.h"

#include <fmt/core.h>

#include "driver/text.h"

namespace pyxc::cli {
namespace {

constexpr std::string_view kBold = "1", kFaint = "2", kRed = "1;31", kYellow = "1;33", kCyan = "36";

// Copies a text from left to right, painting parts of it on the way.
class Painter {
 public:
  explicit Painter(std::string_view text) : text_(text) {}

  // A part that was not found, or that the copy has passed, is left as it is.
  void paint(size_t start, size_t length, std::string_view style) {
    if (start == std::string_view::npos || start < done_ || length == 0) return;
    painted_ +=
        fmt::format("{}\x1b[{}m{}\x1b[0m", text_.substr(done_, start - done_), style, text_.substr(start, length));
    done_ = start + length;
  }

  std::string finish() const { return painted_ + std::string(text_.substr(done_)); }

 private:
  std::string_view text_;
  std::string painted_;
  size_t done_ = 0;
};

}  // namespace

bool wants_colour(bool is_terminal) {
  if (!driver::environment_variable("NO_COLOR").empty()) return false;
  const std::string forced = driver::environment_variable("FORCE_COLOR");
  return forced.empty() ? is_terminal : forced != "0";
}

std::string in_colour(const driver::Message& message) {
  const std::string& text = message.rendered;
  const std::string_view colour = message.is_error ? kRed : kYellow;
  const std::string severity = message.is_error ? "error:" : "warning:";
  const std::string summary = message.message.substr(0, message.message.find('\n'));
  const std::string name = "[" + message.name + "]";
  const size_t start = text.find(fmt::format("{} {} {}", severity, summary, name));
  if (start == std::string::npos) return text;

  Painter painter(text);
  painter.paint(0, start, kBold);
  painter.paint(start, severity.size(), colour);
  painter.paint(start + severity.size() + 1, summary.size(), kBold);
  painter.paint(start + severity.size() + summary.size() + 2, name.size(), kFaint);
  const size_t hint = message.hint.empty() ? std::string::npos : text.rfind("hint: " + message.hint);
  if (message.line != 0) painter.paint(text.rfind("^\n", hint), 1, colour);
  painter.paint(hint, std::string_view("hint:").size(), kCyan);
  return painter.finish();
}

}  // namespace pyxc::cli
