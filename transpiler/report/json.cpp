// The report for tools. docs/report.schema.json describes it; raise the version when a field goes or changes its
// meaning.
#include "report/json_text.h"
#include "report/report.h"

namespace pyxc::report {
namespace {

constexpr int kSchemaVersion = 1;

template <typename Item>
std::vector<std::string> each_as_json(const std::vector<Item>& items);

std::string item_as_json(const std::string& text) { return json_string(text); }
std::string item_as_json(uint32_t number) { return std::to_string(number); }

std::string item_as_json(const Note& note) {
  return fmt::format(R"({{"kind": {}, "name": {}, "column": {}, "message": {}}})", json_string(note.kind),
                     json_string(note.name), note.column, json_string(note.message));
}

std::string item_as_json(const Line& line) {
  return fmt::format(R"({{"line": {}, "source": {}, "python_calls": {}, "remarks": {}, "code": {}, "time_share": {}}})",
                     line.number, json_string(line.source), json_array(each_as_json(line.python_calls)),
                     json_array(each_as_json(line.notes)), json_array(each_as_json(line.code)), line.time_share);
}

std::string item_as_json(const Cost& cost) {
  return fmt::format(R"({{"kind": "{}", "what": {}, "count": {}, "fallback": {}}})", word_for(cost.kind),
                     json_string(cost.what), cost.count, cost.is_fallback);
}

std::string item_as_json(const Name& name) {
  return fmt::format(R"({{"column": {}, "end_column": {}, "type": {}, "object": {}, "inferred": {}, "reason": {}}})",
                     name.column, name.end_column, json_string(name.type), name.is_object, name.is_inferred,
                     json_string(name.reason));
}

std::string item_as_json(const LineFacts& line) {
  return fmt::format(R"({{"line": {}, "depth": {}, "costs": {}, "names": {}, "code": {}, "device_code": {}}})",
                     line.line, line.depth, json_array(each_as_json(line.costs)), json_array(each_as_json(line.names)),
                     json_array(each_as_json(line.code)), json_array(each_as_json(line.device_code)));
}

std::string item_as_json(const Verdict& verdict) {
  return fmt::format(R"({{"topic": "{}", "answer": "{}", "reason": {}, "evidence": {}, "needs_fastmath": {}}})",
                     word_for(verdict.topic), word_for(verdict.answer), json_string(verdict.reason),
                     json_string(verdict.evidence), verdict.needs_fastmath);
}

std::string item_as_json(const Loop& loop) {
  return fmt::format(R"({{"kind": "{}", "line": {}, "last_line": {}, "depth": {}, "verdicts": {}}})",
                     word_for(loop.kind), loop.line, loop.last_line, loop.depth,
                     json_array(each_as_json(loop.verdicts)));
}

std::string item_as_json(const Instance& instance) {
  return fmt::format(R"({{"label": {}, "lines": {}, "loops": {}}})", json_string(instance.label),
                     json_rows(each_as_json(instance.lines)), json_rows(each_as_json(instance.loops)));
}

std::string item_as_json(const Function& function) {
  return fmt::format(R"({{"name": {}, "line": {}, "last_line": {}, "instances": {}}})", json_string(function.name),
                     function.line, function.last_line, json_array(each_as_json(function.instances)));
}

std::string item_as_json(const Edit& edit) {
  return fmt::format(R"({{"line": {}, "column": {}, "end_line": {}, "end_column": {}, "text": {}}})", edit.line,
                     edit.column, edit.end_line, edit.end_column, json_string(edit.text));
}

std::string item_as_json(const Suggestion& each) {
  return fmt::format(R"({{"name": {}, "function": {}, "line": {}, "depth": {}, "lines": {}, "time_share": {}, )"
                     R"("cause": {}, "change": {}, "caveat": {}, "edits": {}}})",
                     json_string(each.name), json_string(each.function), each.line, each.depth,
                     json_array(each_as_json(each.lines)), each.time_share, json_string(each.cause),
                     json_string(each.change), json_string(each.caveat), json_array(each_as_json(each.edits)));
}

template <typename Item>
std::vector<std::string> each_as_json(const std::vector<Item>& items) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const Item& each : items) texts.push_back(item_as_json(each));
  return texts;
}

}  // namespace

std::string as_json(const Report& report) {
  return fmt::format(R"({}, "version": {}, "module": {}, "file": {}, "compiler": {}, "samples": {}, )"
                     R"("suggestions": {}, "lines": {}, "functions": {}}})"
                     "\n",
                     kJsonMark, kSchemaVersion, json_string(report.module), json_string(report.path),
                     json_string(report.compiler), report.samples, json_rows(each_as_json(report.suggestions)),
                     json_rows(each_as_json(report.lines)), json_rows(each_as_json(report.functions)));
}

}  // namespace pyxc::report
