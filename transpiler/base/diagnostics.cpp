#include "base/diagnostics.h"

#include <algorithm>

namespace pyxc {

std::string_view diagnostic_name(Diag code) {
  static constexpr std::string_view kNames[] = {
#define PYXC_DIAGNOSTIC(enumerator, name) name,
#include "base/diagnostic_codes.def"
#undef PYXC_DIAGNOSTIC
  };
  return kNames[static_cast<size_t>(code)];
}

Diagnostic& Diagnostics::add(Diagnostic diagnostic) {
  for (Diagnostic& earlier : all_) {
    if (earlier.loc == diagnostic.loc && earlier.message == diagnostic.message) return earlier;
  }
  return all_.emplace_back(std::move(diagnostic));
}

bool Diagnostics::has_errors() const {
  return std::any_of(all_.begin(), all_.end(), [](const Diagnostic& each) { return each.severity == Severity::Error; });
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
    std::string indent;
    for (const char byte : line.substr(0, loc.column > 0 ? loc.column - 1 : 0)) {
      const bool continues_character = (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
      if (!continues_character) indent += byte == '\t' ? '\t' : ' ';
    }
    text = fmt::format("{}:{}:{}: {}: {}\n    {}\n    {}^\n", file.path, loc.line, indent.size() + 1, severity, message,
                       line, indent);
  } else {
    text = fmt::format("pyxc: {}: {}\n", severity, message);
  }
  if (!diagnostic.hint.empty()) text += fmt::format("  hint: {}\n", diagnostic.hint);
  return text;
}

}  // namespace pyxc
