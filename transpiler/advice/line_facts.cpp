// The costs, names and generated code of each line, for each instance.
#include <algorithm>

#include "advice/causes.h"
#include "advice/instances.h"

namespace pyxc::advice {
namespace {

using FactsByLine = std::map<uint32_t, report::LineFacts>;

// A fallback is shown only where it does what the usual path does not, and once however many copies there are.
void add_costs(const InstanceFacts& instance, FactsByLine& lines) {
  std::map<std::tuple<uint32_t, uint32_t, std::string_view>, uint32_t> counts;  // by line, copy and cost
  for (const bool fallback : {false, true}) {
    for (const Spending* each : instance.spendings) {
      if (each->is_fallback != fallback) continue;
      report::LineFacts& line = lines[each->loc.line];
      const auto known = std::find_if(line.costs.begin(), line.costs.end(),
                                      [&](const report::Cost& cost) { return cost.what == each->price.what; });
      const uint32_t count = fallback ? 1 : ++counts[{each->loc.line, each->copy, each->price.what}];
      if (known == line.costs.end()) {
        line.costs.push_back({each->price.kind, each->price.what, 1, fallback});
      } else {
        known->count = std::max(known->count, count);
      }
      if (!fallback) line.depth = std::max(line.depth, each->depth);
    }
  }
}

class NameDescriber {
 public:
  NameDescriber(const Compiled& compiled, const Outline& outline, const Definition& function,
                const InstanceFacts& instance, FactsByLine& lines)
      : compiled_(compiled),
        outline_(outline),
        function_(function),
        types_(instance.types),
        is_kernel_(instance.is_kernel),
        guesses_(outline, function, instance.types, false),
        lines_(lines) {}

  void run() {
    if (function_.source != nullptr) {
      for (const syntax::Parameter& each : function_.source->signature.parameters)
        add(each.name.text, each.name.loc, true);
    }
    for (const syntax::Stmt* stmt : function_.statements) {
      if (const auto* declared = stmt->as<syntax::CVariable>()) add(declared->name.text, declared->name.loc, true);
    }
    for (const auto& [name, mentions] : function_.mentions) {
      for (const Mention& each : mentions) add(name, each.name->loc, outline_.is_target(*each.name));
    }
    for (auto& [number, line] : lines_)
      std::sort(line.names.begin(), line.names.end(), [](const auto& a, const auto& b) { return a.column < b.column; });
  }

 private:
  void add(const std::string& name, Loc loc, bool is_store) {
    const size_t token = outline_.token_at(loc);
    if (name.empty() || outline_.tokens[token].loc != loc || outline_.tokens[token].kind != syntax::Tok::Name ||
        &outline_.owner_of(loc.line) != &function_) {
      return;
    }
    report::Name described{report::character_column(compiled_.sources, loc),
                           report::character_column(compiled_.sources, outline_.end_of_token(token))};
    if (is_kernel_ ? describe_in_kernel(name, loc, is_store, described) : describe(name, loc, described))
      lines_[loc.line].names.push_back(std::move(described));
  }

  bool describe_in_kernel(const std::string& name, Loc loc, bool is_store, report::Name& described) const {
    const std::string* type = types_.kernel_type_at(name, loc.line, is_store);
    if (type == nullptr || outline_.imports.contains(name) ||
        (outline_.is_global(function_, name) && !outline_.module().bindings.contains(name))) {
      return false;
    }
    described.type = *type;
    described.is_object = *type == "object";
    described.is_inferred = function_.parameter(name) == nullptr;
    return true;
  }

  bool describe(const std::string& name, Loc loc, report::Name& described) {
    const checked::Variable* variable = types_.variable_at(name, loc);
    // Sema's own locals may have any name.
    if (variable != nullptr && variable->storage == checked::Variable::Storage::Local &&
        outline_.is_global(function_, name))
      variable = nullptr;
    if (variable == nullptr && !types_.is_global_at(name, loc)) return false;
    described.type = variable != nullptr ? variable->type->name : "object";
    described.is_object = variable == nullptr || variable->type->is_object();
    described.is_inferred = variable != nullptr && variable->is_inferred;
    if (variable == nullptr || is_plain_object(variable->type)) {
      const auto [reason, is_new] = reasons_.try_emplace(name);
      if (is_new) reason->second = why_object(outline_, function_, types_, guesses_, name);
      described.reason = reason->second;
    }
    return true;
  }

  const Compiled& compiled_;
  const Outline& outline_;
  const Definition& function_;
  const NameTypes& types_;
  const bool is_kernel_;
  const Guesses guesses_;
  FactsByLine& lines_;
  std::map<std::string, std::string> reasons_;
};

// The runs of generated lines that one line of the source became in one C function.
struct CodeRun {
  const std::string* piece;
  std::string text;
};
using RunsByLine = std::map<uint32_t, std::vector<CodeRun>>;

RunsByLine runs_of(const std::vector<CodeLine>& code, FileId file) {
  RunsByLine runs;
  uint32_t previous = 0;
  for (const CodeLine& each : code) {
    const uint32_t line = each.origin.file == file ? each.origin.line : 0;
    if (line != 0 && line != previous) runs[line].push_back({&each.piece});
    if (line != 0) runs[line].back().text += each.text + "\n";
    previous = line;
  }
  return runs;
}

// Later passes, and those for devices, name their functions by adding to the name of another.
bool holds_piece(const InstanceFacts& instance, const std::vector<InstanceFacts>& all, std::string piece) {
  const auto holds = [&](const InstanceFacts& each) { return each.pieces.contains(piece); };
  while (std::none_of(all.begin(), all.end(), holds)) {
    if (piece.find('_') == std::string::npos) return true;
    piece.resize(piece.rfind('_'));
  }
  return holds(instance);
}

}  // namespace

std::vector<report::Function> describe_functions(const Compiled& compiled, const Outline& outline,
                                                 const InstancesByFunction& instances) {
  const RunsByLine on_host = runs_of(compiled.code, compiled.file);
  const RunsByLine on_devices = runs_of(compiled.device_code, compiled.file);
  std::vector<report::Function> functions;
  for (const Definition& function : outline.definitions) {
    functions.push_back({function.name, function.line, function.last_line});
    if (!instances.contains(&function)) continue;
    const std::vector<InstanceFacts>& all = instances.at(&function);
    for (const InstanceFacts& instance : all) {
      FactsByLine lines;
      add_costs(instance, lines);
      NameDescriber(compiled, outline, function, instance, lines).run();
      const auto add_code = [&](const RunsByLine& runs, std::vector<std::string> report::LineFacts::*field) {
        for (auto each = runs.lower_bound(function.line); each != runs.end() && function.spans(each->first); ++each) {
          if (&outline.owner_of(each->first) != &function) continue;
          for (const CodeRun& run : each->second) {
            if (!holds_piece(instance, all, *run.piece)) continue;
            std::vector<std::string>& code = lines[each->first].*field;
            if (std::count(code.begin(), code.end(), run.text) == 0) code.push_back(run.text);
          }
        }
      };
      add_code(on_host, &report::LineFacts::code);
      add_code(on_devices, &report::LineFacts::device_code);
      report::Instance& described = functions.back().instances.emplace_back(
          report::Instance{instance.label, {}, instance.loops, instance.is_general});
      for (auto& [number, line] : lines) {
        line.line = number;
        if (line.costs.empty() || line.costs.front().is_fallback) line.depth = function.depth_at(number);
        described.lines.push_back(std::move(line));
      }
    }
  }
  return functions;
}

}  // namespace pyxc::advice
