#include "driver/reporting.h"

#include <algorithm>
#include <set>

#include "advice/advise.h"
#include "driver/failure.h"
#include "driver/native_build.h"
#include "emit/emit.h"
#include "ir/device_code.h"

namespace pyxc::driver {
namespace {

using report::Line;
using report::Note;

std::vector<advice::CodeLine> code_lines_of(const emit::Output& output) {
  std::vector<advice::CodeLine> lines;
  const ir::Function* function = nullptr;
  std::string_view rest = output.text;
  for (const emit::Origin& origin : output.origins) {
    const std::string_view text = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(text.size() + 1);
    if (origin.function != nullptr) function = origin.function;
    lines.push_back({std::string(text), origin.loc});
    if (function != nullptr) lines.back() = {std::string(text), origin.loc, function->cname, function->target};
    if (text == "}") function = nullptr;
  }
  return lines;
}

// A report needs no C compiler. Without one, it says that it cannot tell what is vectorised.
advice::VectorRemarks ask_about_vectors(Translation& translation, const std::string& text,
                                        const std::vector<advice::CodeLine>& code, const Session& session) {
  try {
    const CompilerRemarks asked =
        ask_compiler(text, make_recipe(translation, session.options), advice::vector_remark_flags, session);
    advice::VectorRemarks remarks{asked.compiler, asked.absence};
    advice::read_vector_remarks(asked.text, asked.file_name, code, remarks);
    return remarks;
  } catch (const Failure& failure) {
    return {{}, failure.what()};
  }
}

advice::Compiled compiled_form(Translation& translation, const Session& session, bool with_code) {
  advice::Compiled compiled{translation.sources, translation.file, *translation.checked, *translation.observations,
                            translation.remarks};
  if (!with_code) return compiled;
  // Printed again, since the translation's own code may have `#line` directives.
  const emit::Output output = emit::emit_module(*translation.ir);
  compiled.code = code_lines_of(output);
  if (translation.ir->device_code != nullptr)
    compiled.device_code = code_lines_of(emit::emit_device_code(*translation.ir->device_code));
  if (advice::has_numeric_loops(*translation.observations))
    compiled.vectors = ask_about_vectors(translation, output.text, compiled.code, session);
  return compiled;
}

advice::Trial compile_on_trial(const Input& input, const std::string& text, bool with_remarks, const Session& session) {
  Translation translation{input, text};
  try {
    if (translate(translation, session, Stage::Optimised))
      return advice::summarise(compiled_form(translation, session, with_remarks));
  } catch (const std::exception&) {
    return {};  // the user's own source compiles, and its report must not fail for a text that they never wrote
  }
  advice::Trial failed;
  for (const Diagnostic& each : translation.diagnostics.all()) {
    if (each.severity == Severity::Error && each.loc.file == translation.file) failed.errors.insert(each.loc.line);
  }
  return failed;
}

report::Report describe_lines(const Translation& translation, const std::vector<advice::CodeLine>& code) {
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

  const Line* previous = nullptr;
  for (const advice::CodeLine& each : code) {
    Line* line = line_at(each.origin);
    if (line != nullptr && line != previous) line->code.emplace_back();
    if (line != nullptr) line->code.back() += each.text + "\n";
    previous = line;
  }
  // The clones of a loop for each CPU level have the same text.
  for (Line& line : report.lines) {
    std::set<std::string> seen;
    std::erase_if(line.code, [&](const std::string& piece) { return !seen.insert(piece).second; });
  }
  return report;
}

}  // namespace

report::Report describe(Translation& translation, const Session& session) {
  const advice::Compiled compiled = compiled_form(translation, session, true);
  report::Report report = describe_lines(translation, compiled.code);
  advice::advise(report, compiled, parse_options_of(translation.input, session.options),
                 [&](const std::string& text, bool with_remarks) {
                   return compile_on_trial(translation.input, text, with_remarks, session);
                 });
  return report;
}

std::vector<std::string> forbid_objects_in_loops(Translation& translation, const Options& options) {
  std::vector<std::string> found;
  for (const std::string& name : options.without_objects) {
    if (advice::forbid_objects_in_loops(name, *translation.checked, *translation.observations, translation.diagnostics))
      found.push_back(name);
  }
  return found;
}

}  // namespace pyxc::driver
