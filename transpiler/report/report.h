// The report on one module: for each line of its source, how it touches Python, what the passes said of it and the
// code that it became. It only shows what the compiler recorded.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.h"

namespace pyxc::report {

struct Subject {
  const std::string& module;
  const SourceManager& sources;
  FileId file;
  const std::vector<std::vector<std::string>>& python_calls;  // by line number
  const std::string& code;
  const std::vector<Loc>& origins;  // for each line of `code`
  const Remarks& remarks;
  const Diagnostics& diagnostics;
};

struct Note {
  std::string kind;  // "done", "missed" or "warning"
  std::string name;  // of the pass or the diagnostic
  std::string message;
  uint32_t column = 0;
};

struct Line {
  uint32_t number = 0;
  std::string source;
  std::vector<std::string> python_calls;
  std::vector<Note> notes;
  std::vector<std::string> code;  // each distinct run of consecutive generated lines
};

struct Report {
  std::string module;
  std::string path;
  std::vector<Line> lines;
};

Report assemble(const Subject& subject);
// One file with no script, which needs nothing from outside.
std::string as_html(const Report& report);
std::string as_json(const Report& report);

// Each kind of report holds its mark, by which pyxc knows that it may replace the file.
inline constexpr std::string_view kHtmlMark = R"(<meta name="generator" content="pyxc">)";
inline constexpr std::string_view kJsonMark = R"({"generator": "pyxc")";

// Counted in characters, where a Loc counts bytes.
uint32_t character_column(const SourceManager& sources, Loc loc);

}  // namespace pyxc::report
