// The report for people. A line is a <details> element, so it opens by mouse or keyboard without any script.
#include <algorithm>
#include <map>

#include "report/json_text.h"
#include "report/report.h"

namespace pyxc::report {
namespace {

constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --text: #1f2328; --faint: #59636e; --page: #fff; --panel: #f3f5f7;
  --python: 255 190 0; --done: #1a7f37; --missed: #b03a00; --link: #0969da }
@media (prefers-color-scheme: dark) {
  :root { --text: #e6edf3; --faint: #9da7b3; --page: #0d1117; --panel: #1a2029; --python: 170 115 0;
    --done: #56d364; --missed: #ffa657; --link: #58a6ff }
}
body { margin: 0 auto; padding: 1rem; max-width: 72rem; font: 15px/1.5 system-ui, sans-serif;
  color: var(--text); background: var(--page) }
h1 { margin: 0; font-size: 1.4rem }
header { margin-bottom: 1rem; overflow-wrap: anywhere }
header p { margin: .3rem 0; color: var(--faint) }
header span { padding: .1rem .5rem; color: var(--text); white-space: nowrap }
main { font: 13px/1.6 ui-monospace, Menlo, Consolas, monospace; tab-size: 8 }
.row { display: flex; min-height: 1.6em; list-style: none }
summary { cursor: pointer }
summary::-webkit-details-marker { display: none }
summary:hover, summary:focus-visible, :target > .row, .row:target { outline: 1px solid var(--link); outline-offset: -1px }
.row > a { flex: none; width: 5ch; text-align: right; color: var(--faint); text-decoration: none; user-select: none }
.row > code { flex: 1; min-width: 0; padding-left: 3ch; font: inherit; white-space: pre-wrap; overflow-wrap: anywhere }
summary > code::before { content: "+"; position: absolute; margin-left: -2ch; color: var(--faint) }
[open] > summary > code::before { content: "\2212" }
.row > b { flex: none; padding: 0 1ch; font: 12px/1.75 system-ui, sans-serif }
.p1 { background: rgb(var(--python) / .16) }
.p2 { background: rgb(var(--python) / .36) }
.p3 { background: rgb(var(--python) / .6) }
.done { color: var(--done) }
.missed, .warning { color: var(--missed) }
details > div { margin: .2rem 0 .5rem min(8ch, 4vw); padding: .4rem .8rem; background: var(--panel); border-radius: 4px }
details p { margin: .2rem 0; font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
pre { margin: 0; padding: .3rem 0; white-space: pre-wrap; overflow-wrap: anywhere; font: inherit }
pre + pre { border-top: 1px dashed var(--faint) }
)css";

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char each : valid_utf8(text)) {
    switch (each) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += each;
    }
  }
  return escaped;
}

const char* shade_of(const Line& line) {
  const size_t calls = line.python_calls.size();
  if (calls == 0) return "";
  if (calls == 1) return " p1";
  return calls < 5 ? " p2" : " p3";
}

std::string python_calls_html(const Line& line) {
  if (line.python_calls.empty()) return {};
  std::map<std::string, int> counts;
  for (const std::string& name : line.python_calls) ++counts[name];
  std::string names;
  for (const auto& [name, count] : counts) {
    names += (names.empty() ? "" : ", ") + escape_html(name) + (count > 1 ? fmt::format(" &times;{}", count) : "");
  }
  return "<p>Calls with Python objects: " + names + "</p>";
}

std::string line_html(const Line& line) {
  std::string row =
      fmt::format(R"(<a href="#L{0}" tabindex="-1">{0}</a><code>{1}</code>)", line.number, escape_html(line.source));
  std::string inside;
  for (const auto& [kind, label] : {std::pair{"warning", "warning"}, {"missed", "missed"}, {"done", "optimised"}}) {
    const size_t before = inside.size();
    for (const Note& note : line.notes) {
      if (note.kind != kind) continue;
      inside += fmt::format(R"(<p class="{}">{}: {}</p>)", kind, escape_html(note.name), escape_html(note.message));
    }
    if (inside.size() > before) row += fmt::format(R"(<b class="{}">{}</b>)", kind, label);
  }
  inside += python_calls_html(line);
  for (const std::string& code : line.code) inside += "<pre>" + escape_html(code) + "</pre>";
  if (inside.empty()) return fmt::format("<div class=\"row\" id=\"L{}\">{}</div>\n", line.number, row);
  return fmt::format("<details id=\"L{}\"><summary class=\"row{}\">{}</summary><div>{}</div></details>\n", line.number,
                     shade_of(line), row, inside);
}

}  // namespace

std::string as_html(const Report& report) {
  const auto touching = std::count_if(report.lines.begin(), report.lines.end(),
                                      [](const Line& line) { return !line.python_calls.empty(); });
  std::string page = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
{0}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{1}: pyxc report</title>
<link rel="icon" href="data:,">
<style>{2}</style>
<header>
<h1>{1}</h1>
<p>{3}: {4} of {5} lines use Python objects. Open a line to see its remarks and its C++.</p>
<p>Calls with Python objects on a line: <span class="p1">1</span> <span class="p2">2 to 4</span> <span class="p3">5 or more</span></p>
</header>
<main>
)",
                                 kHtmlMark, escape_html(report.module), kStyle, escape_html(report.path), touching,
                                 report.lines.size());
  for (const Line& line : report.lines) page += line_html(line);
  return page + "</main>\n</html>\n";
}

}  // namespace pyxc::report
