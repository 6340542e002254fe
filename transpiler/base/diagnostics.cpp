#include "base/diagnostics.h"

#include <algorithm>

#include "base/limits.h"

namespace pyxc {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

// Of a line as long as generated code has them, only the part around the caret.
std::string excerpt_with_caret(std::string_view line, size_t at) {
  constexpr size_t kMargin = 200;
  size_t first = at > kMargin ? at - kMargin : 0;
  size_t last = std::min(line.size(), at + kMargin);
  while (first < at && !starts_character(line[first])) ++first;
  while (last < line.size() && !starts_character(line[last])) ++last;
  std::string indent = first > 0 ? "   " : "";
  for (const char byte : line.substr(first, at - first)) {
    if (starts_character(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  return fmt::format("    {}{}{}\n    {}^\n", first > 0 ? "..." : "", line.substr(first, last - first),
                     last < line.size() ? "..." : "", indent);
}

}  // namespace

std::string_view diagnostic_name(Diag code) {
  static constexpr std::string_view kNames[] = {
#define PYXC_DIAGNOSTIC(enumerator, name) name,
#include "base/diagnostic_codes.def"
#undef PYXC_DIAGNOSTIC
  };
  return kNames[static_cast<size_t>(code)];
}

Diagnostic& Diagnostics::add(Diagnostic diagnostic) {
  if (all_.size() >= limits::kDiagnostics && diagnostic.code != Diag::Internal && diagnostic.code != Diag::Limit) {
    if (all_.size() == limits::kDiagnostics)
      all_.push_back({Severity::Warning, Diag::Limit, {}, "there are more diagnostics, which are left out", {}});
    // No number of warnings may hide that there is an error.
    thread_local Diagnostic left_out;
    if (diagnostic.severity == Severity::Warning || has_errors()) return left_out;
  }
  for (Diagnostic& earlier : all_) {
    if (earlier.loc == diagnostic.loc && earlier.message == diagnostic.message) return earlier;
  }
  return all_.emplace_back(std::move(diagnostic));
}

bool Diagnostics::has_errors() const {
  return std::any_of(all_.rbegin(), all_.rend(),
                     [](const Diagnostic& each) { return each.severity == Severity::Error; });
}

std::string render(const Diagnostic& diagnostic, const SourceManager& sources) {
  const char* severity = diagnostic.severity == Severity::Error ? "error" : "warning";
  const Loc loc = diagnostic.loc;
  std::string message = diagnostic.message;
  message.insert(std::min(message.find('\n'), message.size()), fmt::format(" [{}]", diagnostic_name(diagnostic.code)));
  std::string text;
  if (loc.known()) {
    const SourceFile& file = sources.file(loc.file);
    const std::string_view line = file.line(loc.line);
    const size_t at = std::min<size_t>(loc.column > 0 ? loc.column - 1 : 0, line.size());
    const auto column = std::count_if(line.begin(), line.begin() + at, starts_character) + 1;
    text = fmt::format("{}:{}:{}: {}: {}\n{}", file.path, loc.line, column, severity, message,
                       excerpt_with_caret(line, at));
  } else {
    text = fmt::format("pyxc: {}: {}\n", severity, message);
  }
  if (!diagnostic.hint.empty()) text += fmt::format("  hint: {}\n", diagnostic.hint);
  return text;
}

}  // namespace pyxc
