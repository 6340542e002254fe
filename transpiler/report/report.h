// What the report on one module holds. It is plain data: `advice` fills it from what the compiler recorded, and this
// layer only shows it. Lines and columns count from 1, columns in characters, and an end column is past the end.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.h"

namespace pyxc::report {

// ---- What one instance of a function does on one line

struct Cost {
  enum class Kind : uint8_t { Python, Boxing, Allocation, Gil, Check };
  Kind kind = Kind::Python;
  std::string what;  // in the user's terms: "adds Python objects", "checks an index"
  uint32_t count = 1;
  // Only code that seldom runs pays it: an error path, or the copy that runs when the guard of a fast one fails.
  bool is_fallback = false;

  bool operator==(const Cost&) const = default;
};

// One mention of a variable.
struct Name {
  uint32_t column = 0;
  uint32_t end_column = 0;
  std::string type;  // as the source's dialect spells it
  bool is_object = false;
  bool is_inferred = false;
  std::string reason;  // why inference left it an object; otherwise empty
};

struct LineFacts {
  uint32_t line = 0;
  uint32_t depth = 0;  // of loops around what it does
  std::vector<Cost> costs;
  std::vector<Name> names;               // by column
  std::vector<std::string> code;         // each distinct run of consecutive generated lines
  std::vector<std::string> device_code;  // the same, of CUDA and OpenCL
};

struct Verdict {
  enum class Topic : uint8_t { Vectorised, Parallel, Fused, Offloaded };
  enum class Answer : uint8_t { Yes, No, Unknown };
  Topic topic = Topic::Vectorised;
  Answer answer = Answer::Unknown;
  std::string reason;           // in the user's terms: how, or why not
  std::string evidence;         // the C compiler's own words, where the answer comes from it
  bool needs_fastmath = false;  // the compiler vectorised it when it was tried with `fastmath`
};

struct Loop {
  enum class Kind : uint8_t { For, While, Comprehension, ArrayExpression };
  Kind kind = Kind::For;
  uint32_t line = 0;
  uint32_t last_line = 0;
  uint32_t depth = 1;             // 1 for an outermost loop
  std::vector<Verdict> verdicts;  // at most one on each topic, and none on a topic that does not arise
};

struct Instance {
  std::string label;             // the types that tell it from the others; may be empty if it is the only one
  std::vector<LineFacts> lines;  // in order, and only those with something to tell
  std::vector<Loop> loops;       // in order
  bool is_general = false;       // the Python function behind a kernel, for types that no other instance takes
};

// Each line belongs to the innermost function that spans it. Lambdas and comprehensions are part of theirs.
struct Function {
  std::string name;   // qualified; "<module>" for the code outside any, which spans the file
  uint32_t line = 0;  // of its first decorator, or else of its heading
  uint32_t last_line = 0;
  std::vector<Instance> instances;  // none if nothing was compiled for it
};

// ---- What to change

// Replaces a range of the source, which is empty for an insertion.
struct Edit {
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t end_line = 0;
  uint32_t end_column = 0;
  std::string text;

  auto operator<=>(const Edit&) const = default;
};

// In its prose, `backquotes` enclose source text.
struct Suggestion {
  std::string name;  // stable, as a diagnostic's is
  std::string function;
  uint32_t line = 0;
  uint32_t depth = 0;           // of the deepest loop that gains
  double weight = 0;            // orders those of one depth
  std::vector<uint32_t> lines;  // that gain, in order
  double time_share = 0;        // of those lines; set by rank_suggestions
  std::string cause;            // "`total` is a Python object because line 12 may assign it `None`"
  std::string change;           // "declare it `double`"
  std::string caveat;           // how the change alters the program's meaning; empty if it does not
  std::vector<Edit> edits;      // in order, and not overlapping; none if the change takes judgement
};

// ---- The module

struct Note {
  std::string kind;  // "done", "missed" or "warning"
  std::string name;  // of the pass or the diagnostic
  std::string message;
  uint32_t column = 0;
};

// A line of the source, with what holds for it across the instances.
struct Line {
  uint32_t number = 0;
  std::string source;
  std::vector<std::string> python_calls;  // C names, of the instance that has most
  std::vector<Note> notes;
  std::vector<std::string> code;  // of all instances
  double time_share = 0;          // from 0 to 1, of a profile's samples
};

struct Report {
  std::string module;
  std::string path;
  std::string compiler;  // whose remarks say what is vectorised; empty if none was asked
  uint64_t samples = 0;  // of the profile that gave the time shares; 0 without one
  std::vector<Line> lines;
  std::vector<Function> functions;      // by line, so the module's own code is first
  std::vector<Suggestion> suggestions;  // the first is most worth making
};

// Orders the suggestions by the time that their lines took, then by depth, then by weight.
void rank_suggestions(Report& report);

// The words that the JSON uses.
std::string_view word_for(Cost::Kind kind);
std::string_view word_for(Verdict::Topic topic);
std::string_view word_for(Verdict::Answer answer);
std::string_view word_for(Loop::Kind kind);

std::string as_json(const Report& report);

// Each kind of report holds its mark, by which pyxc knows that it may replace the file.
inline constexpr std::string_view kHtmlMark = R"(<meta name="generator" content="pyxc">)";
inline constexpr std::string_view kJsonMark = R"({"generator": "pyxc")";

// Counted in characters, where a Loc counts bytes.
uint32_t character_column(const SourceManager& sources, Loc loc);

}  // namespace pyxc::report
