#include "driver/reporting.h"

#include <algorithm>
#include <set>

namespace pyxc::driver {

using report::Line;
using report::Note;

report::Report describe(const Translation& translation, const Session& /*session*/) {
  const SourceFile& file = translation.sources.file(translation.file);
  report::Report report{translation.input.module, file.path};
  const bool ends_open = !file.text.empty() && file.text.back() != '\n';
  const size_t count = std::count(file.text.begin(), file.text.end(), '\n') + size_t{ends_open};
  for (uint32_t number = 1; number <= count; ++number) {
    report.lines.push_back({number, std::string(file.line(number))});
    if (number < translation.python_calls.size()) report.lines.back().python_calls = translation.python_calls[number];
  }
  const auto line_at = [&](Loc loc) {
    return loc.known() && loc.file == translation.file && loc.line <= count ? &report.lines[loc.line - 1] : nullptr;
  };

  // The instances of a generic function, and the versions of a loop, repeat each other's remarks.
  const auto add_note = [&](Loc loc, const char* kind, std::string_view name, const std::string& message) {
    Line* line = line_at(loc);
    const auto repeats = [&](const Note& note) { return note.message == message; };
    if (line == nullptr || std::any_of(line->notes.begin(), line->notes.end(), repeats)) return;
    line->notes.push_back({kind, std::string(name), message, report::character_column(translation.sources, loc)});
  };
  for (const Diagnostic& each : translation.diagnostics.all())
    add_note(each.loc, "warning", diagnostic_name(each.code), each.message);
  for (const Remark& each : translation.remarks) {
    add_note(each.loc, each.kind == Remark::Kind::Done ? "done" : "missed", each.pass, each.message);
  }

  std::string_view rest = translation.code;
  const Line* previous = nullptr;
  for (size_t index = 0; index < translation.origins.size() && !rest.empty(); ++index) {
    const std::string_view text = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(text.size());
    Line* line = line_at(translation.origins[index]);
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

}  // namespace pyxc::driver
