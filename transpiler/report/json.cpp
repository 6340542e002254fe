// The report for tools. docs/report.md has the schema; raise the version when a field goes or changes its meaning.
#include "report/json_text.h"
#include "report/report.h"

namespace pyxc::report {
namespace {

constexpr int kSchemaVersion = 1;

std::string json_strings(std::vector<std::string> texts) {
  for (std::string& text : texts) text = json_string(text);
  return json_array(texts);
}

}  // namespace

std::string as_json(const Report& report) {
  std::vector<std::string> lines;
  for (const Line& line : report.lines) {
    std::vector<std::string> notes;
    for (const Note& note : line.notes) {
      notes.push_back(fmt::format(R"({{"kind": {}, "name": {}, "column": {}, "message": {}}})", json_string(note.kind),
                                  json_string(note.name), note.column, json_string(note.message)));
    }
    lines.push_back(fmt::format(R"({{"line": {}, "source": {}, "python_calls": {}, "remarks": {}, "code": {}}})",
                                line.number, json_string(line.source), json_strings(line.python_calls),
                                json_array(notes), json_strings(line.code)));
  }
  return fmt::format("{}, \"version\": {}, \"module\": {}, \"file\": {}, \"lines\": {}}}\n", kJsonMark, kSchemaVersion,
                     json_string(report.module), json_string(report.path), json_rows(lines));
}

}  // namespace pyxc::report
