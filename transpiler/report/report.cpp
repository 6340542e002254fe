#include "report/report.h"

#include <algorithm>
#include <set>

namespace pyxc::report {

uint32_t character_column(const SourceManager& sources, Loc loc) {
  const std::string_view before = sources.file(loc.file).line(loc.line).substr(0, std::max(loc.column, 1U) - 1);
  return 1 + std::count_if(before.begin(), before.end(), [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
}

Report assemble(const Subject& subject) {
  const SourceFile& file = subject.sources.file(subject.file);
  Report report{subject.module, file.path};
  const bool ends_open = !file.text.empty() && file.text.back() != '\n';
  const size_t count = std::count(file.text.begin(), file.text.end(), '\n') + size_t{ends_open};
  for (uint32_t number = 1; number <= count; ++number) {
    report.lines.push_back({number, std::string(file.line(number))});
    if (number < subject.python_calls.size()) report.lines.back().python_calls = subject.python_calls[number];
  }
  const auto line_at = [&](Loc loc) {
    return loc.known() && loc.file == subject.file && loc.line <= count ? &report.lines[loc.line - 1] : nullptr;
  };

  // The instances of a generic function, and the versions of a loop, repeat each other's remarks.
  const auto add_note = [&](Loc loc, const char* kind, std::string_view name, const std::string& message) {
    Line* line = line_at(loc);
    const auto repeats = [&](const Note& note) { return note.message == message; };
    if (line == nullptr || std::any_of(line->notes.begin(), line->notes.end(), repeats)) return;
    line->notes.push_back({kind, std::string(name), message, character_column(subject.sources, loc)});
  };
  for (const Diagnostic& each : subject.diagnostics.all())
    add_note(each.loc, "warning", diagnostic_name(each.code), each.message);
  for (const Remark& each : subject.remarks) {
    add_note(each.loc, each.kind == Remark::Kind::Done ? "done" : "missed", each.pass, each.message);
  }

  std::string_view rest = subject.code;
  const Line* previous = nullptr;
  for (size_t index = 0; index < subject.origins.size() && !rest.empty(); ++index) {
    const std::string_view text = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(text.size());
    Line* line = line_at(subject.origins[index]);
    if (line != nullptr && line != previous) line->code.emplace_back();
    if (line != nullptr) line->code.back() += text;
    previous = line;
  }
  // The clones of a loop for each CPU level have the same text.
  for (Line& line : report.lines) {
    std::set<std::string> seen;
    std::erase_if(line.code, [&](const std::string& piece) { return !seen.insert(piece).second; });
  }
  return report;
}

}  // namespace pyxc::report
