#include "advice/advise.h"

#include <algorithm>

#include "advice/candidates.h"

namespace pyxc::advice {
namespace {

void mark_loops_for_fastmath(report::Report& report, const report::Suggestion& suggestion) {
  for (report::Function& function : report.functions) {
    if (suggestion.line < function.line || suggestion.line > function.last_line) continue;
    for (report::Instance& instance : function.instances) {
      for (report::Loop& loop : instance.loops) {
        if (!std::binary_search(suggestion.lines.begin(), suggestion.lines.end(), loop.line)) continue;
        for (report::Verdict& each : loop.verdicts) {
          each.needs_fastmath |= each.topic == report::Verdict::Topic::Vectorised &&
                                 each.answer == report::Verdict::Answer::No && !each.evidence.empty() &&
                                 each.reason.find("Python") == std::string::npos;
        }
      }
    }
  }
}

}  // namespace

void advise(report::Report& report, const Compiled& compiled, const syntax::ParseOptions& parsing,
            const TrialCompiler& compile) {
  const Outline outline(compiled.sources, compiled.file, parsing);
  const InstancesByFunction instances = sort_into_instances(compiled, outline);
  report.compiler = compiled.vectors.compiler;
  report.functions = describe_functions(compiled, outline, instances);
  report.suggestions = try_candidates(find_candidates(compiled, outline, instances), compiled, outline, compile);
  for (const report::Suggestion& each : report.suggestions) {
    if (each.name == "fastmath") mark_loops_for_fastmath(report, each);
  }
  report::rank_suggestions(report);
}

}  // namespace pyxc::advice
